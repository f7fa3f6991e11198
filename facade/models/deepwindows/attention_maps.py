"""What DeepWindows attends to in a photo."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import nn
from torchvision.ops import box_iou

from facade.errors import FacadeError
from facade.images import scaled
from facade.models.backbone import STRIDES
from facade.models.deepwindows.network import DeepWindows
from facade.models.trained import TrainedNetwork
from facade.structures import Array, Size, box_scaling


def rpn_attention(model: TrainedNetwork, photo: Array) -> list[Array]:
    """The spatial attention map on each of P2 to P5, each spanning the photo."""
    network = model.network
    if not (isinstance(network, DeepWindows) and network.rpn.head.attention):
        raise FacadeError("these weights have no attention in an RPN; train model=deepwindows")
    with _recorded(network.rpn.head.attention) as calls:
        model.predict(photo)
    height, width = _seen_size(model, photo)
    return [
        spatial[0, 0, : -(-height // stride), : -(-width // stride)].float().cpu().numpy()
        for stride, (_, (spatial, _)) in zip(STRIDES, calls, strict=True)
    ]


@torch.inference_mode()
def relation_weights(model: TrainedNetwork, photo: Array, box: Array) -> tuple[Array, Array]:
    """The (K, 4) proposals, and the (K,) weight that the one nearest to `box` gives each.

    These are the first relation module's weights, as a mean over its relations.
    """
    network = model.network
    if not (isinstance(network, DeepWindows) and network.roi_heads.box_head.relations):
        raise FacadeError("these weights have no relation modules; train model=deepwindows")
    head = network.roi_heads.box_head
    relation = head.relations[0]
    with _recorded(relation) as relation_calls, _recorded(head) as head_calls:
        model.predict(photo)
    (_, (boxes,), _), _ = head_calls[0]
    to_photo = box_scaling(_seen_size(model, photo), Size(*photo.shape[:2]))
    proposals = boxes.cpu() * torch.tensor(to_photo)
    nearest = box_iou(proposals, torch.tensor(box, dtype=proposals.dtype)[None]).argmax()
    relation_inputs = [x.float() for x in relation_calls[0][0]]
    return proposals.numpy(), relation.weights(*relation_inputs)[:, nearest].mean(0).cpu().numpy()


@contextmanager
def _recorded(layer: nn.Module) -> Iterator[list[tuple[Any, Any]]]:
    """Each call of a layer, as its inputs and its output."""
    calls: list[tuple[Any, Any]] = []
    with layer.register_forward_hook(lambda _, inputs, output: calls.append((inputs, output))):
        yield calls


def _seen_size(model: TrainedNetwork, photo: Array) -> Size:
    size = Size(*photo.shape[:2])
    return scaled(size, model.description.resizing.scale(size))
