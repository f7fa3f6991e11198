"""DeepWindows (Sun et al. 2022): Mask R-CNN with an attention RPN and relation modules."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Self

import cv2
import numpy as np
import torch.nn.functional as F
from torch import Tensor
from torchvision.models.detection import MaskRCNN
from torchvision.models.detection.generalized_rcnn import GeneralizedRCNN
from torchvision.models.detection.image_list import ImageList

from facade.batches import Batch
from facade.images import scaled
from facade.models.deepwindows.attention import AttentionRPNHead
from facade.models.deepwindows.proposals import RATIOS, Proposer
from facade.models.deepwindows.pyramid import Pyramid
from facade.models.deepwindows.relation import RelationBoxHead
from facade.models.deepwindows.roi_heads import BOX_SIDE, RelationRoIHeads
from facade.models.deepwindows.winograd import use_winograd
from facade.models.network import Network, normalised
from facade.models.steps import View
from facade.structures import Array, Instances, Mask, Prediction, Size, box_scaling


class FirstStage(NamedTuple):
    images: Tensor  # normalised and padded
    features: dict[str, Tensor]  # P2 to P5


class DeepWindows(Network, MaskRCNN):
    """With no attention and no relations, this is the paper's baseline."""

    maps_regions = False
    backbone: Pyramid
    rpn: Proposer
    roi_heads: RelationRoIHeads

    def __init__(
        self,
        classes: Sequence[str],
        regions: Sequence[str],
        pretrained: bool,
        *,
        backbone: str,
        frozen: bool,
        pyramid_width: int,
        attention: str | None,
        attention_channels: str,
        candidates: dict[str, int],
        proposals: dict[str, int],
        sampled_rois: int | None,
        box_width: int,
        relations: int,
        r1: int,
        r2: int,
        mask_widths: Sequence[int],
        trained_masks: int | None,
        rival: str | None = None,
        relation_reach: float | None = None,
        attention_bias: bool | None = None,
    ) -> None:
        """The arguments are explained in conf/recipe/mask_rcnn/paper.yaml."""
        pyramid = Pyramid(backbone, pretrained, pyramid_width, frozen, rival)
        rpn_head = AttentionRPNHead(
            pyramid_width, len(RATIOS), attention, attention_channels, bool(attention_bias)
        )
        box_head = RelationBoxHead(
            pyramid_width * BOX_SIDE**2, box_width, relations, (r1, r2), relation_reach
        )
        heads = RelationRoIHeads(
            len(classes),
            box_head,
            pyramid_width,
            box_width,
            mask_widths,
            sampled_rois,
            trained_masks,
        )
        # MaskRCNN's own constructor would only build parts that these replace.
        GeneralizedRCNN.__init__(
            self, pyramid, Proposer(rpn_head, candidates, proposals), heads, None
        )
        self.classes = tuple(classes)
        self.learns_box_head_alone = False
        use_winograd(self)

    def output_layers(self) -> dict[str, Sequence[str]]:
        with_background = ("", *self.classes)
        return {
            "roi_heads.box_predictor.cls_score": with_background,
            "roi_heads.box_predictor.bbox_pred": with_background,
            "roi_heads.mask_predictor.mask_fcn_logits": self.classes,
        }

    def learn_only(self, parts: Collection[str]) -> None:
        """With `box_head`, features and proposals stay as they are, so whole photos are cheap."""
        if set(parts) != {"box_head"}:
            super().learn_only(parts)
            return
        self.learns_box_head_alone = True
        self.requires_grad_(False)
        self.roi_heads.box_head.requires_grad_()
        self.roi_heads.box_predictor.requires_grad_()
        self.train()

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        if self.learns_box_head_alone:  # it learns on the proposals that it is tested on
            self.backbone.eval()
            self.rpn.eval()
        return self

    def forward(self, images: Tensor) -> FirstStage:
        """`images` is (B, 3, H, W) from 0 to 255. The second stage depends on what this gives."""
        height, width = images.shape[2:]
        padded = F.pad(normalised(images), (0, -width % 32, 0, -height % 32))
        return FirstStage(padded, self.backbone(padded))

    def losses(self, outputs: FirstStage, batch: Batch) -> dict[str, Tensor]:
        images = ImageList(outputs.images, batch.sizes)
        learns_all = not self.learns_box_head_alone
        proposals, losses = self.rpn(images, outputs.features, batch if learns_all else None)
        return losses | self.roi_heads.losses(outputs.features, proposals, batch, learns_all)

    def decode(self, outputs: FirstStage, view: View) -> Prediction:
        size, seen = view.photo_size, scaled(view.photo_size, view.scale)
        (proposals,), _ = self.rpn(ImageList(outputs.images, [seen]), outputs.features)
        found = self.roi_heads.detect(outputs.features, proposals, seen, view.min_score)
        boxes, scores, labels, logits = (x.cpu() for x in found)
        placed = boxes.numpy() * box_scaling(seen, size)
        probabilities = logits.sigmoid().numpy()
        masks = [_pasted(mask, box, size) for mask, box in zip(probabilities, placed, strict=True)]
        names = np.array(self.classes)[labels.numpy()]
        return Prediction(Instances(placed, names, scores.numpy(), masks).visible())


def _pasted(probabilities: Array, box: Array, photo: Size) -> Mask:
    """A 28 x 28 mask, stretched over its box at sub-pixel precision."""
    left, top = np.floor(box[:2]).astype(int).tolist()
    right, bottom = np.minimum(np.ceil(box[2:]), photo[::-1]).astype(int).tolist()
    if right <= left or bottom <= top:
        return Mask.empty()
    step = (box[2:] - box[:2]) / len(probabilities)
    shift = box[:2] + step / 2 - (left + 0.5, top + 0.5)
    local = cv2.warpAffine(
        probabilities, np.column_stack([np.diag(step), shift]), (right - left, bottom - top)
    )
    return Mask.tight(left, top, local >= 0.5)
