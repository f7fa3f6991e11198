import csv
import json
import os
import subprocess
from pathlib import Path

import nbformat
import pytest
import torch
from helpers import TINY, TINY_DENSE, TRAIN, facade, grid, metrics, refusal, wall
from hydra import compose, initialize_config_module
from nbclient import NotebookClient

from facade.batches import collate
from facade.models.weights import load_weights
from facade.training.config import RunConfig, checked, composed
from facade.training.hardware import free_gpu
from facade.training.start import starting_model

ROOT = Path(__file__).parents[2]
BRIEF = [
    *TINY,
    "data.limit=2",
    "trainer.max_steps=1",
    "trainer.limit_val_batches=0",
    "augment.crop=131",
]


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    jobs = ["relations=nr8,none,nr1", "seed=0,1", "rpn=cls_am", f"hydra.sweep.dir={folder}"]
    assert facade("train", "-m", *BRIEF, *jobs) == 0
    return folder


def test_a_report_averages_seeds_and_lists_unfinished_runs(sweep, capsys):
    finished = sweep / "5/metrics.json"
    finished.rename("hidden.json")
    status = facade("report", sweep)
    Path("hidden.json").rename(finished)
    with (sweep / "report/table.csv").open() as file:
        baseline, nr1, nr8 = csv.DictReader(file)
    assert status == 0
    assert [row["runs"] for row in (baseline, nr1, nr8)] == ["2", "1", "2"]
    assert "relations=0" in baseline["variant"] and nr8["difference_low"]
    mean = 50 * sum(metrics(sweep / job)["test/pixel_accuracy"] for job in "01")
    assert float(nr8["pixel_accuracy"]) == pytest.approx(mean, abs=1e-3)
    assert f"not counted: {sweep / '5'}" in capsys.readouterr().out
    assert r"sampled\_rois" in (sweep / "report/table.tex").read_text()
    assert (sweep / "report/relations.png").exists()


def test_a_folder_without_runs_is_refused(capsys):
    assert "no finished run" in refusal(capsys, "report", ".")


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_and_is_stored_without_outputs(path, sweep, monkeypatch):
    monkeypatch.setenv("FACADE_RUN", str(sweep / "0"))
    monkeypatch.setenv("FACADE_SWEEP", str(sweep))
    notebook = nbformat.read(path, 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, timeout=200).execute()
    assert any(
        "image/png" in o.get("data", {}) for c in notebook.cells for o in c.get("outputs", [])
    )


@pytest.mark.parametrize(
    ("experiment", "narrowed", "variants"),
    [
        ("table2", [], 6),
        ("table3", ["relations=nr2,nr64"], 2),
        ("table4", ["relations=nr4,nr16"], 2),
        ("table5", [], 6),
        ("table6", ["data=synthetic"], 1),
        ("modules", ["seed=0"], 4),
        ("patch_folds", ["split=fold0,fold5"], 1),
        ("patch_ablations", ["split=fold0"], 4),
    ],
)
def test_an_experiment_runs_and_reports(experiment, narrowed, variants):
    options = [
        *BRIEF,
        "data.limit=1",
        "data=synthetic",
        "resizing.side=64",
        "hydra.sweep.dir=sweep",
    ]
    distinct = {option.split("=")[0]: option for option in [*options, *narrowed]}
    assert (
        facade("train", "-m", f"experiment={experiment}", *distinct.values())
        == facade("report", "sweep")
        == 0
    )
    rows = Path("sweep/report/table.csv").read_text().splitlines()[1:]
    assert sum("alone" not in row for row in rows) == variants


def test_each_shipped_stage_starts_from_the_one_before():
    options = [*BRIEF, "data.sets=[synthetic]", "data.classes=[window]", "hydra.sweep.dir=sweep"]
    assert facade("train", "-m", "experiment=shipped", *options, "schedule.lr=0") == 0
    first, *_, last = (load_weights(folder) for folder in sorted(Path("sweep").glob("?")))
    assert torch.equal(first.network.scores.weight, last.network.scores.weight)
    shipped = load_weights("shipped").description
    assert (last.description.options, last.description.regions) == (
        shipped.options | {"overview": None},
        shipped.regions,
    )


