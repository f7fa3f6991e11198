"""Photos as torch data sets: an endless stream to train on, and whole photos to score."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import cycle, groupby, islice

import numpy as np
from torch.utils.data import Dataset

from facade.data.readers.record import Record
from facade.data.restaging import mirrored, reframed, with_occluder, with_twin
from facade.data.transforms import Augmentation
from facade.images import Resizing, resize, scaled
from facade.structures import VOID, Array, Overview, Sample, Size, scaling

CACHE_BYTES = 1_800_000_000  # decoded photos kept by one training process and its workers
TWIN_EVERY = 7  # variations
DONOR_TRIES = 4  # photos that are looked at for something to paste


@dataclass
class TrainingStream(Dataset[Sample]):
    """Draw number n depends on the seed and n alone, whichever worker or process makes it."""

    records: list[Record]
    augmentation: Augmentation
    resizing: Resizing
    seed: int
    overview_side: int | None = None  # gives each draw an overview of its whole photo
    weights: Mapping[str, float] = field(default_factory=dict)  # by group; 1 unless listed
    cache_bytes: int = CACHE_BYTES
    _cache: dict[int, Sample] = field(default_factory=dict)
    _epoch: tuple[int, list[int]] = (-1, [])

    @cached_property
    def _pool(self) -> list[int]:
        """The records of one epoch, each group's repeated or cut short by its weight."""
        pool: list[int] = []
        for group, indices in groupby(range(len(self.records)), lambda n: self.records[n].group):
            members = list(indices)
            pool += islice(cycle(members), int(np.ceil(len(members) * self.weights.get(group, 1))))
        return pool

    @property
    def is_in_memory(self) -> bool:
        return len(self._cache) >= len(set(self._pool))

    def __getitem__(self, draw: int) -> Sample:
        epoch, position = divmod(draw, len(self._pool))
        if epoch != self._epoch[0]:
            order = np.random.default_rng([self.seed, 0, epoch]).permutation(len(self._pool))
            self._epoch = epoch, order.tolist()
        index = self._pool[self._epoch[1][position]]
        rng = np.random.default_rng([self.seed, 1, draw])
        if not self.overview_side:
            return self.augmentation(self._decoded(index), self.resizing, rng)
        photo = self._variation(index, (epoch + index) % self.augmentation.variations)
        # The variations do the mirroring, since a crop must face the same way as its overview.
        to_crop, size = self.augmentation.geometry(photo.size, self.resizing, rng, may_mirror=False)
        crop = self.augmentation.relit(photo.warped(to_crop, size), rng)
        return replace(crop, overview=_overview(photo, self.overview_side, np.linalg.inv(to_crop)))

    def _variation(self, index: int, number: int) -> Sample:
        """It does not depend on the seed, so that runs can share its features."""
        sample = self._decoded(index)
        rng = np.random.default_rng([zlib.crc32(sample.name.encode()), number])
        if number % TWIN_EVERY == TWIN_EVERY - 1:
            return with_twin(mirrored(sample) if rng.random() < 0.5 else sample, rng)
        if number >= 2:
            sample = reframed(sample, rng)
            if rng.random() < self.augmentation.occluders:
                donors = map(self._decoded, rng.choice(self._pool, DONOR_TRIES).tolist())
                donor = next((donor for donor in donors if donor.hidden is not None), sample)
                sample = with_occluder(sample, donor, rng)
            sample = self.augmentation.relit(sample, rng)
        return mirrored(sample) if number % 2 else sample

    def _decoded(self, index: int) -> Sample:
        if index in self._cache:
            return self._cache[index]
        sample = self.records[index].load()
        scale = self.resizing.scale(sample.size, max(self.augmentation.zoom))
        if scale < 0.7:  # warping so far down would alias
            sample = _resized(sample, scaled(sample.size, scale))
        cost = sample.image.nbytes + sample.class_map.ids.nbytes
        cost += sum(mask.bitmap.nbytes for mask in sample.instances.masks)
        if cost <= self.cache_bytes:
            self.cache_bytes -= cost
            self._cache[index] = sample
        return sample


def _overview(photo: Sample, side: int, from_crop: Array) -> Overview:
    square = Size(side, side)
    whole = _resized(replace(photo, instances=photo.instances[:0]), square)
    placement = scaling(photo.size, square) @ from_crop
    return Overview(whole.image, whole.walls, whole.hidden, whole.class_map.ids != VOID, placement)


def _resized(sample: Sample, size: Size) -> Sample:
    return replace(
        sample.warped(scaling(sample.size, size), size), image=resize(sample.image, size)
    )


@dataclass
class WholePhotos(Dataset[Sample]):
    records: list[Record]

    def __len__(self) -> int:
        return len(self.records)

    def __getitem__(self, index: int) -> Sample:
        return self.records[index].load()
