"""Which column of a table of boxes is which."""

import re
from pathlib import PurePosixPath

from facade.images import PHOTO_SUFFIXES

Row = dict[str, str]  # the cells that are not empty, by the keys of HEADINGS

HEADINGS = {  # without spaces or punctuation, from the most telling down
    "photo": "filename imagename imagepath image photo file filepath path img imgpath imageid",
    "class": "classname labelname class label category categoryname name type classid",
    "left": "xmin x0 x1 left minx xtl bboxx x",
    "top": "ymin y0 y1 top miny ytl bboxy y",
    "right": "xmax x2 x1 right maxx xbr",
    "bottom": "ymax y2 y1 bottom maxy ybr",
    "centre x": "xcenter xcentre centerx cx xc",
    "centre y": "ycenter ycentre centery cy yc",
    "width": "bboxwidth boxwidth bboxw w width",
    "height": "bboxheight boxheight bboxh h height",
    "photo width": "imagewidth imgwidth width",
    "photo height": "imageheight imgheight height",
    "split": "split subset set",
}
CORNERS = ["left", "top", "right", "bottom"]
CORNER_AND_SIZE = ["left", "top", "width", "height"]
PHOTO_SIZE = ["photo width", "photo height"]
# Without headings, by what the cells are: a Photo, a Number, or other Text.
LAYOUTS = {
    "PNNNN": ["photo", *CORNERS],
    "PNNNN[TN]": ["photo", *CORNERS, "class"],
    "PNNNNTN": ["photo", *CORNERS, "class", "score"],
    "PTNNNN": ["photo", "class", *CORNERS],
    "PNNTNNNN": ["photo", *PHOTO_SIZE, "class", *CORNERS],
    "TNNNNPNN": ["class", *CORNER_AND_SIZE, "photo", *PHOTO_SIZE],
    "TNNNN": ["class", *CORNERS],  # the file has its photo's name
}


def columns_of(cells: list[str]) -> list[str]:
    """Of a table of boxes whose headings or first box this row is, or else none."""
    kinds = "".join(map(_kind, cells))
    fitting = (columns for layout, columns in LAYOUTS.items() if re.fullmatch(layout, kinds))
    return _headed(cells) or next(fitting, [])


def is_header(cells: list[str]) -> bool:
    return bool(_headed(cells))


def _headed(cells: list[str]) -> list[str]:
    headings = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
    columns = [""] * len(cells)
    for column, spellings in HEADINGS.items():
        if column in ("width", "height") and "right" in columns:  # then they are the photo's
            continue
        free = [h if not taken else None for h, taken in zip(headings, columns, strict=True)]
        if heading := next((name for name in spellings.split() if name in free), None):
            columns[free.index(heading)] = column
    boxes = CORNERS, CORNER_AND_SIZE, ["centre x", "centre y", "width", "height"]
    return columns if any(set(columns) >= {"photo", *box} for box in boxes) else []


def _kind(cell: str) -> str:
    if PurePosixPath(cell).suffix.lower() in PHOTO_SUFFIXES:
        return "P"
    return "N" if re.fullmatch(r"-?\d+([.,]\d*)?(e[-+]?\d+)?", cell.lower()) else "T"
