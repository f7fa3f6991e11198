"""What DeepWindows attends to in a photo."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import nn
from torchvision.ops import box_iou

from facade.errors import FacadeError
from facade.images import scaled
from facade.models.backbone import STRIDES
from facade.models.weights import Model
from facade.structures import Array, Size


@contextmanager
def _recorded(model: Model, layer: str) -> Iterator[list[tuple[Any, Any]]]:
    """Each call of a layer, as its inputs and its output."""
    calls: list[tuple[Any, Any]] = []
    try:
        module: nn.Module = model.network.get_submodule(layer)
    except AttributeError as error:
        raise FacadeError(f"these weights have no {layer}; train model=deepwindows") from error
    with module.register_forward_hook(lambda _, inputs, output: calls.append((inputs, output))):
        yield calls


def _view(model: Model, photo: Array) -> tuple[Size, Size]:
    size = Size(*photo.shape[:2])
    return size, scaled(size, model.description.resizing.scale(size))


def rpn_attention(model: Model, photo: Array) -> list[Array]:
    """The spatial attention map on each of P2 to P5, each spanning the photo."""
    with _recorded(model, "rpn.head.attention") as calls:
        model.predict(photo)
    _, (height, width) = _view(model, photo)
    return [
        spatial[0, 0, : -(-height // stride), : -(-width // stride)].cpu().numpy()
        for stride, (_, (spatial, _)) in zip(STRIDES, calls, strict=True)
    ]


@torch.inference_mode()
def relation_weights(model: Model, photo: Array, box: Array) -> tuple[Array, Array]:
    """The (K, 4) proposals, and the (K,) weight that the one nearest to `box` gives each.

    These are the first relation module's weights, as a mean over its relations.
    """
    first = "roi_heads.box_head.relations.0"
    with _recorded(model, first) as calls, _recorded(model, "roi_heads.box_head") as heads:
        model.predict(photo)
    size, view = _view(model, photo)
    proposals = heads[0][0][1][0].cpu() * torch.tensor(np.tile(np.divide(size, view)[::-1], 2))
    nearest = box_iou(proposals, torch.tensor(box, dtype=proposals.dtype)[None]).argmax()
    module: Any = model.network.get_submodule(first)
    return proposals.numpy(), module.weights(*calls[0][0])[:, nearest].mean(0).cpu().numpy()
