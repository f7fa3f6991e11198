"""Box and mask AP of `merged`'s 215 test photos, against pycocotools: `scoring_speed.py`.

pycocotools starts from image-sized masks, as Mask R-CNN gives them. Making those is not timed.
"""

import contextlib
import io
import time
from typing import Any

import numpy as np
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from facade.data.datasets import load_parts
from facade.evaluation.average_precision import IOU_TYPES, Objects, average_precision
from facade.models.weights import load_weights
from facade.structures import Instances, Size
from facade.training.config import RunConfig, checked, composed

Photo = tuple[Size, Instances, Instances]  # the true windows, then the found ones


def ours(photos: list[Photo]) -> tuple[float, list[float]]:
    start = time.perf_counter()
    objects = [Objects(size, a.annotations(size), b.annotations(size)) for size, a, b in photos]
    scores = [average_precision(objects, ["window"], k)[f"ap_{k}_100"] for k in IOU_TYPES]
    return time.perf_counter() - start, scores


def theirs(photos: list[Photo]) -> tuple[float, list[float]]:
    taken, sides, scores = 0.0, [COCO(), COCO()], []
    for coco in sides:
        coco.dataset = {"images": [], "annotations": [], "categories": [{"id": 1}]}
    for number, (size, *both) in enumerate(photos):
        for coco, windows in zip(sides, both, strict=True):
            rows: list[dict[str, Any]] = coco.dataset["annotations"]
            coco.dataset["images"].append({"id": number} | size._asdict())
            for index, item in enumerate(windows.annotations(size)):
                mask = windows[[index]].union(size).view(np.uint8)
                start = time.perf_counter()
                item["segmentation"] = coco_mask.encode(np.asfortranarray(mask))
                taken += time.perf_counter() - start
                ids = {"id": len(rows) + 1, "image_id": number, "category_id": 1, "iscrowd": 0}
                rows.append(item | ids)
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        for coco in sides:
            coco.createIndex()
        for iou_type in IOU_TYPES.values():
            evaluation = COCOeval(*sides, iou_type)
            evaluation.evaluate()
            evaluation.accumulate()
            evaluation.summarize()
            scores.append(float(evaluation.stats[0]))
    return taken + time.perf_counter() - start, scores


def main() -> None:
    model, photos = load_weights("shipped"), []
    for record in load_parts(checked(RunConfig, composed("data=merged")).data, "paper")["test"]:
        sample = record.load()
        found = model.objects(model.predict(sample.image, min_score=0.05))
        photos.append((sample.size, sample.instances, found.named("window")))
    (fast, our_scores), (slow, their_scores) = ours(photos), theirs(photos)
    print(
        f"{len(photos)} photos: {fast:.1f} s against {slow:.1f} s, {slow / fast:.1f} times as fast"
    )
    print(f"the APs differ by {np.abs(np.subtract(our_scores, their_scores)).max():.1e} at most")


if __name__ == "__main__":
    main()
