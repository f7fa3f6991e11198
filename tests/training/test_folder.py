"""Whatever is typed, a run replaces only its own files, and never with less."""

import json
import resource
import shutil
import sys
from pathlib import Path

import pytest
from helpers import TINY_DENSE, facade, metrics, refusal

from facade.locking import locked
from facade.training.module import Learner

BRIEF = [*TINY_DENSE, "model.backbone=test_efficientnet", "data.limit=2"]


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    assert facade("train", *BRIEF, f"hydra.run.dir={folder}") == 0
    return folder


@pytest.fixture
def run(finished):
    return shutil.copytree(finished, Path("run"))


@pytest.mark.parametrize(
    ("gone", "command", "cause"),
    [
        ("", f"train {' '.join(BRIEF)} hydra.run.dir=run", "resume="),
        ("", "train resume=run seed=1", "seed cannot be set"),
        ("", "train resume=run trainer.max_steps=3 trainer.limit_test_batches=0", "has scores"),
        ("checkpoints/last.ckpt", "train resume=run", "init_from=run"),
        ("config.yaml", "train model=dense init_from=run hydra.run.dir=run", "model.safetensors"),
        ("metrics.json photos.npz", "evaluate run hydra.run.dir=run", "holds a run"),
    ],
)
def test_a_run_is_never_written_over(gone, command, cause, run, capsys):
    for name in gone.split():
        (run / name).unlink()
    before = contents(run)
    assert cause in refusal(capsys, *command.split())
    assert contents(run) == before


@pytest.mark.parametrize("name", ["pictures/facade_0412.jpg", "metrics.json", "photos.npz"])
@pytest.mark.parametrize("command", ["train", "evaluate", "resume"])
def test_a_users_file_in_the_way_is_named_and_kept(command, name, run, capsys):
    folder = run if command == "resume" else Path("project")
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("mine")
    before = contents(folder)
    arguments = {"train": ["train", *BRIEF], "evaluate": ["evaluate", run]}.get(
        command, ["train", "resume=run", "trainer.max_steps=3"]
    )
    line = refusal(capsys, *arguments, f"hydra.run.dir={folder}")
    assert name.split("/")[0] in line and "in the way" in line
    assert contents(folder) == before


def test_a_folder_takes_one_command_at_a_time(run, capsys):
    with locked(run, "facade train"):
        assert "in use by facade train" in refusal(capsys, "train", "resume=run")


def test_runs_that_start_in_one_second_get_folders_of_their_own(capsys):
    for _ in range(3):
        facade("train", "--cfg", "hydra", "--package", "hydra.run.dir", "--resolve")
    assert len(set(capsys.readouterr().out.split())) == 3


@pytest.mark.parametrize("on_record", [True, False])
def test_resume_leaves_a_finished_run_alone_or_extends_it(on_record, run):
    if not on_record:
        (run / ".written.json").unlink()
    before = metrics(run)
    assert facade("train", "resume=run") == 0
    assert metrics(run) == before
    assert facade("train", "resume=run", "trainer.max_steps=4") == 0
    assert metrics(run)["train/steps"] == 4
    assert "max_steps: 4" in (run / "config.yaml").read_text()
    assert [path.name for path in run.glob("checkpoints/*")] == ["last.ckpt"]


def test_a_run_is_extended_into_another_folder(run):
    before = contents(run)
    assert facade("train", "resume=run", "trainer.max_steps=3", "hydra.run.dir=new") == 0
    assert contents(run) == before
    assert metrics("new")["train/steps"] == 3
    assert json.loads(Path("new/split.json").read_text()) == json.loads(before[run / "split.json"])


def test_an_interrupted_extension_keeps_the_scores_with_their_weights(run, monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    kept = {p: text for p, text in contents(run).items() if p.parent == run and p.name[0] != "."}
    with monkeypatch.context() as patch:
        patch.setattr(Learner, "on_train_end", interrupt)  # new weights are saved by then
        patch.setattr("os._exit", sys.exit)
        longer = ["trainer.max_steps=4", "trainer.limit_val_batches=0"]
        assert facade("train", "resume=run", *longer) == 130
    assert capsys.readouterr().err == f"Stopped by SIGINT; continue with resume={run.resolve()}\n"
    assert kept.items() <= contents(run).items()

    assert facade("train", "resume=run") == 0
    assert metrics(run)["train/steps"] == 4
    assert (run / "model.safetensors").read_bytes() != kept[run / "model.safetensors"]


def test_a_checkpoint_that_cannot_be_written_gets_one_line_and_the_last_one_stays(run, capsys):
    before, limits = contents(run / "checkpoints"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, limits[1]))
    try:
        line = refusal(capsys, "train", "resume=run", "trainer.max_steps=5")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "last.ckpt could not be written" in line
    assert before.items() <= contents(run).items()


def test_a_checkpoint_that_is_cut_short_gets_one_line(run, capsys):
    checkpoint = run / "checkpoints/last.ckpt"
    checkpoint.write_bytes(checkpoint.read_bytes()[:5000])
    assert "last.ckpt is cut short" in refusal(capsys, "train", "resume=run")
