"""Before and after the dense network's layers, whichever engine runs them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from facade.images import resize
from facade.models.class_maps import LikeliestRegions
from facade.models.dense.decoding import find_objects
from facade.models.steps import Steps, View
from facade.models.walls import dinov2
from facade.models.walls.decoding import find_hidden, find_walls
from facade.structures import Array, Prediction, Size

SIDE_MULTIPLE = 32


class DenseSteps(Steps):
    @staticmethod
    def inputs(photo: Array, view: View) -> dict[str, Array]:
        steps = (max(round(side * view.scale / SIDE_MULTIPLE), 1) for side in view.photo_size)
        inputs = {"images": resize(photo, Size(*(SIDE_MULTIPLE * n for n in steps)))[None]}
        if overview := view.options.get("overview"):
            inputs["overviews"] = resize(photo, Size(overview["side"], overview["side"]))[None]
        return inputs

    @staticmethod
    def decode(outputs: dict[str, Array], view: View) -> Prediction:
        maps, size = {name: batch[0] for name, batch in outputs.items()}, view.photo_size
        objects = find_objects(
            maps["scores"], maps["sides"], maps["masks"], view.classes, size, view.min_score
        )
        prediction = Prediction(objects, LikeliestRegions(maps["regions"], view.regions, size))
        if "wall_cells" not in maps:
            return prediction
        walls = find_walls(maps["wall_cells"], maps["wall_embeddings"], size)
        return replace(prediction, walls=walls, hidden=find_hidden(maps["hidden"]))

    @staticmethod
    def published_weights(options: Mapping[str, Any]) -> dict[str, Array]:
        overview = options.get("overview")
        weights = dinov2.weights(overview["side"]) if overview and overview["from_hub"] else {}
        return {f"encoder.vit.{name}": values for name, values in weights.items()}
