"""TIFFs of 16 bits or of several bands, as photogrammetry and GIS tools write them."""

import logging
import math

import numpy as np
from tifffile import EXTRASAMPLE, PHOTOMETRIC, TiffPage

from facade.structures import Array

STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
MAX_BANDS = 16
USUAL_BANDS: dict[int, int] = {PHOTOMETRIC.MINISBLACK: 1, PHOTOMETRIC.RGB: 3}

logging.getLogger("tifffile").disabled = True  # it remarks on every tag that it does not know


def is_scientific(page: TiffPage) -> bool:
    """Pillow refuses or misreads these."""
    usual = USUAL_BANDS.get(page.photometric)
    return usual is not None and (page.bitspersample > 8 or page.samplesperpixel != usual)


def colours_and_gaps(page: TiffPage) -> tuple[Array, Array]:
    """The first three bands, or else the first, and where there is no picture."""
    if page.samplesperpixel > MAX_BANDS or page.imagedepth > 1:
        raise ValueError(f"it is a volume, or has over {MAX_BANDS} bands")
    if len(page.dataoffsets) < math.prod(page.chunked):  # tifffile would fill the rest with black
        raise ValueError("image file is truncated")
    pixels = page.asarray()
    bands = np.moveaxis(pixels, page.axes.index("S"), -1) if "S" in page.axes else pixels[..., None]
    colours = bands[..., :3] if bands.shape[2] >= 3 else bands[..., :1]
    gaps = np.zeros(bands.shape[:2], bool)
    if "GDAL_NODATA" in page.tags:
        gaps |= (colours == page.nodata).all(2)
    # Only where it is 0, because tools also call a near-infrared band alpha.
    for band, meaning in enumerate(page.extrasamples, start=-len(page.extrasamples)):
        if meaning != EXTRASAMPLE.UNSPECIFIED:
            gaps |= bands[..., band] == 0
    return colours, gaps
