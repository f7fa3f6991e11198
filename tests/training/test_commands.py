import csv
from pathlib import Path

import pytest
import torch
from helpers import TINY, TINY_DENSE, facade, metrics, refusal, write_coco
from safetensors.torch import load_file

from facade.images.jpeg import END
from facade.models.dense.network import Dense
from facade.training.budget import parse_duration


def scores_only(folder):
    return {key: value for key, value in metrics(folder).items() if key.startswith("test/")}


@pytest.mark.parametrize("model", ["deepwindows", "patch_convnet", "dense"])
def test_a_run_fills_its_folder_and_evaluate_repeats_its_scores(model, capsys):
    assert facade("train", f"model={model}", *TINY, "data.limit=2", "hydra.run.dir=run") == 0
    assert "pictures" in capsys.readouterr().out.splitlines()[-1]
    assert {"test/f1", "test/miou", "test/pixel_accuracy"} <= metrics("run").keys()
    assert ("test/ap_mask_100" in metrics("run")) == (model != "patch_convnet")
    assert len(list(Path("run/pictures").glob("*.jpg"))) == 2
    assert torch.load("run/checkpoints/last.ckpt", weights_only=True)["global_step"] == 2

    Path("run/model.safetensors").rename("alone.safetensors")
    assert facade("evaluate", "alone.safetensors", "hydra.run.dir=again") == 0
    assert metrics("again") == scores_only("run")


def test_a_seed_repeats_a_run():
    for folder, seed in (("a", 0), ("b", 0), ("c", 1)):
        facade("train", *TINY_DENSE, f"seed={seed}", f"hydra.run.dir={folder}")
    a, b, c = (Path(folder, "model.safetensors").read_bytes() for folder in "abc")
    assert a == b != c


def test_the_rate_follows_a_budget_of_time():
    budget = [
        "trainer.max_steps=null",
        "trainer.max_time=00:00:00:03",
        "trainer.log_every_n_steps=1",
    ]
    facade(
        "train", *TINY_DENSE, *budget, "schedule.lr=0.001", "schedule.steps=1", "hydra.run.dir=run"
    )
    with Path("run/logs/version_0/metrics.csv").open() as file:
        rates = [float(row["train/lr"]) for row in csv.DictReader(file) if row["train/lr"]]
    assert metrics("run")["train/seconds"] >= 3
    assert rates[1:] and rates[-1] < 0.5 * max(rates) <= 0.0005


@pytest.mark.parametrize("typed", ["00:00:20:00", "00:20:00", {"minutes": 20}])
def test_durations(typed):
    assert parse_duration(typed) == 1200


def test_the_best_weights_on_val_are_kept(monkeypatch):
    scores = iter([0.2, 0.9, 0.1])
    monkeypatch.setattr("facade.training.module.summarise", lambda *_: {"ap_mask": next(scores)})
    facade(
        "train",
        *TINY_DENSE,
        "trainer.max_steps=3",
        "trainer.val_check_interval=1",
        "hydra.run.dir=run",
    )
    assert load_file("run/model.safetensors")["head.1.num_batches_tracked"] == 2


def test_a_nan_loss_stops_the_run_and_keeps_the_last_good_checkpoint(monkeypatch, capsys):
    factors, losses = iter([1, 1, float("nan")]), Dense.losses
    monkeypatch.setattr(Dense, "losses", lambda *a: {"box": losses(*a)["box"] * next(factors)})
    options = ["trainer.max_steps=5", "trainer.checkpoint_seconds=0", "hydra.run.dir=run"]
    assert "not finite at step 3" in refusal(capsys, "train", *TINY_DENSE, *options)
    checkpoint = torch.load("run/checkpoints/last.ckpt", weights_only=True)
    assert checkpoint["global_step"] == 2
    assert all(value.isfinite().all() for value in checkpoint["state_dict"].values())


@pytest.mark.parametrize("workers", [0, 1])
def test_a_damaged_photo_is_named_whichever_thread_or_process_reads_it(workers, capsys):
    write_coco(Path("mine"), [{"bbox": [5, 5, 20, 20]}], photos=3)
    photo = Path("mine/mine0.jpg")
    photo.write_bytes(photo.read_bytes()[:-30] + END)  # as recovery tools leave it
    options = ["data=custom", "data.root=mine", "split=fold5", f"workers={workers}"]
    line = refusal(capsys, "train", *TINY_DENSE, *options)
    assert line.startswith(f"error: {photo}: cannot be read")


@pytest.mark.parametrize("root", ["Łódź", "export (1)", "~/x", "a,b", "it's"])
def test_a_path_is_taken_as_typed(root, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write_coco(Path(root).expanduser() / "train", [{"bbox": [5, 5, 20, 20]}])
    assert (
        facade(
            "train", *TINY_DENSE, "data=street", f"data.root={root}", f"hydra.run.dir={root}/run"
        )
        == 0
    )
    assert metrics(Path(root).expanduser() / "run")["train/steps"] == 2


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ("model=dense rpn=plain", "rpn"),
        ("model=patch_convnet relations=nr8", "relations"),
        ("model=dense model.r1=2", "model.r1"),
        ("model=dense size=paper", "has no size=paper"),
        ("model=deepwindow", "deepwindows"),
        ("trainer.max_step=3", "trainer.max_step"),
        ("trainer.max_steps=many", "trainer.max_steps"),
        ("trainer.max_time=20", "00:00:20:00"),
        ("trainer.precision=17", "17"),
        ("+trainer.max_epochs=2", "has no epochs"),
        ("+trainer.fast_dev_run=true", "trainer.max_steps=1"),
        ("+trainer.overfit_batches=2", "data.limit"),
        ("+trainer.barebones=true", "not a setting"),
        ("trainer.precision=bf16-true", "bf16-mixed"),
        ("trainer.strategy=fsdp", "ddp"),
        ("trainer.profiler=best", "simple"),
        ("+callbacks.mine._target_=no.Such", "no.Such"),
        ("+callbacks.mine._target_=torch.nn.ReLU", "not a Callback"),
        ("trainer.devices=2 trainer.accelerator=cpu trainer.sync_batchnorm=true", "GPUs only"),
        ("+model._target_=torch.nn.ReLU", "not a subclass"),
        ("model.architecture=other", "_target_"),
        ("schedule.optimizer={_target_:torch.optim.Adm} data.limit=1", "Adm"),
        ("+sed=1", "sed"),
        ("seed", "seed"),
        ("split=fold6", "fold6"),
        ("~transfer", "error: transfer: Field required"),
        ("data=cmp", "facade data download cmp"),
        ("data.classes=[windw]", "windw"),
        ("+data.weights.cmp=2", "cmp_base"),
        ("+data.weights.synthetic=0", "leave no photos"),
        ("resume=nowhere", "nowhere"),
        ("init_from=nothing.safetensors", "nothing.safetensors"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_no_folder(overrides, cause, capsys):
    assert cause in refusal(capsys, "train", *overrides.split())
    assert not list(Path().glob("runs/*"))
