"""What the benchmarks share: a clock, photos, and the network that speeds are compared with."""

import itertools
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from timm.layers import freeze_batch_norm_2d
from torchvision.models.detection import maskrcnn_resnet50_fpn

from facade.data.datasets import DataConfig, load_parts
from facade.images import resize
from facade.structures import Array, Size

PHOTO, DETECTIONS = Size(800, 1067), 40
CMP = DataConfig(["cmp"], ["window"], ["other", "facade", "window"])
FACADE = str(Path(sys.executable).with_name("facade"))


def seconds[Input](run: Callable[[Input], object], inputs: Sequence[Input]) -> float:
    """The median over the inputs, after one call to warm up."""
    run(inputs[0])
    times = []
    for item in inputs:
        start = time.perf_counter()
        run(item)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def cmp_photos(size: Size = PHOTO, every: int = 1) -> list[Array]:
    records = load_parts(CMP, "paper")["test"][::every]
    return [resize(record.load().image, size) for record in records]


def mosaic(photos: list[Array], rows: int, columns: int) -> Array:
    chosen = itertools.cycle(photos)
    return np.vstack([np.hstack(list(itertools.islice(chosen, columns))) for _ in range(rows)])


def stock_mask_rcnn(frozen: bool = False) -> Any:
    """`frozen` fixes the layers that torchvision fixes when it starts from ImageNet."""
    torch.manual_seed(0)
    network = maskrcnn_resnet50_fpn(
        weights_backbone=None,
        num_classes=2,
        rpn_post_nms_top_n_test=500,
        box_detections_per_img=DETECTIONS,
        box_score_thresh=0,
    )
    if frozen:
        body = network.backbone.body
        for name, parameter in body.named_parameters():
            parameter.requires_grad_(name.startswith(("layer2", "layer3", "layer4")))
            if name.endswith("bn3.weight"):  # or random weights overflow with no norm to stop them
                torch.nn.init.zeros_(parameter)
        freeze_batch_norm_2d(body)
    return network


def stock_seconds(photos: Sequence[Array]) -> float:
    network = stock_mask_rcnn().eval()

    @torch.inference_mode()
    def predict(photo: Array) -> None:
        (found,) = network([torch.from_numpy(photo).permute(2, 0, 1) / 255])
        assert len(found["masks"]) == DETECTIONS

    return seconds(predict, photos[:5])
