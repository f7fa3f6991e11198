"""The white strip below an overlay: a line for each wall, and a key."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from PIL import Image, ImageDraw, ImageFont

INK, WHITE, FLAGGED = (25, 28, 34), (255, 255, 255), (255, 214, 0)
QUIET, WARNING = (95, 100, 110), (150, 70, 0)
LEADING, MARGIN, INDENT = 1.5, 0.9, 3.1  # in ems


class Line(NamedTuple):
    number: int
    figures: str
    check: str


@cache
def _font(pixels: int) -> Any:
    return ImageFont.load_default(max(pixels, 1))


def badge(
    pen: ImageDraw.ImageDraw, centre: tuple[float, float], number: int, is_flagged: bool, em: float
) -> None:
    """A wall's number: in a white disc or, if it needs a look, in a yellow warning sign."""
    x, y = centre
    rim = max(round(em / 9), 1)
    if is_flagged:
        y += 0.2 * em
        pen.regular_polygon((x, y, 1.4 * em), 3, fill=FLAGGED, outline=INK, width=rim)
    else:
        pen.circle(centre, 0.95 * em, WHITE, INK, rim)
    pen.text((x, y), str(number), INK, _font(round(1.1 * em)), "mm", stroke_width=em / 50)


def caption_picture(
    width: int,
    em: int,
    lines: Sequence[Line],
    headline: str,
    key: dict[str, tuple[int, ...]],
    is_hatched: bool,
) -> Image.Image:
    em = max(min(em, width // 30), 2)
    rows = list(_rows(lines, headline, letters=max(round((width / em - INDENT) / 0.52), 10)))
    has_key = bool(key) or is_hatched
    height = (LEADING * (len(rows) + has_key) + MARGIN) * em
    picture = Image.new("RGB", (width, round(height)), WHITE)
    pen = ImageDraw.Draw(picture)
    y = (MARGIN + LEADING) / 2 * em
    for line, text, colour in rows:
        if line:
            badge(pen, (1.6 * em, y), line.number, bool(line.check), 0.6 * em)
        pen.text(((INDENT if lines else MARGIN) * em, y), text, colour, _font(em), "lm")
        y += LEADING * em
    _key(pen, key | ({"hidden, not counted": WHITE} if is_hatched else {}), y, em)
    return picture


def _rows(
    lines: Sequence[Line], headline: str, letters: int
) -> Iterator[tuple[Line | None, str, tuple[int, ...]]]:
    """Each row of text, with its colour, and with its wall if it is that wall's first."""
    for line in lines:
        for row, text in enumerate(textwrap.wrap(line.figures, letters)):
            yield None if row else line, text, INK
        for text in textwrap.wrap(line.check and f"Check: {line.check}", letters):
            yield None, text, WARNING
    for text in textwrap.wrap(headline, letters):
        yield None, text, INK


def _key(pen: ImageDraw.ImageDraw, key: dict[str, tuple[int, ...]], y: float, em: int) -> None:
    font, x, half = _font(round(0.85 * em)), 1.6 * em, 0.36 * em
    for name, colour in key.items():
        pen.rectangle((x - half, y - half, x + half, y + half), colour, QUIET)
        if colour == WHITE:
            pen.line((x - half, y + half, x + half, y - half), QUIET, max(em // 12, 1))
        pen.text((x + 0.7 * em, y), name, QUIET, font, "lm")
        x += 2.2 * em + font.getlength(name)
