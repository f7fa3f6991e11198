"""A graph that computes in 8 bits, with NNCF's calibrated quantiser."""

import logging
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

from facade.data.synthetic import draw_facade
from facade.deploy.exported import without_telemetry
from facade.images import read_photo
from facade.models.description import Description
from facade.structures import Array, Size

MAX_PHOTOS, DRAWN_FACADES = 64, 16


def calibration_inputs(description: Description, photos: Sequence[Path]) -> list[dict[str, Array]]:
    spread = photos[:: len(photos) // MAX_PHOTOS + 1]
    drawn = (draw_facade(seed).image for seed in range(DRAWN_FACADES))
    return [
        description.steps.inputs(image, description.view(Size(*image.shape[:2])))
        for image in (map(read_photo, spread) if photos else drawn)
    ]


def quantised(graph: Any, examples: list[dict[str, Array]]) -> Any:
    """`graph` is ONNX's or OpenVINO's."""
    logging.getLogger("torch.utils.cpp_extension").disabled = True  # it looks for CUDA
    with warnings.catch_warnings(action="ignore"), redirect_stdout(StringIO()):
        nncf = without_telemetry("nncf")
        nncf.set_log_level(logging.ERROR)
        kind = nncf.ModelType.TRANSFORMER if "overviews" in examples[0] else None
        options = {"subset_size": len(examples), "model_type": kind}
        with ThreadPoolExecutor(1) as thread:  # so that its own cores leave our signals alone
            return thread.submit(nncf.quantize, graph, nncf.Dataset(examples), **options).result()