@pytest.mark.parametrize("size", ["small", "paper"])
@pytest.mark.parametrize("rival", ["cbam", "non_local", "global_context"])
def test_a_rival_starts_as_the_identity_and_learns(rival, size):
    config = checked(RunConfig, composed("pretrained=false", f"size={size}", f"row={rival}"))
    pyramid = starting_model(config).network.backbone.eval()
    for name, value in pyramid.body.state_dict().items():
        if name.endswith("bn3.weight"):  # an untrained ResNet starts these at 0
            value.fill_(0.1)
    images = collate([wall(grid(1, 2), (64, 64))], ["window"]).images / 255
    features = pyramid.body(images)
    features[-1].sum().backward()
    assert all(any(p.grad.any() for p in block.parameters()) for block in pyramid.attention_blocks)
    if size == "paper":
        assert (
            len(pyramid.attention_blocks)
            == {"cbam": 16, "non_local": 1, "global_context": 13}[rival]
        )
    for block in pyramid.attention_blocks:
        block.share.data.zero_()
    assert torch.equal(pyramid.body(images)[-1], features[-1])


@pytest.mark.parametrize("launcher", ["gpus", "submitit_local"])
def test_a_launcher_runs_the_jobs(launcher):
    command = [*TRAIN, "-m", *TINY_DENSE, f"hydra/launcher={launcher}", "hydra.sweep.dir=sweep"]
    subprocess.run(command, check=True, timeout=300)
    assert metrics("sweep/0")["train/steps"] == 2


def test_slurm_gets_a_task_for_each_device():
    with initialize_config_module("facade.conf"):
        cfg = compose("config", ["hydra/launcher=slurm", "trainer.devices=4"], True)
    assert (cfg.hydra.launcher.tasks_per_node, cfg.hydra.launcher.gpus_per_node) == (4, 4)


def test_jobs_side_by_side_get_different_gpus(tmp_path):
    with free_gpu(tmp_path, 2) as first:
        with free_gpu(tmp_path, 2) as second:
            assert (first, second) == (0, 1)
        with free_gpu(tmp_path, 2) as third:
            assert third == 1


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


def test_wandb_without_a_key_logs_one_offline_run_a_job(tmp_path):
    clean = {k: v for k, v in os.environ.items() if not k.startswith("WANDB")} | {
        "HOME": str(tmp_path)
    }
    jobs = [
        "logger=wandb",
        "model.backbone=nothing,mobilenetv4_conv_small",
        "seed=0,1",
        "hydra.sweep.dir=sweep",
    ]
    command = [*TRAIN, "-m", *TINY_DENSE, "trainer.log_every_n_steps=1", *jobs]
    assert subprocess.run(command, env=clean, stdin=subprocess.DEVNULL, timeout=300).returncode == 1
    paths = sorted(Path("sweep").glob("*/wandb/offline-run-*/run-*.wandb"))
    assert len({path.name for path in paths}) == 2
    for seed, path in enumerate(paths):
        records = list(wandb_records(path))
        run = next(record.run for record in records if record.HasField("run"))
        assert (run.run_group, run.display_name) == (
            "sweep",
            f"model.backbone=mobilenetv4_conv_small seed={seed}",
        )
        assert {item.key: json.loads(item.value_json) for item in run.config.update}["seed"] == seed
        logged = {
            item.key or item.nested_key[0] for record in records for item in record.history.item
        }
        assert {"train/loss", "val/f1", "test/ap_mask", "test/photos"} <= logged
        assert list(path.parent.rglob("*.mask.png")) and list(path.parent.rglob("*.boxes2D.json"))
