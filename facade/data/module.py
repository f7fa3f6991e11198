"""The Lightning DataModule."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import torch
from pytorch_lightning import LightningDataModule
from torch.utils.data import DataLoader, DistributedSampler

from facade.batches import Batch
from facade.data.readers.record import Record
from facade.data.streams import TrainingStream, WholePhotos
from facade.structures import Sample


class PhotoDataModule(LightningDataModule):
    def __init__(
        self,
        stream: TrainingStream,
        val: list[Record],
        collate: Callable[[list[Sample]], Batch],
        batch_size: int,
        workers: int | None,
    ) -> None:
        super().__init__()
        self.stream, self.val, self.collate = stream, val, collate
        self.batch_size, self.workers = batch_size, workers

    def _worker_count(self) -> int:
        assert self.trainer
        if self.workers is not None:
            return self.workers
        if self.trainer.strategy.root_device.type == "cpu":
            return 0  # the cores are busy with the network, so one thread is enough
        return min(8, (os.cpu_count() or 1) // self.trainer.num_devices)

    def train_dataloader(self) -> Iterable[Batch]:
        """An endless stream, which a resumed run joins where it left."""
        assert self.trainer
        processes, workers = self.trainer.world_size, self._worker_count()
        batches = self.trainer.global_step * self.trainer.accumulate_grad_batches
        drawn = batches * self.batch_size * processes
        stream = replace(self.stream, cache_bytes=self.stream.cache_bytes // max(workers, 1))
        loader = DataLoader(
            stream,
            self.batch_size,
            sampler=_Draws(drawn + self.trainer.global_rank, processes),
            num_workers=workers,
            collate_fn=self.collate,
            pin_memory=self.trainer.strategy.root_device.type == "cuda",
            generator=torch.Generator(),  # or starting it would draw from the training's numbers
        )
        return loader if workers else OneAhead(loader, stream)

    def val_dataloader(self) -> DataLoader[Sample]:
        assert self.trainer
        photos = WholePhotos(self.val)
        share: DistributedSampler[int] = DistributedSampler(
            photos, self.trainer.world_size, self.trainer.global_rank, shuffle=False
        )
        return DataLoader(photos, sampler=share, num_workers=self._worker_count(), collate_fn=list)


@dataclass
class OneAhead[T]:
    """While photos are decoded, a thread makes the next batch during a step.

    From memory a batch is so quick to make that the thread would only disturb the network's own.
    """

    endless: Iterable[T]
    stream: TrainingStream

    def __iter__(self) -> Iterator[T]:
        items = iter(self.endless)
        with ThreadPoolExecutor(1) as thread:
            coming = thread.submit(next, items)
            while not self.stream.is_in_memory:
                ready, coming = coming.result(), thread.submit(next, items)
                yield ready
            yield coming.result()
        yield from items


class _Draws:
    def __init__(self, first: int, step: int) -> None:
        self.first, self.step = first, step

    def __iter__(self) -> itertools.count[int]:
        return itertools.count(self.first, self.step)
