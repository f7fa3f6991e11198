"""`facade data convert`: any labels that we read, as COCO, YOLO or LabelMe."""

import logging
import shutil
from collections import Counter
from pathlib import Path

from PIL import ExifTags, Image
from rich.progress import track

from facade.data import writers as labels
from facade.data.catalog import read_any
from facade.data.readers.record import Record
from facade.data.splits import split_records
from facade.errors import FacadeError
from facade.files import plain_name
from facade.images import open_image
from facade.structures import VOID, Sample

log = logging.getLogger(__name__)

SUFFIXES = {"JPEG": (".jpg", ".jpeg"), "PNG": (".png",)}  # YOLO tools pass over a .jfif


def convert(root: Path, form: str, out: Path) -> None:
    """The new folder appears whole or not at all."""
    out = out.expanduser().resolve()
    if out.exists() and any(out.iterdir()):
        raise FacadeError(f"{out} is not empty; choose another --out")
    records = read_any(root)
    parts = _parts(records)
    classes = sorted(
        {
            c
            for r in records
            for c in (r.load().instances.labels.tolist() if r.counts is None else r.counts)
        }
    )
    staging, seen = out.with_name(f".{out.name}.partial"), Counter[str]()
    shutil.rmtree(staging, ignore_errors=True)
    for part, members in parts.items():
        photos = []
        for record in track(members, f"Writing {part}", transient=True):
            sample, key = record.load(), plain_name(record.name)
            seen[key] += 1
            stem = record.name if seen[key] == 1 else f"{record.name}_{record.group}_{seen[key]}"
            home = {
                "coco": Path(part, "images"),
                "yolo": Path("images", part),
                "labelme": Path(part),
            }[form]
            name = _write_photo(record, sample, staging / home, stem)
            found, size = sample.instances, sample.size
            seen["/void"] += VOID in sample.class_map.ids
            if form == "coco":
                objects = [
                    {k: v for k, v in item.items() if k != "score"}
                    for item in found.annotations(size)
                ]
                photos.append({"image": f"images/{name}", "objects": objects} | size._asdict())
            elif form == "yolo":
                labels.write_yolo(
                    staging / "labels" / part / f"{stem}.txt", found, size, classes, exact=True
                )
            else:
                labels.write_labelme(staging / part / f"{stem}.json", found, size, name, exact=True)
        if form == "coco":
            labels.write_coco(staging / part / "annotations.json", classes, photos.copy)
    if form == "yolo":
        places = {part: f"images/{part}" for part in parts if part} or {
            "train": "images",
            "val": "images",
        }
        labels.write_yolo_classes(staging / "data.yaml", classes, places)
    staging.replace(out)
    if seen["/void"]:
        log.warning("%d photos have void or crowd regions, which are not written", seen["/void"])
    log.info("Wrote %d photos to %s", len(records), out)


def _parts(records: list[Record]) -> dict[str, list[Record]]:
    """The papers' sets get the paper split. A user's folder keeps its own, or none."""
    if records[0].counts is None:
        return {
            part: members for part, members in split_records(records, "paper").items() if members
        }
    names = dict.fromkeys(record.official_split for record in records)
    # Where there is no other, what we test on was the folder's val.
    spelled = {None: "", "test": "test" if "val" in names else "val"}
    return {
        spelled.get(name, name or ""): [r for r in records if r.official_split == name]
        for name in names
    }


def _write_photo(record: Record, sample: Sample, folder: Path, stem: str) -> str:
    """A copy of the file where every tool reads it as we do, or else an upright PNG."""
    folder.mkdir(parents=True, exist_ok=True)
    if record.photo:
        with open_image(record.photo) as image:
            usual = SUFFIXES.get(image.format or "", ())
            is_plain = usual and image.getexif().get(ExifTags.Base.Orientation, 1) == 1
        if is_plain:
            suffix = record.photo.suffix if record.photo.suffix.lower() in usual else usual[0]
            return Path(shutil.copyfile(record.photo, folder / f"{stem}{suffix}")).name
    Image.fromarray(sample.image).save(folder / f"{stem}.png", compress_level=1)
    return f"{stem}.png"
