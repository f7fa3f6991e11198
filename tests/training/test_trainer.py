"""The Trainer's arguments do what they say."""

import pytest
import torch
from helpers import TINY_DENSE, facade, metrics, untrained
from torch.optim.optimizer import register_optimizer_step_post_hook

from facade.models.deepwindows.backbone_attention import Inserted
from facade.training.module import Learner
from facade.training.trainer import SyncNormsWithActivations

BRIEF = [
    "train",
    *TINY_DENSE,
    "model.backbone=test_efficientnet",
    "data.limit=1",
    "hydra.run.dir=run",
]


def test_accumulated_batches_make_one_step(monkeypatch, capsys):
    batches = []
    monkeypatch.setattr(Learner, "on_after_backward", lambda self: batches.append(self.global_step))
    options = ["+trainer.accumulate_grad_batches=2", "trainer.val_check_interval=2"]
    assert facade(*BRIEF, *options, "trainer.max_steps=3") == 0
    assert batches == [0, 0, 1, 1, 2, 2] and metrics("run")["train/steps"] == 3
    lines = capsys.readouterr().out.splitlines()
    assert [line[:6] for line in lines if "val/" in line] == ["Step 2", "Step 3"]


def test_gradients_are_clipped():
    norms = []

    def record(optimizer, *_):
        gradients = [p.grad for group in optimizer.param_groups for p in group["params"]]
        norms.append(float(torch.nn.utils.get_total_norm([g for g in gradients if g is not None])))

    with register_optimizer_step_post_hook(record):
        facade(*BRIEF, "trainer.gradient_clip_val=0.01", "schedule.optimizer=sgd")
    assert norms == pytest.approx([0.01, 0.01], rel=0.01)


def test_the_profiler_prints_its_report(capsys):
    assert facade(*BRIEF, "trainer.profiler=simple") == 0
    assert "Profiler Report" in capsys.readouterr().out


def test_a_log_is_never_silent_for_long(monkeypatch, capsys):
    monkeypatch.setattr("facade.training.progress.SILENT_SECONDS", 0)
    monkeypatch.setattr("facade.training.progress.LINES", 1)
    facade(*BRIEF)
    printed = capsys.readouterr().out
    assert " 50% step 1, loss" in printed and "Scoring val: 1 of 1" in printed


def test_synchronised_norms_keep_their_activations_and_the_blocks_that_follow_them():
    network = untrained("model=mask_rcnn", "model.rival=cbam").network.eval()
    for layer in network.modules():
        if isinstance(layer, Inserted):
            layer.share.data.fill_(1)
    images = torch.rand(1, 3, 64, 64) * 255
    before = network(images).features
    converted = SyncNormsWithActivations().apply(network)
    assert any(isinstance(layer, torch.nn.SyncBatchNorm) for layer in converted.modules())
    assert all(torch.equal(x, before[level]) for level, x in converted(images).features.items())


def test_a_callback_can_watch_a_score():
    stopping = "_target_:pytorch_lightning.callbacks.EarlyStopping,monitor:val/f1,mode:max"
    options = [f"+callbacks.stop={{{stopping},patience:1,min_delta:1}}", "trainer.max_steps=9"]
    assert facade(*BRIEF, *options, "trainer.val_check_interval=1") == 0
    assert metrics("run")["train/steps"] == 2
