"""What predicts: a network with its description, or a graph that was exported from one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from facade.classes import OBJECT_CLASSES, connected_objects
from facade.models.description import Description
from facade.models.steps import View
from facade.structures import Array, Instances, Prediction, Size


class Model(ABC):
    description: Description

    def predict(self, photo: Array, scale: float | None = None, min_score: float = 0) -> Prediction:
        """Look at an (H, W, 3) photo at a scale, and answer in the photo's own pixels."""
        return self._predict(photo, self.description.view(Size(*photo.shape[:2]), scale, min_score))

    @property
    def batch_size(self) -> int:
        """How many photos it is worth giving to `predict_all`."""
        return 1

    def predict_all(self, photos: Sequence[Array], min_score: float = 0) -> list[Prediction]:
        return [self.predict(photo, min_score=min_score) for photo in photos]

    @abstractmethod
    def _predict(self, photo: Array, view: View) -> Prediction: ...

    @property
    def regions(self) -> tuple[str, ...]:
        """The classes of its class map, if it gives one."""
        return tuple(self.description.regions) if self.description.steps.maps_regions else ()

    @property
    def finds_objects(self) -> bool:
        return self.description.steps.finds_objects

    @property
    def finds_walls(self) -> bool:
        overview = self.description.options.get("overview")
        return bool(overview and overview["wall_width"])

    @property
    def object_classes(self) -> list[str]:
        if self.finds_objects:
            return list(self.description.classes)
        return [name for name in OBJECT_CLASSES if name in self.regions]

    def objects(self, prediction: Prediction) -> Instances:
        """For a model that gives a class map alone, the map's connected regions."""
        if prediction.instances is not None:
            return prediction.instances
        assert prediction.class_map
        return connected_objects(prediction.class_map)
