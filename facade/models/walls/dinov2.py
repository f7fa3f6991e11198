"""DINOv2-Small (Oquab et al. 2023, Apache 2.0), whose weights come from the model hub."""

import logging
import math
from pathlib import Path

import numpy as np
from PIL import Image
from safetensors.numpy import load_file

from facade.errors import FacadeError
from facade.files import digest
from facade.structures import Array

NAME = "vit_small_patch14_dinov2.lvd142m"
REPOSITORY, FILE = f"timm/{NAME}", "model.safetensors"
SHA256 = "04d27f3400d059fc0cfd7d17dd1909a75bf3ea8fb3eeb48b97cb99e57ee20081"
PATCH, WIDTH, DEPTH = 14, 384, 12


def weights(side: int) -> dict[str, Array]:
    """In timm's names, for square pictures of `side` pixels."""
    published = load_file(weights_file())
    return published | {"pos_embed": _resampled(published["pos_embed"][0], side // PATCH)[None]}


def _resampled(positions: Array, cells: int) -> Array:
    """The embeddings of the class token and of a square of patches, for another square."""
    before = math.isqrt(len(positions))
    planes = (Image.fromarray(plane.reshape(before, before)) for plane in positions[1:].T)
    resized = np.array([plane.resize((cells, cells), Image.Resampling.BICUBIC) for plane in planes])
    return np.vstack([positions[:1], resized.reshape(len(resized), -1).T])


def weights_file() -> Path:
    """The hub is asked only when this machine has no copy."""
    from huggingface_hub import constants, try_to_load_from_cache  # late: `fast` needs no hub

    placed = Path(constants.HF_HOME, f"{NAME}.safetensors")
    found = placed if placed.is_file() else try_to_load_from_cache(REPOSITORY, FILE)
    path = Path(found) if isinstance(found, str | Path) else _downloaded(placed)
    if digest(path) != SHA256:
        raise FacadeError(
            f"{path.resolve()} is damaged, or is not the backbone that these weights were trained "
            "on; delete it to fetch it again, or use --weights fast"
        )
    return path


def _downloaded(place_for_a_copy: Path) -> Path:
    from huggingface_hub import hf_hub_download, hf_hub_url

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return Path(str(hf_hub_download(REPOSITORY, FILE)))
    except Exception as error:  # the hub passes on whatever its HTTP client raises
        raise FacadeError(
            f"could not fetch the backbone, {hf_hub_url(REPOSITORY, FILE)}; "
            f"save that file as {place_for_a_copy}, or use --weights fast, which needs no network"
        ) from error
