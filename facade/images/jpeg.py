"""Telling a JPEG that has all its pixels from one that was cut short.

Its end marker says nothing. Some cameras leave it out, and recovery tools add it to half a photo,
whose missing rows the decoder then fills with grey.
"""

import re
from collections.abc import Iterator
from itertools import product

END = b"\xff\xd9"
MARKER = re.compile(rb"\xff([^\x00\x01\xd0-\xd8\xff])")  # the others have no segment
SEQUENTIAL, PROGRESSIVE, SCAN = (0xC0, 0xC1), 0xC2, 0xDA
READ_AHEAD = b"\xff\x00" * 16  # bits that the decoder fetches beyond the last that it needs


def decodable_only_if_whole(content: bytes) -> bytes:
    """The same photo, in a form that Pillow decodes if, and only if, all of it is there."""
    components, is_sequential = b"", False
    missing: set[tuple[int, int]] = set()  # of a progressive photo: component and coefficient
    for marker, segment, end in _segments(content):
        if marker in (*SEQUENTIAL, PROGRESSIVE):
            components, is_sequential = segment[6::3], marker in SEQUENTIAL
            missing = set() if is_sequential else set(product(components, range(64)))
        elif marker == SCAN:
            scanned, (first, last, bits) = segment[1:-3:2], segment[-3:]
            if is_sequential and len(scanned) == len(components):
                return _up_to_the_next_marker(content, end) + READ_AHEAD
            if bits % 16 == 0:  # the scan that brings the lowest bit
                missing -= set(product(scanned, range(first, last + 1)))
    if missing:
        raise ValueError("image file is truncated")
    return content + END


def _segments(content: bytes) -> Iterator[tuple[int, bytes, int]]:
    """Each marker before the end, with its segment and where that ends."""
    end = 0
    while (found := MARKER.search(content, end)) and found[0] != END:
        start = found.end()
        end = start + int.from_bytes(content[start : start + 2])
        yield found[1][0], content[start + 2 : end], end


def _up_to_the_next_marker(content: bytes, start: int) -> bytes:
    found = MARKER.search(content, start)
    return content[: found.start()] if found else content.rstrip(b"\0")  # a download's empty space
