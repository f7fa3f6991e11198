"""From a decoded 800 x 1067 photo to masks, against torchvision: `speed.py [WEIGHTS...]`."""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

import torch
from torchvision.models.detection import maskrcnn_resnet50_fpn

import facade
from facade.data.datasets import DataConfig, load_parts
from facade.images import resize
from facade.structures import Array, Size


def seconds(run: Callable[[Array], object], photos: list[Array]) -> float:
    """The median over the photos, after one call to warm up."""
    run(photos[0])
    times = []
    for photo in photos:
        start = time.perf_counter()
        run(photo)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


@torch.inference_mode()
def stock_mask_rcnn(network: torch.nn.Module, photo: Array) -> None:
    (found,) = network([torch.from_numpy(photo).permute(2, 0, 1) / 255])
    assert len(found["masks"]) == 40


def main(weights: list[str]) -> None:
    records = load_parts(DataConfig(["cmp"], ["window"], ["other"]), "paper")["test"][::6]
    photos = [resize(record.load().image, Size(800, 1067)) for record in records]
    torch.manual_seed(0)
    network = maskrcnn_resnet50_fpn(
        weights_backbone=None,
        num_classes=2,
        rpn_post_nms_top_n_test=500,
        box_detections_per_img=40,
        box_score_thresh=0,
    )
    baseline = seconds(partial(stock_mask_rcnn, network.eval()), photos[:3])
    print(f"torchvision: {baseline:.2f} s")
    for name in weights:
        predictor = facade.load(name)
        for what, run in (("masks", predictor.find), ("masks and measures", predictor)):
            taken = seconds(run, photos)
            print(f"{name}, {what}: {1000 * taken:.0f} ms, {baseline / taken:.1f} times as fast")


if __name__ == "__main__":
    main(sys.argv[1:] or ["shipped"])
