"""What a predictor returns for one photo."""

import io
from dataclasses import dataclass
from typing import Any

from PIL import Image

from facade.measure.perspective import frontal_frame
from facade.measure.survey import Measures, Opening, Survey
from facade.structures import Array, ClassMap, Instances, Mask, Size, warp
from facade.viz.report import report_picture


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Everything is in the upright photo's pixels. Each measure is an attribute too."""

    image: Array  # (H, W, 3) uint8 RGB
    instances: Instances
    class_map: ClassMap | None
    survey: Survey

    @property
    def size(self) -> Size:
        return Size(*self.image.shape[:2])

    @property
    def boxes(self) -> Array:
        """(N, 4) x0, y0, x1, y1, surest first."""
        return self.instances.boxes

    @property
    def labels(self) -> Array:
        return self.instances.labels

    @property
    def scores(self) -> Array:
        return self.instances.scores

    @property
    def masks(self) -> list[Mask]:
        """Each is a `bitmap` the size of its box, placed at `x`, `y`."""
        return list(self.instances.masks)

    @property
    def outlines(self) -> list[Array]:
        """One polygon of (n, 2) points for each object."""
        return [mask.polygon() for mask in self.instances.masks]

    @property
    def measures(self) -> Measures:
        return self.survey.measures

    @property
    def openings(self) -> list[Opening]:
        return self.survey.openings

    def __getattr__(self, name: str) -> Any:
        if name not in Measures.__dataclass_fields__:
            raise AttributeError(f"a result has no {name}")
        return getattr(self.measures, name)

    def __len__(self) -> int:
        return len(self.instances)

    def __repr__(self) -> str:
        return f"Result({self.caption()})"

    def caption(self) -> str:
        counts = {"window": self.windows, "door": self.doors, "storey": self.storeys}
        parts = [f"{n} {name}{'s' * (n != 1)}" for name, n in counts.items() if n is not None]
        ratio = self.window_wall_ratio
        return ", ".join(
            [*parts, self.note if ratio is None else f"window-to-wall ratio {ratio:.2f}"]
        )

    def draw(self) -> Image.Image:
        outline = None if self.window_wall_ratio is None else self.survey.outline
        return Image.fromarray(report_picture(self.image, self.instances, outline, self.caption()))

    def frontal(self) -> Image.Image | None:
        """The main facade seen square on, or None where its windows' edges do not show how."""
        if self.survey.perspective is None or self.survey.outline is None:
            return None
        frame, size = frontal_frame(self.survey.perspective, self.survey.outline)
        return Image.fromarray(warp(self.image, frame, size, fill=255))

    def _repr_png_(self) -> bytes:
        picture, file = self.draw(), io.BytesIO()
        picture.thumbnail((1000, 1000))
        picture.save(file, "png")
        return file.getvalue()
