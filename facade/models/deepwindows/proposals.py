"""The region proposal network.

B photos, A anchors of one photo, N true objects in it.
"""

import torch
import torch.nn.functional as F
from torch import Tensor
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.image_list import ImageList
from torchvision.models.detection.rpn import RegionProposalNetwork, concat_box_prediction_layers

from facade.batches import Batch
from facade.models.arrays import paired_iou
from facade.models.deepwindows.attention import AttentionRPNHead
from facade.structures import VOID

SIZES, RATIOS = (16, 32, 64, 128), (0.5, 1.0, 2.0)
IGNORED = -2  # as torchvision's matcher marks boxes that are neither object nor background


class ExactAnchors(AnchorGenerator):
    """torchvision rounds anchors to whole pixels, which bends the ratios of small ones."""

    def generate_anchors(
        self, scales: list[int], ratios: list[float], *_: object, **__: object
    ) -> Tensor:
        stretch = torch.tensor(ratios).sqrt()
        half = torch.stack([1 / stretch, stretch], 1) * scales[0] / 2
        return torch.cat([-half, half], 1)


def on_void(boxes: Tensor, class_map: Tensor) -> Tensor:
    """Whether each box's centre lies on an unlabelled pixel of an (H, W) map."""
    x, y = ((boxes[:, :2] + boxes[:, 2:]) / 2).long().unbind(1)
    return class_map[y.clamp(0, class_map.shape[0] - 1), x.clamp(0, class_map.shape[1] - 1)] == VOID


class Proposer(RegionProposalNetwork):
    def __init__(
        self, head: AttentionRPNHead, candidates: dict[str, int], kept: dict[str, int]
    ) -> None:
        super().__init__(
            ExactAnchors([(size,) for size in SIZES], [RATIOS] * len(SIZES)),
            head,
            fg_iou_thresh=0.7,
            bg_iou_thresh=0.3,
            batch_size_per_image=256,
            positive_fraction=0.5,
            pre_nms_top_n=candidates,
            post_nms_top_n=kept,
            nms_thresh=0.5,
        )

    def forward(
        self, images: ImageList, features: dict[str, Tensor], batch: Batch | None = None
    ) -> tuple[list[Tensor], dict[str, Tensor]]:
        """Each photo's proposals and, given a batch, the losses."""
        logits, deltas = self.head(list(features.values()))
        per_level = [level[0].numel() for level in logits]
        logits, deltas = (x.float() for x in concat_box_prediction_layers(logits, deltas))
        anchors = self.anchor_generator(
            images, [level[:, :0].float() for level in features.values()]
        )
        boxes = self.box_coder.decode(deltas.detach(), anchors).view(len(anchors), -1, 4)
        proposals, _ = self.filter_proposals(boxes, logits, images.image_sizes, per_level)
        return proposals, self._losses(logits[:, 0], deltas, anchors, batch) if batch else {}

    def _losses(
        self, logits: Tensor, deltas: Tensor, anchors: list[Tensor], batch: Batch
    ) -> dict[str, Tensor]:
        matches = [self._match(boxes, batch, photo) for photo, boxes in enumerate(anchors)]
        # The sampler reads 1 as object, 0 as background and -1 as neither.
        chosen = self.fg_bg_sampler([match.clamp(max=0) + 1 for match in matches])
        positive, negative = ([mask.bool() for mask in masks] for masks in chosen)
        truth = [boxes[m[p]] for boxes, m, p in zip(batch.boxes, matches, positive, strict=True)]
        is_object = torch.cat(positive)
        sampled = is_object | torch.cat(negative)
        targets = self.box_coder.encode_single(torch.cat(truth), torch.cat(anchors)[is_object])
        count = self.fg_bg_sampler.batch_size_per_image * len(anchors)
        objectness = F.binary_cross_entropy_with_logits(
            logits[sampled], is_object[sampled].float(), reduction="sum"
        )
        box = F.l1_loss(deltas[is_object], targets, reduction="sum")
        return {"objectness": objectness / count, "proposal_box": box / count}

    def _match(self, anchors: Tensor, batch: Batch, photo: int) -> Tensor:
        """(A,) the index of each anchor's object, -1 for background, or IGNORED."""
        unsure = on_void(anchors, batch.class_maps[photo])
        by_side = anchors.T.contiguous().T  # each side in a row of its own is quicker to read
        overlaps = paired_iou(batch.boxes[photo][:, None], by_side)
        match = self.proposal_matcher(overlaps) if len(overlaps) else unsure.long().fill_(-1)
        if not batch.known_classes[photo].all():  # away from the labels lie unlabelled objects
            unsure |= overlaps.sum(0) == 0
        return match.masked_fill(unsure & (match < 0), IGNORED)
