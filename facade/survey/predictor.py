"""From a photo to its measured walls, with any of the models."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from facade.errors import FacadeError
from facade.images import eight_bit, read_photo, rgb_pixels, upright_pixels
from facade.inference.detector import Detector
from facade.measure.edges import straight_edges
from facade.measure.given import Given
from facade.measure.panorama.aiming import first_views
from facade.measure.panorama.search import search
from facade.measure.panorama.view import View
from facade.measure.scene import Scene, predicted_scene
from facade.measure.site.footprint import Footprint
from facade.models.model import Model
from facade.structures import Array, Prediction
from facade.survey.photos import find_photos
from facade.survey.result import Result, Sight, WallRow
from facade.survey.tags import Tags, read_tags, tags_of
from facade.survey.upright import look_upright, turned

AnyPhoto = str | os.PathLike[str] | Image.Image | Array


class Predictor:
    def __init__(self, model: Model, path: Path, min_score: float | None, tile: int | None) -> None:
        self.model, self.path = model, path
        self.find = Detector(self.model, min_score, tile)
        self.min_score, self.tile = self.find.min_score, tile

    def __call__(
        self,
        photo: AnyPhoto | Iterable[AnyPhoto],
        width_m: float | None = None,
        height_m: float | None = None,
        storey_height_m: float | None = None,
    ) -> Any:
        """A Result for a path, a PIL image or an RGB array. A size gives metres.

        For a folder or a list of photos, a list of rows with one for each wall.
        """
        given = Given(width_m, height_m, storey_height_m)
        if isinstance(photo, str | os.PathLike) and Path(photo).expanduser().is_dir():
            return self._rows(
                [(file.name, file.path) for file in find_photos([Path(photo)])], given
            )
        if isinstance(photo, str | os.PathLike | Image.Image | np.ndarray):
            return Result(_name(photo, ""), self.look(*_opened(photo)), given)
        return self._rows([(_name(each, str(n)), each) for n, each in enumerate(photo)], given)

    def look(
        self,
        pixels: Array,
        tags: Tags,
        footprints: Sequence[Footprint] | None = None,
        first_look: Prediction | None = None,
    ) -> Sight:
        camera = tags.camera(pixels)
        if camera.is_panorama:
            scene = search(partial(self.look_in, pixels), first_views(camera, footprints))
            return Sight(pixels, scene, None, 0)
        with ThreadPoolExecutor(1) as thread:  # the network leaves a core idle now and then
            edges = thread.submit(straight_edges, pixels)
            tagged = self.find(pixels, first_look)
        prediction, turns = look_upright(self.find, pixels, tagged, tags.quarter_turns)
        if turns:
            pixels = turned(pixels, turns)
            camera = tags.camera(pixels)
        known_edges = None if turns else edges.result()
        scene = predicted_scene(prediction, pixels, self.model.object_classes, camera, known_edges)
        return Sight(pixels, scene, prediction.class_map, turns)

    def look_in(self, panorama: Array, view: View) -> Scene:
        pixels = view.cut(panorama)
        return predicted_scene(self.find(pixels), pixels, self.model.object_classes, view.camera)

    def _rows(self, photos: list[tuple[str, Any]], given: Given) -> list[WallRow]:
        if len(photos) > 1 and (given.width_m or given.height_m):
            raise FacadeError("a width or a height is for one photo; call the predictor on each")
        results = (Result(name, self.look(*_opened(photo)), given) for name, photo in photos)
        return [wall for result in results for wall in result.walls]


def _name(photo: AnyPhoto, otherwise: str) -> str:
    return os.fspath(photo) if isinstance(photo, str | os.PathLike) else otherwise


def _opened(photo: AnyPhoto) -> tuple[Array, Tags]:
    if isinstance(photo, str | os.PathLike):
        path = Path(photo).expanduser()
        return read_photo(path), read_tags(path)
    if isinstance(photo, Image.Image):
        return upright_pixels(photo), tags_of(photo)
    array = np.asarray(photo)
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not array.size or array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)):
        raise FacadeError(f"an array of shape {array.shape} is not a photo: (height, width, 3) is")
    return rgb_pixels(Image.fromarray(eight_bit(array))), Tags()
