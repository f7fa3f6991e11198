"""The training loader on one core, and its share of a step: `loader_speed.py`."""

import time

import cv2
import torch
from timing import seconds

from facade.batches import Batch, collate
from facade.data.streams import TrainingStream
from facade.memory import keep_freed_memory
from facade.training.config import RunConfig, checked, composed
from facade.training.start import new_start


def measure(name: str) -> None:
    config = checked(RunConfig, composed(f"model={name}", "data=merged", "pretrained=false"))
    model, parts = new_start(config)
    stream = TrainingStream(parts["train"][::3], config.augment, config.resizing, seed=0)
    network, size = model.network, config.schedule.batch_size
    optimizer, batches = config.schedule.create_optimizer(network), len(stream.records) // size

    def load(number: int) -> Batch:
        samples = [stream[number * size + index] for index in range(size)]
        return collate(samples, model.description.classes, network.side_multiple)

    def step(batch: Batch) -> None:
        optimizer.zero_grad()
        torch.stack(list(network.batch_losses(batch).values())).sum().backward()
        optimizer.step()

    stepping = seconds(step, [load(number) for number in range(5)])
    for epoch, state in enumerate(("decoding", "from memory")):
        start = time.perf_counter()
        for number in range(epoch * batches, (epoch + 1) * batches):
            load(number)
        loading = (time.perf_counter() - start) / batches
        share = loading / (loading + stepping)
        print(f"{name}, {state}: {size / loading:.0f} crops a second, {share:.1%} of a step")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    keep_freed_memory()
    for model_name in ("dense", "deepwindows", "patch_convnet"):
        measure(model_name)
