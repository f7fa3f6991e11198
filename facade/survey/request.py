"""What `predict` and `measure` are both asked for."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from facade.results.formats import ALWAYS, BUILDINGS, FRONTAL, MODELS, Format


@dataclass(frozen=True)
class Request:
    out: Path
    formats: Sequence[Format] = ()
    rectify: bool = False
    width_m: float | None = None
    height_m: float | None = None
    storey_height_m: float | None = None
    facades: Path | None = None
    footprints: Path | None = None

    @property
    def outputs(self) -> set[str]:
        implied = {
            ALWAYS: True,
            FRONTAL: self.rectify,
            BUILDINGS: self.facades or self.footprints or MODELS.intersection(self.formats),
            Format.GEOJSON: self.footprints,
        }
        return {*self.formats, *(output for output, is_wanted in implied.items() if is_wanted)}

    def from_out(self, path: Path) -> str:
        """A path as records hold it, so that photos and results can be moved together."""
        return os.path.relpath(path.expanduser().resolve(), self.out.expanduser().resolve())
