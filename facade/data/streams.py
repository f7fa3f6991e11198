"""Photos as torch data sets: an endless stream to train on, and whole photos to score."""

from dataclasses import dataclass, field, replace

import numpy as np
from torch.utils.data import Dataset

from facade.data.readers.record import Record
from facade.data.transforms import Augmentation
from facade.images import Resizing, resize, scaled
from facade.structures import Sample

CACHE_BYTES = 1_800_000_000  # decoded photos kept by one training process and its workers


@dataclass
class TrainingStream(Dataset[Sample]):
    """Draw number n depends on the seed and n alone, whichever worker or process makes it."""

    records: list[Record]
    augmentation: Augmentation
    resizing: Resizing
    seed: int
    cache_bytes: int = CACHE_BYTES
    _cache: dict[int, Sample] = field(default_factory=dict)
    _epoch: tuple[int, list[int]] = (-1, [])

    def __getitem__(self, draw: int) -> Sample:
        epoch, position = divmod(draw, len(self.records))
        if epoch != self._epoch[0]:
            order = np.random.default_rng([self.seed, 0, epoch]).permutation(len(self.records))
            self._epoch = epoch, order.tolist()
        sample = self._decoded(self._epoch[1][position])
        return self.augmentation(sample, self.resizing, np.random.default_rng([self.seed, 1, draw]))

    def _decoded(self, index: int) -> Sample:
        if index in self._cache:
            return self._cache[index]
        sample = self.records[index].load()
        scale = self.resizing.scale(sample.size, max(self.augmentation.zoom))
        if scale < 0.7:  # warping so far down would alias
            sample = _shrunk(sample, scale)
        cost = sample.image.nbytes + sample.class_map.ids.nbytes
        cost += sum(mask.bitmap.nbytes for mask in sample.instances.masks)
        if cost <= self.cache_bytes:
            self.cache_bytes -= cost
            self._cache[index] = sample
        return sample


def _shrunk(sample: Sample, scale: float) -> Sample:
    size = scaled(sample.size, scale)
    scaling = np.diag([size.width / sample.size.width, size.height / sample.size.height, 1])
    return replace(sample.warped(scaling, size), image=resize(sample.image, size))


@dataclass
class WholePhotos(Dataset[Sample]):
    records: list[Record]

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, index: int) -> Sample:
        return self.records[index].load()
