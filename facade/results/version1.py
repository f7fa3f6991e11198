"""Reading the folders that version 1 wrote. It measured one facade, and stored no outline."""

from typing import Any

from facade.classes import OBJECT_CLASSES
from facade.measure.camera import Camera
from facade.measure.figures import MeasuredWall, Measurement, Opening, WallFigures
from facade.measure.given import Given
from facade.results.formats import ALWAYS, FRONTAL
from facade.results.record import Findings, FoundObject, Photo, Record
from facade.structures import Size

Json = dict[str, Any]

NO_OUTLINE = "an earlier version measured this wall, and stored no outline"
TABLES = "tables"  # a file beside the records, with the digest of each table that was written


def outputs(settings: Json) -> set[str]:
    return {ALWAYS, *settings["formats"], *([FRONTAL] if settings["rectify"] else [])}


def folder_files(settings: Json, tables: Json) -> list[str]:
    """Those that belong to no one photo."""
    lists = {"yolo": "yolo/data.yaml", "classmap": "classmaps/classes.txt"}
    written = [name for name, digest in tables.items() if digest]
    return written + [lists[name] for name in settings.get("formats", ()) if name in lists]


def migrated(stored: Json) -> Record:
    known, measures = stored["known"], stored["measures"]
    given = Given(known["width"], known["height"], None, known["building"], known["azimuth"])
    objects = [FoundObject(**found) for found in stored["objects"]]
    classes = list(dict.fromkeys([*OBJECT_CLASSES, *(found.label for found in objects)]))
    camera = Camera.centred(Size(stored["height"], stored["width"]))
    openings = [
        Opening(**opening, wall=1 if opening["on_main_facade"] else None)
        for opening in stored["openings"]
    ]
    walls = [] if measures["facade_windows"] is None else [_wall(measures, openings, given)]
    return Record(
        Photo(stored["image"], stored["stem"], stored["source"], stored["sha256"]),
        Findings(camera, objects, classes, walls=[], hidden=None, edges=[]),
        given,
        Measurement(walls, openings),
        remark=measures["note"],
    )


def _wall(measures: Json, openings: list[Opening], given: Given) -> MeasuredWall:
    labels = [opening.label for opening in openings if opening.on_main_facade]
    windows, shops = measures["window_wall_ratio"], measures["shop_wall_ratio"]
    sizes = {"width": given.width_m, "height": given.height_m} if measures["width_m"] else {}
    figures = WallFigures(
        wall=1,
        storeys=measures["storeys"],
        windows=measures["facade_windows"],
        doors=labels.count("door"),
        shops=labels.count("shop"),
        window_wall_ratio=windows,
        door_wall_ratio=measures["door_wall_ratio"],
        shop_wall_ratio=shops,
        glazing_ratio=None if windows is None else windows + (shops or 0),
        width_m=measures["width_m"],
        height_m=measures["height_m"],
        wall_area_m2=measures["facade_area_m2"],
        window_area_m2=measures["window_area_m2"],
        size_from=" and ".join(name for name, metres in sizes.items() if metres),
        building=given.building,
        azimuth=given.azimuth,
        check=NO_OUTLINE,
    )
    return MeasuredWall(figures, measures["rows"], measures["columns"], shape=None)
