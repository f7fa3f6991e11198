"""DeepWindows at `size=paper` against torchvision's Mask R-CNN: `paper_speed.py`.

Both have random weights, 500 proposals and 40 detections, and train on 32 windows. Ours computes
in bfloat16 where the CPU has it, unless FACADE_PRECISION=32.
"""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from timing import DETECTIONS, PHOTO, cmp_photos, seconds, stock_mask_rcnn, stock_seconds

from facade.batches import collate
from facade.deploy.loading import KEPT_MEGABYTES
from facade.memory import keep_freed_memory
from facade.models.folding import fold_batch_norms
from facade.models.precision import cpu_uses_bfloat16
from facade.models.trained import TrainedNetwork
from facade.structures import Array, ClassMap, Instances, Mask, Sample
from facade.training.config import RunConfig, checked, composed
from facade.training.start import starting_model


def paper_model() -> TrainedNetwork:
    torch.manual_seed(0)
    config = composed("model=deepwindows", "size=paper", "data=cmp", "data.classes=[window]")
    return starting_model(checked(RunConfig, config))


def predicting(photos: list[Array]) -> float:
    model = paper_model()
    network: Any = model.network.eval()
    fold_batch_norms(network)
    heads = network.roi_heads
    heads.score_thresh, heads.nms_thresh, heads.detections_per_img = 0, 0.5, DETECTIONS
    torch.nn.init.ones_(heads.mask_predictor.mask_fcn_logits.bias)  # so that no mask is empty

    def predict(photo: Array) -> None:
        assert len(model.objects(model.predict(photo))) == DETECTIONS

    return seconds(predict, photos)


def with_windows(photo: Array) -> Sample:
    corners = itertools.product(range(60, 1000, 125), range(60, 700, 180))
    masks = [Mask.from_box((x, y, x + 60, y + 100), PHOTO) for x, y in corners]
    wall = ClassMap(np.zeros(PHOTO, np.uint8), ("other",))
    windows = Instances.from_masks(masks, ["window"] * len(masks))
    return Sample("", "cmp", photo, windows, wall, frozenset({"other", "window"}))


def stepping(network: Any, losses: Callable[[Sample], Any], samples: list[Sample]) -> float:
    learning = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.SGD(learning, lr=1e-6, momentum=0.9, weight_decay=1e-4)

    def step(sample: Sample) -> None:
        optimizer.zero_grad()
        torch.stack(list(losses(sample).values())).sum().backward()
        optimizer.step()

    return seconds(step, samples)


def stock_losses(network: Any, sample: Sample) -> Any:
    windows = sample.instances
    masks = np.stack([windows[[number]].union(PHOTO) for number in range(len(windows))])
    target = {
        "boxes": torch.from_numpy(windows.boxes),
        "labels": torch.ones(len(windows), dtype=torch.long),
        "masks": torch.from_numpy(masks).byte(),
    }
    return network([torch.from_numpy(sample.image).permute(2, 0, 1) / 255], [target])


def compare(what: str, stock: float, ours: float) -> None:
    print(f"{what}: {ours:.2f} s against {stock:.2f} s, {stock / ours:.2f} times as fast")


def main() -> None:
    photos = cmp_photos(every=25)
    keep_freed_memory(KEPT_MEGABYTES)  # as loading a model does; here it serves both
    compare("predicting", stock_seconds(photos), predicting(photos))
    keep_freed_memory()  # as our training does; here it serves both
    samples = [with_windows(photo) for photo in photos[:3]]
    stock, ours = stock_mask_rcnn(frozen=True), paper_model().network

    def losses(sample: Sample) -> Any:
        with torch.autocast("cpu", enabled=cpu_uses_bfloat16()):
            return ours.batch_losses(collate([sample], ["window"]))

    compare(
        "a training step",
        stepping(stock, lambda sample: stock_losses(stock, sample), samples),
        stepping(ours, losses, samples),
    )


if __name__ == "__main__":
    main()
