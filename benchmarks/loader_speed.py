"""How much of a training step is spent waiting for its batch: `loader_speed.py`."""

import itertools
import time
from functools import partial

import torch

from facade.batches import collate
from facade.data.module import OneAhead
from facade.data.streams import TrainingStream
from facade.memory import keep_freed_memory
from facade.models.precision import cpu_uses_bfloat16
from facade.training.config import RunConfig, checked, composed
from facade.training.start import new_start

STEPS = 25


def measure(name: str) -> None:
    config = checked(RunConfig, composed(f"model={name}", "data=merged", "pretrained=false"))
    model, parts = new_start(config)
    network, size = model.network, config.schedule.batch_size
    photos = parts["train"][::3][: STEPS * size]
    stream = TrainingStream(photos, config.augment, config.resizing, seed=0)
    optimizer = config.schedule.create_optimizer(network)
    for group in optimizer.param_groups:
        group["lr"] /= 100  # in place of a warm-up
    batched = partial(collate, classes=model.description.classes, multiple=network.side_multiple)
    draws = itertools.batched(map(stream.__getitem__, itertools.count()), size, strict=True)
    batches = iter(OneAhead(map(batched, draws), stream))

    for state in ("while it decodes", "from memory"):
        start, waiting = time.perf_counter(), 0.0
        for _ in range(STEPS):
            asked = time.perf_counter()
            batch = next(batches)
            waiting += time.perf_counter() - asked
            with torch.autocast("cpu", enabled=cpu_uses_bfloat16()):
                loss = torch.stack(list(network.batch_losses(batch).values())).sum()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        taken = time.perf_counter() - start
        print(f"{name}, {state}: {taken / STEPS:.3f} s a step, {waiting / taken:.1%} of it waiting")


if __name__ == "__main__":
    keep_freed_memory()
    for model_name in ("dense", "deepwindows", "patch_convnet"):
        measure(model_name)
