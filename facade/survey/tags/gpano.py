"""What a photo's GPano tags say of the panorama that it is."""

import math
import re
from dataclasses import dataclass

from facade.measure.camera import Camera
from facade.structures import Size

# XMP may hold a value as an attribute or as an element.
TAG = re.compile(r"""GPano:(\w+)\s*(?:=\s*["']|>)\s*([^"'<\s]+)""")


@dataclass(frozen=True)
class GPano:
    tags: dict[str, str]

    @classmethod
    def of(cls, xmp: bytes | str) -> GPano:
        return cls(dict(TAG.findall(xmp if isinstance(xmp, str) else xmp.decode("latin-1"))))

    @property
    def heading(self) -> float | None:
        """That of the full panorama's centre column."""
        return self._number("PoseHeadingDegrees")

    def camera(self, size: Size) -> Camera | None:
        """None unless the tags call the photo equirectangular, and still fit its shape."""
        if self.tags.get("ProjectionType", "").lower() != "equirectangular":
            return None
        width = self._number("CroppedAreaImageWidthPixels") or 2
        height = self._number("CroppedAreaImageHeightPixels") or 1
        if not math.isclose(width / height, size.width / size.height, rel_tol=0.01):
            return None
        full_width = max(self._number("FullPanoWidthPixels") or 0, width) if width > 2 else width
        full_height = self._number("FullPanoHeightPixels") or full_width / 2
        if full_width == width and width == 2 * height:
            return Camera.all_round(size)
        left, top = (self._number(f"CroppedArea{edge}Pixels") or 0 for edge in ("Left", "Top"))
        scale = size.width / width
        centre = (full_width / 2 - left) * scale, (full_height / 2 - top) * scale
        return Camera(size, centre, full_width * scale / math.tau, is_panorama=True)

    def _number(self, name: str) -> float | None:
        value = self.tags.get(name, "")
        return float(value) if re.fullmatch(r"[+-]?\d{1,9}(\.\d*)?", value) else None
