"""Our own model: objects and a class map from one pass, with no proposals.

B photos, C object classes, R region classes, H x W pixels, h x w cells of 4 pixels, P cells
inside objects.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torchvision.ops import Conv2dNormActivation, generalized_box_iou_loss

from facade.batches import Batch
from facade.models.backbone import create_backbone
from facade.models.dense_decoding import CELL, cell_boxes, find_objects, paired_iou
from facade.models.network import Network, likeliest_regions, normalised, region_loss
from facade.structures import VOID, Array, Prediction, Size

MIDDLE = 0.6  # the share of a box's width and height whose cells are taught to score it


class Maps(NamedTuple):
    scores: Tensor  # (B, C, h, w) logits of the overlap of a cell's box with the true one
    sides: Tensor  # (B, 4 C, h, w) log distances to the left, top, right and bottom
    masks: Tensor  # (B, C, 2 h, 2 w) logits
    regions: Tensor  # (B, R, 2 h, 2 w) logits


class Dense(Network):
    side_multiple = 32

    def __init__(
        self,
        classes: Sequence[str],
        regions: Sequence[str],
        pretrained: bool,
        backbone: str,
        widths: Sequence[int],
        balance: float = 0,
    ) -> None:
        """The arguments are explained in conf/recipe/dense/small.yaml."""
        super().__init__()
        self.balance = balance
        self.classes, self.regions = tuple(classes), tuple(regions)
        self.backbone = create_backbone(backbone, pretrained)
        self.laterals = nn.ModuleList(
            Conv2dNormActivation(channels, width, 1, activation_layer=None)
            for channels, width in zip(self.backbone.feature_info.channels(), widths, strict=True)
        )
        self.blends = nn.ModuleList(
            Conv2dNormActivation(width, finer)
            for width, finer in zip(widths, [widths[0], *widths], strict=False)
        )
        self.head = Conv2dNormActivation(widths[0], widths[0])
        self.scores = nn.Conv2d(widths[0], len(classes), 1)
        self.sides = nn.Conv2d(widths[0], 4 * len(classes), 1)
        self.masks = nn.Conv2d(widths[0], 4 * len(classes), 1)
        self.region_logits = nn.Conv2d(widths[0], 4 * len(regions), 1)
        for layer, bias in ((self.scores, -4), (self.sides, 3), (self.masks, -2)):
            nn.init.normal_(layer.weight, std=0.01)
            nn.init.constant_(layer.get_parameter("bias"), bias)

    def output_layers(self) -> dict[str, Sequence[str]]:
        return dict.fromkeys(("scores", "sides", "masks"), self.classes) | {
            "region_logits": self.regions
        }

    def forward(self, images: Tensor) -> Maps:
        """`images` is (B, 3, H, W) from 0 to 255, with sides that are multiples of 32."""
        features = self.backbone(normalised(images))
        x = self.blends[3](self.laterals[3](features[3]))
        for level in (2, 1, 0):
            x = F.interpolate(x, scale_factor=2.0)
            x = self.blends[level](x + self.laterals[level](features[level]))
        x = self.head(x)
        with torch.autocast(x.device.type, enabled=False):  # 16 bits would round the boxes
            x = x.float()
            masks, regions = (F.pixel_shuffle(f(x), 2) for f in (self.masks, self.region_logits))
            return Maps(self.scores(x), self.sides(x), masks, regions)

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        maps = self(batch.images)
        covered = batch.owners >= 0
        taught = (batch.class_maps != VOID)[:, None] & batch.known_classes[..., None, None]
        taught = taught | covered
        weight = taught[..., ::2, ::2].float()
        coverage = F.avg_pool2d(covered.float(), 2)
        mask = F.binary_cross_entropy_with_logits(maps.masks, coverage, weight, reduction="sum")
        class_maps = batch.class_maps[:, ::2, ::2]
        region = region_loss(maps.regions, class_maps, batch.region_labels, self.balance)
        return _cell_losses(maps, batch, taught) | {
            "mask": 3 * mask / weight.amax(1).sum().clamp(min=1),
            "region": 0.5 * region,
        }

    def predict(self, photo: Array, scale: float, min_score: float = 0) -> Prediction:
        size = Size(*photo.shape[:2])
        step = self.side_multiple
        view = Size(*(step * max(round(side * scale / step), 1) for side in size))
        scores, sides, masks, regions = (x[0].cpu() for x in self(self.as_input(photo, view)))
        return Prediction(
            find_objects(scores, sides, masks, self.classes, size, min_score),
            likeliest_regions(regions.contiguous().numpy(), self.regions, size),
        )


def _cell_losses(maps: Maps, batch: Batch, taught: Tensor) -> dict[str, Tensor]:
    """Every cell of an object learns its box; those in the middle learn how good that box is."""
    centres = (..., slice(CELL // 2, None, CELL), slice(CELL // 2, None, CELL))
    owners = batch.owners[centres]
    cells = photo, label, row, column = torch.nonzero(owners >= 0, as_tuple=True)
    first_object = torch.tensor([0, *map(len, batch.boxes)], device=owners.device).cumsum(0)
    truth = torch.cat(batch.boxes)[first_object[photo] + owners[cells]]  # (P, 4)
    boxes = cell_boxes(maps.sides.unflatten(1, (-1, 4))[photo, label, :, row, column], row, column)

    extent = truth[:, 2:] - truth[:, :2]
    offset = (torch.stack([column, row], 1) + 0.5) * CELL - (truth[:, :2] + truth[:, 2:]) / 2
    middle = (offset.abs() <= (extent * MIDDLE / 2).clamp(min=CELL / 2)).all(1)
    # Large objects have more cells, but count no more in the scores.
    balance = (32 / extent.prod(1).sqrt()).clamp(max=3)
    box_weight = balance * torch.where(middle, 1.0, 0.3)
    box = (generalized_box_iou_loss(boxes, truth) * box_weight).sum()

    target = torch.zeros_like(maps.scores)
    target[cells] = paired_iou(boxes.detach(), truth) * middle
    weight = taught[centres].float()
    weight[cells] = balance
    focus = (maps.scores.sigmoid() - target).square()
    errors = F.binary_cross_entropy_with_logits(maps.scores, target, weight, reduction="none")
    return {
        "score": (focus * errors).sum() / (balance * middle).sum().clamp(min=50),
        "box": 2 * box / box_weight.sum().clamp(min=50),
    }
