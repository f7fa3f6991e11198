"""Which files a batch writes: some for each photo, and tables over them all."""

import json
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path

from PIL import Image

from facade.classes import OTHER, painted
from facade.data import writers as labels
from facade.files import write_text
from facade.measure.buildings import BUILDING_COLUMNS, Known, building_rows
from facade.measure.cityjson import cityjson
from facade.measure.survey import Measures, Opening
from facade.results.folder import ResultFolder
from facade.results.pictures import JPEG_MAX_SIDE, write_class_map, write_picture
from facade.results.tables import write_table
from facade.survey.photos import PhotoFile
from facade.survey.result import Result


@dataclass(frozen=True)
class Writers:
    formats: frozenset[str]
    rectify: bool
    classes: Sequence[str]
    regions: Sequence[str]

    def files(
        self, photo: PhotoFile, result: Result, known: Known
    ) -> dict[str, Callable[[Path], None]]:
        """What writes each of a photo's files, by its path in the folder."""
        stem, found, size = photo.stem, result.instances, result.size
        files: dict[str, Callable[[Path], None]] = {}
        files[f"overlays/{stem}.jpg"] = lambda path: write_picture(path, result.draw())

        suffix = ".jpg" if max(size) <= JPEG_MAX_SIDE else ".png"

        def upright(path: Path) -> None:
            write_picture(path, Image.fromarray(result.image))

        if self.rectify and (frontal := result.frontal()):
            files[f"frontal/{stem}.jpg"] = lambda path: write_picture(path, frontal)
        if "labelme" in self.formats:
            files[f"labelme/{stem}{suffix}"] = upright
            files[f"labelme/{stem}.json"] = lambda path: labels.write_labelme(
                path, found, size, path.stem + suffix
            )
        if "yolo" in self.formats:
            files[f"yolo/images/{stem}{suffix}"] = upright
            files[f"yolo/labels/{stem}.txt"] = lambda path: labels.write_yolo(
                path, found, size, self.classes
            )
        if "classmap" in self.formats:
            class_map = result.class_map or painted(found, self.classes, size)
            files[f"classmaps/{stem}.png"] = lambda path: write_class_map(path, class_map)
        if "cityjson" in self.formats and result.width_m:
            city = cityjson(photo.name, result.survey, known.azimuth)
            files[f"cityjson/{stem}.city.json"] = lambda path: write_text(path, json.dumps(city))
        return files

    def write_tables(self, folder: ResultFolder, listed: Container[str] | None) -> int:
        """Over every photo that the folder has results for, from this run or an earlier one.

        `listed` are the photos in the spreadsheet of facades, if there is one.
        """
        out, names = folder.path, folder.names()
        records = partial(folder.records, names)
        labels.write_coco(out / "predictions.json", self.classes, records)
        summary = ({"image": record["image"]} | record["measures"] for record in records())
        write_table(
            out / "summary.csv", ["image", *(field.name for field in fields(Measures))], summary
        )
        if "openings" in self.formats or (out / "openings.csv").exists():
            openings = (
                {"image": r["image"]} | opening for r in records() for opening in r["openings"]
            )
            write_table(
                out / "openings.csv",
                ["image", *(field.name for field in fields(Opening))],
                openings,
            )
        if listed is not None:
            buildings = building_rows(
                (Known(**r["known"]), r["measures"]) for r in records() if r["image"] in listed
            )
            write_table(out / "buildings.csv", BUILDING_COLUMNS, buildings)
        if "yolo" in self.formats and not (out / "yolo/data.yaml").exists():
            labels.write_yolo_classes(
                out / "yolo/data.yaml", self.classes, {"train": "images", "val": "images"}
            )
        if "classmap" in self.formats:
            regions = self.regions or (OTHER, *self.classes)
            write_text(out / "classmaps/classes.txt", "".join(f"{name}\n" for name in regions))
        folder.note_tables()
        return len(names)
