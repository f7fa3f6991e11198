import csv
import shutil
from pathlib import Path

import nbformat
import pytest
import torch
from helpers import TINY, facade, grid, metrics, refusal, untrained, wall
from nbclient import NotebookClient
from omegaconf import OmegaConf

from facade.batches import collate
from facade.models.weights import load_weights, save_weights
from facade.reports.settings import identity
from facade.reports.sweep import read_sweep
from facade.reports.table import make_table
from facade.training.config import RunConfig, checked, composed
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
        ("whole_photos", ["seed=0", "relations=none,nr8", "init_from=start"], 2),
        ("patch_folds", ["split=fold0,fold5"], 1),
        ("patch_ablations", ["split=fold0", "init_from=start"], 4),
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
    if "init_from=start" in narrowed:
        model = "model=patch_convnet" if "patch" in experiment else "relations=none"
        save_weights(untrained(model), Path("start"))
    distinct = {option.split("=")[0]: option for option in [*options, *narrowed]}
    assert (
        facade("train", "-m", f"experiment={experiment}", *distinct.values())
        == facade("report", "sweep")
        == 0
    )
    rows = Path("sweep/report/table.csv").read_text().splitlines()[1:]
    assert sum("alone" not in row for row in rows) == variants


@pytest.mark.parametrize("name", ["shipped", "fast"])
def test_each_stage_of_a_named_model_starts_from_the_one_before(name):
    options = [*BRIEF, "data.sets=[synthetic]", "data.classes=[window]", "hydra.sweep.dir=sweep"]
    options += ["trainer.limit_test_batches=0", "schedule.batch_size=1", "schedule.lr=0"]
    assert facade("train", "-m", f"experiment={name}", *options) == 0
    first, *_, last = (load_weights(folder) for folder in sorted(Path("sweep").glob("?")))
    assert torch.equal(first.network.scores.weight, last.network.scores.weight[:, :32])
    ours, named = last.description, load_weights(name).description
    assert identity(ours.options) == identity(named.options)
    assert (ours.regions, ours.min_score) == (named.regions, named.min_score)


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


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ("experiment=patch_ablations", "row=whole and row=no_transfer are the same job; transfer"),
        ("pretrained=false transfer=true,false", "are the same job"),
        ("seed=1,1", "are the same job"),
        ("hydra/launcher=gpus trainer.devices=1,2", "gives each job one device"),
    ],
)
def test_a_sweep_that_cannot_work_is_refused_before_its_first_job(overrides, cause, capsys):
    assert cause in refusal(capsys, "train", "-m", *overrides.split(), "hydra.sweep.dir=sweep")
    assert not list(Path("sweep").glob("*/"))


def edited_copy(run, copy, **changes):
    shutil.copytree(run, copy)
    config = OmegaConf.merge(OmegaConf.load(run / "config.yaml"), changes)
    OmegaConf.save(config, Path(copy, "config.yaml"))


def test_only_harmless_keys_make_a_repeat(sweep):
    edited_copy(sweep / "0", "runs/0")
    edited_copy(sweep / "1", "runs/1", workers=3, trainer={"checkpoint_seconds": 5})
    edited_copy(sweep / "0", "runs/2", trainer={"gradient_clip_val": 0.1})
    edited_copy(sweep / "0", "runs/3", transfer=False)
    table = make_table(read_sweep(Path("runs")))
    assert [row["runs"] for row in table.rows] == [2, 1, 1]
    assert "gradient_clip_val=0.1" in table.rows[1]["variant"]
    assert ["difference" in row for row in table.rows] == [False, True, False]
    assert any("trains just as the first row" in note for note in table.notes)


def test_a_report_replaces_its_own_files_and_no_others(sweep, capsys):
    edited_copy(sweep / "0", "runs/0")
    assert facade("report", "runs") == facade("report", "runs") == 0
    for is_on_record in (True, False):
        Path("runs/report/table.tex").write_text("mine")
        if not is_on_record:
            Path("runs/report/.written.json").unlink()
        assert "report/table." in refusal(capsys, "report", "runs")
        assert Path("runs/report/table.tex").read_text() == "mine"
