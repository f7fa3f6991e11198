"""Assembling a COCO data set. Ids count from 1, as COCO's matching takes 0 for no match."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

Json = dict[str, Any]


def coco_lists(
    classes: Sequence[str], images: Iterable[Json], objects: Iterable[Iterable[Json]]
) -> dict[str, Iterator[Json]]:
    """Each image's objects have COCO's keys, and their class's name as `label`."""
    annotations = (
        _annotation(item, image_id, classes)
        for image_id, items in enumerate(objects, start=1)
        for item in items
    )
    return {
        "categories": _numbered({"name": name} for name in classes),
        "images": _numbered(images),
        "annotations": _numbered(annotations),
    }


def _annotation(item: Json, image_id: int, classes: Sequence[str]) -> Json:
    fields = dict(item)
    category_id = classes.index(fields.pop("label")) + 1
    return {"image_id": image_id, "category_id": category_id, "iscrowd": 0} | fields


def _numbered(items: Iterable[Json]) -> Iterator[Json]:
    return ({"id": number} | item for number, item in enumerate(items, start=1))
