"""The CMP facade database: an indexed PNG and, usually, an XML file of boxes for each photo."""

from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from facade.classes import OBJECT_CLASSES, connected_objects
from facade.data.readers.class_maps import read_indexed
from facade.data.readers.record import Record, labelled_photo
from facade.errors import FacadeError
from facade.files import find_files
from facade.structures import Instances, Mask, Sample, Size

CLASSES = (
    *("other", "facade", "window", "door", "cornice", "sill"),
    *("balcony", "blind", "deco", "molding", "pillar", "shop"),
)
GROUPS = {"cmp_b": "cmp_base", "cmp_x": "cmp_extended"}


def read_cmp(root: Path) -> list[Record]:
    return [
        Record(photo.stem, GROUPS[photo.stem[:5]], partial(_load, photo), photo=photo)
        for photo in find_files(root, [".jpg"])
        if photo.stem[:5] in GROUPS
    ]


def _load(photo: Path) -> Sample:
    png, xml = photo.with_suffix(".png"), photo.with_suffix(".xml")
    class_map = read_indexed(png, CLASSES)
    # In the PNG, blinds, balconies and sills hide parts of the windows; the boxes are whole.
    size = Size(*class_map.ids.shape)
    instances = _read_boxes(xml, size) if xml.exists() else connected_objects(class_map)
    return labelled_photo("cmp", photo, png, class_map, instances)


def _read_boxes(xml: Path, size: Size) -> Instances:
    masks, labels = [], []
    try:
        for element in ElementTree.fromstring(f"<root>{xml.read_text('utf-8-sig')}</root>"):
            name = element.findtext("labelname", "").strip()
            if name in OBJECT_CLASSES:
                # CMP's x is the row and its y the column.
                top, bottom = sorted(float(x.text or "") * size.height for x in element.iter("x"))
                left, right = sorted(float(y.text or "") * size.width for y in element.iter("y"))
                masks.append(Mask.from_box((left, top, right, bottom), size))
                labels.append(name)
    except (ElementTree.ParseError, ValueError) as error:
        raise FacadeError(f"{xml}: not a CMP list of boxes ({error})") from error
    return Instances.from_masks(masks, labels)
