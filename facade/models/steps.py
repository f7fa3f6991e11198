"""What comes before and after a network's layers. None of it needs PyTorch."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from facade.images import resize, scaled
from facade.structures import Array, Prediction, Size

MIN_SCORE = 0.05  # detections below this are never reported


@dataclass(frozen=True)
class View:
    """One look at a photo: all that the steps before and after the layers need to know."""

    photo_size: Size
    scale: float
    min_score: float  # objects under it are dropped before they cost a mask
    classes: tuple[str, ...]
    regions: tuple[str, ...]
    options: Mapping[str, Any]  # the network's own arguments


class Steps:
    finds_objects: ClassVar[bool] = True
    maps_regions: ClassVar[bool] = True

    @staticmethod
    def inputs(photo: Array, view: View) -> dict[str, Array]:
        """The arguments of `forward`, each (B, H, W, 3) uint8, for an (H, W, 3) photo."""
        return {"images": resize(photo, scaled(view.photo_size, view.scale))[None]}

    def decode(self, outputs: Any, view: View) -> Prediction:
        """What `forward` gave for one photo, in the photo's own pixels.

        A dict of tensors arrives as one of NumPy arrays.
        """
        raise NotImplementedError

    @staticmethod
    def published_weights(options: Mapping[str, Any]) -> dict[str, Array]:
        """Those that come from the model hub, and that no file of ours holds."""
        return {}
