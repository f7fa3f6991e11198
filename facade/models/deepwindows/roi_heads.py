"""The box and mask heads of Mask R-CNN, with relations among a photo's boxes.

N boxes, C object classes. In the box head's outputs, class 0 is the background.
"""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torchvision.models.detection.faster_rcnn import FastRCNNPredictor
from torchvision.models.detection.mask_rcnn import MaskRCNNHeads, MaskRCNNPredictor
from torchvision.models.detection.roi_heads import RoIHeads
from torchvision.ops import box_iou

from facade.batches import Batch
from facade.models.deepwindows.pooling import AlignedPooler
from facade.models.deepwindows.proposals import on_void
from facade.models.deepwindows.relation import RelationBoxHead
from facade.models.steps import MIN_SCORE

BOX_SIDE, MASK_SIDE = 7, 28
UNLABELLED = -1


class RelationRoIHeads(RoIHeads):
    def __init__(
        self,
        classes: int,
        box_head: RelationBoxHead,
        channels: int,
        box_width: int,
        mask_widths: Sequence[int],
        sampled_rois: int | None,
        trained_masks: int | None,
    ) -> None:
        super().__init__(
            AlignedPooler(BOX_SIDE),
            box_head,
            FastRCNNPredictor(box_width, classes + 1),
            fg_iou_thresh=0.5,
            bg_iou_thresh=0.5,
            batch_size_per_image=sampled_rois,
            positive_fraction=0.25,
            bbox_reg_weights=None,
            score_thresh=MIN_SCORE,
            nms_thresh=0.1,
            detections_per_img=None,
            mask_roi_pool=AlignedPooler(MASK_SIDE // 2),
            mask_head=MaskRCNNHeads(channels, mask_widths, dilation=1),
            mask_predictor=MaskRCNNPredictor(mask_widths[-1], mask_widths[-1], classes),
        )
        self.sampled_rois, self.trained_masks = sampled_rois, trained_masks
        for layer, std in (
            (self.box_predictor.cls_score, 0.01),
            (self.box_predictor.bbox_pred, 0.001),
            (self.mask_predictor.mask_fcn_logits, 0.001),
        ):
            nn.init.normal_(layer.weight, std=std)
            nn.init.zeros_(layer.bias)

    def classify(
        self, features: dict[str, Tensor], boxes: list[Tensor], keys: list[int]
    ) -> tuple[Tensor, Tensor]:
        """(N, C + 1) logits and (N, 4 (C + 1)) box deltas."""
        logits, deltas = self.box_predictor(
            self.box_head(self.box_roi_pool(features, boxes), boxes, keys)
        )
        return logits.float(), deltas.float()

    def segment(self, features: dict[str, Tensor], boxes: list[Tensor], labels: Tensor) -> Tensor:
        """(N, 28, 28) mask logits for the boxes' classes, counted from 0."""
        logits = self.mask_predictor(self.mask_head(self.mask_roi_pool(features, boxes)))
        return logits[torch.arange(len(labels), device=labels.device), labels].float()

    def detect(
        self,
        features: dict[str, Tensor],
        proposals: Tensor,
        size: tuple[int, int],
        min_score: float,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """One photo's boxes, scores, classes from 0, and mask logits."""
        logits, deltas = self.classify(features, [proposals], [len(proposals)])
        (boxes,), (scores,), (labels,) = self.postprocess_detections(
            logits, deltas, [proposals], [size]
        )
        boxes, scores, labels = (x[scores >= min_score] for x in (boxes, scores, labels - 1))
        return boxes, scores, labels, self.segment(features, [boxes], labels)

    def losses(
        self, features: dict[str, Tensor], proposals: list[Tensor], batch: Batch, with_masks: bool
    ) -> dict[str, Tensor]:
        chosen = [
            self._training_boxes(boxes, batch, photo) for photo, boxes in enumerate(proposals)
        ]
        boxes, keys, labels, matches = (list(field) for field in zip(*chosen, strict=True))
        logits, deltas = self.classify(features, boxes, keys)

        photos = torch.cat([torch.full_like(own, photo) for photo, own in enumerate(labels)])
        label, match, box = torch.cat(labels), torch.cat(matches), torch.cat(boxes)
        known = F.pad(batch.known_classes, (1, 0), value=True)[photos]
        labelled_boxes = (label != UNLABELLED).sum().clamp(min=1)
        class_loss = F.cross_entropy(
            logits.masked_fill(~known, -1e4), label, ignore_index=UNLABELLED, reduction="sum"
        )

        positive = torch.nonzero(label > 0)[:, 0]
        truth = [b[m[own > 0]] for b, m, own in zip(batch.boxes, matches, labels, strict=True)]
        targets = self.box_coder.encode_single(torch.cat(truth), box[positive])
        box_loss = F.l1_loss(
            deltas.unflatten(1, (-1, 4))[positive, label[positive]], targets, reduction="sum"
        )
        losses = {"class": class_loss / labelled_boxes, "box": box_loss / labelled_boxes}
        if not with_masks:
            return losses

        outlined = positive[batch.has_outlines[photos[positive]]]
        some = outlined[torch.randperm(len(outlined))[: self.trained_masks].sort().values]
        by_photo = [box[some[photos[some] == photo]] for photo in range(len(boxes))]
        masks = self.segment(features, by_photo, label[some] - 1)
        wanted = mask_targets(
            batch.object_ids, photos[some], label[some] - 1, match[some], box[some]
        )
        mask_loss = F.binary_cross_entropy_with_logits(masks, wanted, reduction="sum")
        return losses | {"mask": mask_loss / max(masks.numel(), 1)}

    def _training_boxes(
        self, proposals: Tensor, batch: Batch, photo: int
    ) -> tuple[Tensor, int, Tensor, Tensor]:
        """Boxes, how many of them are keys, their labels, and the objects that they match.

        The true boxes come last and are never keys: as keys they would give the answer away.
        """
        truth = batch.boxes[photo]
        boxes = torch.cat([proposals, truth])
        overlap, match = F.pad(box_iou(boxes, truth), (0, 1)).max(1)  # the pad serves a bare wall
        background = torch.where(on_void(boxes, batch.class_maps[photo]), UNLABELLED, 0)
        labels = torch.where(
            overlap >= 0.5, F.pad(batch.labels[photo], (0, 1))[match] + 1, background
        )
        if self.sampled_rois is None:
            return boxes, len(proposals), labels, match
        (positive,), (negative,) = self.fg_bg_sampler([labels])
        keep = (positive | negative).bool()
        return boxes[keep], int(keep[: len(proposals)].sum()), labels[keep], match[keep]


def mask_targets(
    object_ids: Tensor, photos: Tensor, labels: Tensor, objects: Tensor, boxes: Tensor
) -> Tensor:
    """(N, 28, 28) cuts of the (B, C, H, W) maps of object ids: where each box's own object lies."""
    steps = (torch.arange(2 * MASK_SIDE, device=boxes.device) + 0.5) / (2 * MASK_SIDE)
    points = torch.lerp(boxes[:, :2, None], boxes[:, 2:, None], steps).long()
    x = points[:, 0, None, :].clamp(0, object_ids.shape[3] - 1)
    y = points[:, 1, :, None].clamp(0, object_ids.shape[2] - 1)
    inside = (
        object_ids[photos[:, None, None], labels[:, None, None], y, x] == objects[:, None, None]
    )
    return (F.avg_pool2d(inside[:, None].float(), 2)[:, 0] >= 0.5).float()
