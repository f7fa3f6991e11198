"""DeepWindows (Sun et al. 2022): Mask R-CNN with an attention RPN and relation modules."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch.nn.functional as F
from torch import Tensor
from torchvision.models.detection import MaskRCNN
from torchvision.models.detection.generalized_rcnn import GeneralizedRCNN
from torchvision.models.detection.image_list import ImageList

from facade.batches import Batch
from facade.images import scaled
from facade.models.attention import AttentionRPNHead
from facade.models.network import Network, normalised
from facade.models.proposals import RATIOS, Proposer
from facade.models.pyramid import Pyramid
from facade.models.relation import RelationBoxHead
from facade.models.roi_heads import BOX_SIDE, RelationRoIHeads
from facade.models.winograd import use_winograd
from facade.structures import Array, Instances, Mask, Prediction, Size


class DeepWindows(Network, MaskRCNN):
    """With no attention and no relations, this is the paper's baseline."""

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
    ) -> None:
        """The arguments are explained in conf/recipe/mask_rcnn/paper.yaml."""
        pyramid = Pyramid(backbone, pretrained, pyramid_width, frozen, rival)
        rpn_head = AttentionRPNHead(pyramid_width, len(RATIOS), attention, attention_channels)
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
        self.classes, self.regions = tuple(classes), ()
        use_winograd(self)

    def output_layers(self) -> dict[str, Sequence[str]]:
        with_background = ("", *self.classes)
        return {
            "roi_heads.box_predictor.cls_score": with_background,
            "roi_heads.box_predictor.bbox_pred": with_background,
            "roi_heads.mask_predictor.mask_fcn_logits": self.classes,
        }

    def forward(
        self, images: Tensor, batch: Batch | None = None
    ) -> tuple[dict[str, Tensor], list[Tensor], dict[str, Tensor]]:
        """The first stage, on (B, 3, H, W) values to 255: features, proposals and any losses."""
        height, width = images.shape[2:]
        padded = F.pad(normalised(images), (0, -width % 32, 0, -height % 32))
        sizes = batch.sizes if batch else [(height, width)] * len(images)
        features = self.backbone(padded)
        return features, *self.rpn(ImageList(padded, sizes), features, batch)

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        features, proposals, losses = self(batch.images, batch)
        return losses | self.roi_heads.losses(features, proposals, batch)

    def predict(self, photo: Array, scale: float, min_score: float = 0) -> Prediction:
        size = Size(*photo.shape[:2])
        view = scaled(size, scale)
        features, (proposals,), _ = self(self.as_input(photo, view))
        boxes, scores, labels, logits = self.roi_heads.detect(features, proposals, view, min_score)
        placed = boxes.cpu().numpy() * np.tile(np.divide(size, view)[::-1], 2).astype(np.float32)
        chances = logits.sigmoid().cpu().numpy()
        masks = [_pasted(mask, box, size) for mask, box in zip(chances, placed, strict=True)]
        names = np.array(self.classes)[labels.cpu().numpy()]
        return Prediction(Instances(placed, names, scores.cpu().numpy(), masks).visible())


def _pasted(chances: Array, box: Array, photo: Size) -> Mask:
    """A 28 x 28 mask, stretched over its box at sub-pixel precision."""
    left, top = np.floor(box[:2]).astype(int).tolist()
    right, bottom = np.minimum(np.ceil(box[2:]), photo[::-1]).astype(int).tolist()
    if right <= left or bottom <= top:
        return Mask.from_box((0, 0, 0, 0), photo)
    step = (box[2:] - box[:2]) / len(chances)
    shift = box[:2] + step / 2 - (left + 0.5, top + 0.5)
    local = cv2.warpAffine(
        chances, np.column_stack([np.diag(step), shift]), (right - left, bottom - top)
    )
    return Mask.tight(left, top, local >= 0.5)
