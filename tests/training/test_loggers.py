import json
import os
import subprocess
from pathlib import Path

import pytest
from helpers import TINY_DENSE, TRAIN, facade, python


def wandb_records(path):
    from wandb.proto.wandb_internal_pb2 import Record

    blocks, payload = path.read_bytes(), b""
    at = 7  # a header, and then LevelDB's log format
    while at + 7 <= len(blocks):
        at += (room := -at % 32768) * (room < 7)
        length, kind = int.from_bytes(blocks[at + 4 : at + 6], "little"), blocks[at + 6]
        payload, at = payload + blocks[at + 7 : at + 7 + length], at + 7 + length
        if kind in (1, 4):
            yield Record.FromString(payload)
            payload = b""


@pytest.fixture(autouse=True)
def no_account(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("WANDB", "NETRC"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("WANDB_ERROR_REPORTING", "false")


def test_wandb_without_a_key_logs_one_offline_run_a_job(monkeypatch):
    monkeypatch.setenv("WANDB_PROJECT", "walls")
    jobs = [
        "logger=wandb",
        "logger.entity=lab",
        "+logger.tags=[a,b]",
        "model.backbone=nothing,mobilenetv4_conv_small",
        "seed=0,1",
        "hydra.sweep.dir=sweep",
    ]
    command = [*TRAIN, "-m", *TINY_DENSE, "trainer.log_every_n_steps=1", *jobs]
    assert subprocess.run(command, stdin=subprocess.DEVNULL, timeout=300).returncode == 1
    paths = sorted(Path("sweep").glob("*/wandb/offline-run-*/run-*.wandb"))
    assert len({path.name for path in paths}) == 2
    for seed, path in enumerate(paths):
        records = list(wandb_records(path))
        run = next(record.run for record in records if record.HasField("run"))
        assert (run.run_group, run.display_name) == (
            "sweep",
            f"model.backbone=mobilenetv4_conv_small seed={seed}",
        )
        assert (run.project, run.entity, list(run.tags)) == ("walls", "lab", ["a", "b"])
        assert {item.key: json.loads(item.value_json) for item in run.config.update}["seed"] == seed
        logged = {
            item.key or item.nested_key[0] for record in records for item in record.history.item
        }
        assert {"train/loss", "val/f1", "test/ap_mask", "test/photos"} <= logged
        assert list(path.parent.rglob("*.mask.png")) and list(path.parent.rglob("*.boxes2D.json"))


MODES = """
import os, wandb
from pathlib import Path
from facade.training.loggers import wandb_mode

def show(offline=False, **environment):
    os.environ.update(environment)
    print(wandb_mode(offline))
    wandb.teardown()

host = "127.0.0.1:9"  # never called
os.environ["WANDB_BASE_URL"] = f"http://{host}"
show()
Path(".netrc").write_text(f"machine {host} login user password {'0' * 40}")
show()
show(offline=True)
show(offline=True, WANDB_MODE="disabled")
"""


def test_wandb_says_whether_it_has_credentials():
    assert python(MODES).split() == ["offline", "online", "offline", "disabled"]


def test_tensorboard_gets_the_curves():
    assert facade("train", *TINY_DENSE, "logger=tensorboard", "hydra.run.dir=run") == 0
    events = b"".join(path.read_bytes() for path in Path("run/logs").rglob("events.*"))
    assert b"val/f1" in events and b"test/ap_mask" in events
