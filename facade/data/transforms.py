"""Augmentation. This is the only module that imports albumentations."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from facade.images import Resizing, scaled
from facade.structures import Array, Sample, Size, translation

os.environ["NO_ALBUMENTATIONS_UPDATE"] = "1"  # or importing it asks the network for updates
import albumentations as A


@dataclass(frozen=True)
class Augmentation:
    """The keys under `augment`. The geometry is one homography, so a photo is resampled once."""

    crop: int | None  # None keeps the whole photo
    zoom: Sequence[float] = (1.0, 1.0)  # relative to the size at test time
    stretch: bool = False  # x and y draw their zoom independently
    aspect: float = 1.0  # the largest change of width against height
    overhang: float = 0.0  # the share of a crop that may lie outside the photo, on each side
    border_reach: float = 0.0  # crops are drawn this much further out, then pushed back in
    perspective: float = 0.0  # the share of crops that are seen at an angle
    colour: float = 0.0  # the share of crops whose light and colour change
    variations: int = 2  # of each photo, for a network with an overview; see restaging.py
    occluders: float = 0.0  # the share of those from the third on that get a tree or car pasted in

    def __call__(self, sample: Sample, resizing: Resizing, rng: np.random.Generator) -> Sample:
        return self.relit(sample.warped(*self.geometry(sample.size, resizing, rng)), rng)

    def relit(self, view: Sample, rng: np.random.Generator) -> Sample:
        if rng.random() >= self.colour:
            return view
        # Left to itself, albumentations repeats its draws in every worker and epoch.
        self._recolour.set_random_seed(int(rng.integers(2**31)))
        return replace(view, image=self._recolour(image=view.image)["image"])

    @cached_property
    def _recolour(self) -> A.Compose:
        return A.Compose(
            [
                A.RandomBrightnessContrast(0.15, 0.3, p=0.8),
                A.RandomGamma((60, 160), p=0.5),
                A.RGBShift(15, 15, 15, p=0.5),
                A.ToGray(p=0.1),
                A.GaussianBlur(sigma_limit=(0.5, 1.5), p=0.15),
            ]
        )

    def geometry(
        self, photo: Size, resizing: Resizing, rng: np.random.Generator, may_mirror: bool = True
    ) -> tuple[Array, Size]:
        """The homography from a photo to a crop of it, and the crop's size."""
        least, most = np.log(self.zoom)
        zoom_x, zoom_y = np.exp(rng.uniform(least, most, size=2))
        aspect = self.aspect ** rng.uniform(-0.5, 0.5)
        scale_x = resizing.scale(photo, zoom_x) * aspect
        scale_y = resizing.scale(photo, zoom_y if self.stretch else zoom_x) / aspect
        whole = Size(scaled(photo, scale_y).height, scaled(photo, scale_x).width)
        size = Size(self.crop, self.crop) if self.crop else whole

        slack = np.maximum(np.subtract(whole, size) / 2, 0) + self.overhang * np.array(size)
        # Few crops that fit hold the photo's rim, where the doors, the shops and the sky are.
        reach = slack + self.border_reach * np.array(size)
        shift_y, shift_x = rng.uniform(-reach, reach).clip(-slack, slack)
        mirror = rng.choice([-1, 1]) if may_mirror else 1
        homography = (
            translation(size.width / 2, size.height / 2)
            @ (_oblique_view(size, rng) if rng.random() < self.perspective else np.eye(3))
            @ translation(shift_x, shift_y)
            @ np.diag([mirror * whole.width / photo.width, whole.height / photo.height, 1])
            @ translation(-photo.width / 2, -photo.height / 2)
        )
        return homography, size


def _oblique_view(size: Size, rng: np.random.Generator) -> Array:
    """A wall seen from the side and from below, about the centre of the crop."""
    lean, slope = rng.normal(0, [0.05, 0.2])
    vanish_x, vanish_y = rng.uniform(-0.3, 0.3, size=2) / max(size)
    return np.array([[rng.uniform(0.7, 1), lean, 0], [slope, 1, 0], [vanish_x, vanish_y, 1]])
