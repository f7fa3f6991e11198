"""The dense network: a narrow pyramid for objects and regions and, if asked for, a wall finder.

B photos, C object classes, R region classes, H x W pixels, h x w cells of 4 pixels. It gives:

    scores   (B, C, h, w)      logits of the overlap of a cell's box with the true one
    sides    (B, 4 C, h, w)    log distances to the left, top, right and bottom
    masks    (B, C, 2 h, 2 w)  logits
    regions  (B, R, 2 h, 2 w)  logits
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torchvision.ops import Conv2dNormActivation

from facade.batches import Batch
from facade.errors import FacadeError
from facade.models.backbone import create_backbone
from facade.models.dense.context import Context, under
from facade.models.dense.losses import object_losses
from facade.models.dense.steps import SIDE_MULTIPLE, DenseSteps
from facade.models.network import FeatureStore, Network, normalised
from facade.models.walls.encoder import OverviewEncoder
from facade.models.walls.head import WallHead
from facade.models.walls.losses import wall_losses

WIDTHS = (32, 64, 96, 96)
WIDENED = ("laterals", "blends", "refiners", "head")
CONTEXT_LEVELS = (1, 2)  # strides 8 and 16


class Residual(nn.Sequential):
    """It starts by changing nothing, so that it can be added to a trained network."""

    def __init__(self, width: int) -> None:
        last = Conv2dNormActivation(width, width, activation_layer=None)
        nn.init.zeros_(last.get_parameter("1.weight"))
        super().__init__(Conv2dNormActivation(width, width, dilation=2), last)

    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


class Dense(DenseSteps, Network):
    side_multiple = SIDE_MULTIPLE
    inherited_options = ("widths", "depth", "overview")

    def __init__(
        self,
        classes: Sequence[str],
        regions: Sequence[str],
        pretrained: bool,
        backbone: str,
        widths: Sequence[int] | None = None,
        balance: float = 0,
        overview: Mapping[str, Any] | None = None,
        depth: int | None = None,
    ) -> None:
        """The arguments are explained in conf/recipe/dense/small.yaml and conf/overview."""
        super().__init__()
        widths = widths or WIDTHS
        self.balance = balance
        self.classes, self.regions = tuple(classes), tuple(regions)
        self.learning: Collection[str] = ("objects", "walls")
        self.backbone = create_backbone(backbone, pretrained)
        self.laterals = nn.ModuleList(
            Conv2dNormActivation(channels, width, 1, activation_layer=None)
            for channels, width in zip(self.backbone.feature_info.channels(), widths, strict=True)
        )
        self.blends = nn.ModuleList(
            Conv2dNormActivation(width, finer)
            for width, finer in zip(widths, [widths[0], *widths], strict=False)
        )
        self.refiners = nn.ModuleList(
            nn.Sequential(*(Residual(width) for _ in range(depth or 0))) for width in widths[:2]
        )
        self.head = Conv2dNormActivation(widths[0], widths[0])
        self.scores = nn.Conv2d(widths[0], len(classes), 1)
        self.sides = nn.Conv2d(widths[0], 4 * len(classes), 1)
        self.masks = nn.Conv2d(widths[0], 4 * len(classes), 1)
        self.region_logits = nn.Conv2d(widths[0], 4 * len(regions), 1)
        for layer, bias in ((self.scores, -4), (self.sides, 3), (self.masks, -2)):
            nn.init.normal_(layer.weight, std=0.01)
            nn.init.constant_(layer.get_parameter("bias"), bias)

        self.encoder: OverviewEncoder | None = None
        self.walls: WallHead | None = None
        if overview:
            side, blocks, from_hub = overview["side"], overview["blocks"], overview["from_hub"]
            self.overview_side = side
            self.encoder = OverviewEncoder(side, blocks, from_hub, pretrained)
            self.context = Context(self.encoder.channels, [widths[n] for n in CONTEXT_LEVELS])
            if overview["wall_width"]:
                self.walls = WallHead(self.encoder.channels, overview["wall_width"])

    def forward(
        self, images: Tensor, overviews: Tensor | None = None, placements: Tensor | None = None
    ) -> dict[str, Tensor]:
        """`images` is (B, 3, H, W) from 0 to 255: whole photos, or crops at their `placements`."""
        outputs: dict[str, Tensor] = {}
        context = {}
        if self.encoder and overviews is not None:
            features = self.encoder(overviews)
            if self.walls and self._needs("walls"):
                outputs |= self.walls(features)
            if self._needs("objects"):
                context = dict(zip(CONTEXT_LEVELS, self.context(features), strict=True))
        if self._needs("objects"):
            outputs |= self._object_maps(images, context, placements)
        return outputs

    def _needs(self, part: str) -> bool:
        return not self.training or part in self.learning

    def _object_maps(
        self, images: Tensor, context: Mapping[int, Tensor], placements: Tensor | None
    ) -> dict[str, Tensor]:
        features = self.backbone(normalised(images))
        x = self.blends[3](self.laterals[3](features[3]))
        for level in (2, 1, 0):
            x = F.interpolate(x, scale_factor=2.0) + self.laterals[level](features[level])
            if level in context:
                x = x + under(context[level], x.shape[2:], placements)
            x = self.blends[level](x)
            if level:
                x = self.refiners[level - 1](x)
        x = self.head(x)
        with torch.autocast(x.device.type, enabled=False):  # 16 bits would round the boxes
            x = x.float()
            return {
                "scores": self.scores(x),
                "sides": self.sides(x),
                "masks": F.pixel_shuffle(self.masks(x), 2),
                "regions": F.pixel_shuffle(self.region_logits(x), 2),
            }

    def batch_losses(self, batch: Batch) -> dict[str, Tensor]:
        if not batch.overviews:
            return super().batch_losses(batch)
        outputs = self(batch.images, batch.overviews.images, batch.overviews.placements)
        return self.losses(outputs, batch)

    def losses(self, outputs: dict[str, Tensor], batch: Batch) -> dict[str, Tensor]:
        losses = object_losses(outputs, batch, self.balance) if "objects" in self.learning else {}
        if batch.overviews and self.walls and "walls" in self.learning:
            losses |= wall_losses(outputs, batch.overviews)
        return losses

    def output_layers(self) -> dict[str, Sequence[str]]:
        by_class = dict.fromkeys(("scores", "sides", "masks"), self.classes)
        return by_class | {"region_logits": self.regions}

    def adapted(self, name: str, trained: Tensor) -> Tensor:
        """The pyramid may be wider than it was. Its new channels start by feeding nothing."""
        layer = name.partition(".")[0]
        if layer not in (*WIDENED, *self.output_layers()) or not trained.ndim:
            return trained
        own = self.state_dict()[name]
        if trained.ndim > 1 and (added := own.shape[1] - trained.shape[1]) > 0:
            trained = F.pad(trained, (0, 0, 0, 0, 0, added))
        if layer in self.output_layers() or trained.shape[1:] != own.shape[1:]:
            return trained
        return torch.cat([trained, own[len(trained) :]])

    def rate_group(self, parameter_name: str) -> str:
        groups = {"backbone": "backbone", "encoder": "backbone", "walls": "walls"}
        return groups.get(parameter_name.partition(".")[0], "other")

    def learn_only(self, parts: Collection[str]) -> None:
        if "encoder" in parts and (not self.encoder or self.encoder.from_hub):
            raise FacadeError("only an overview with from_hub=false has an encoder that can learn")
        taught = {"objects", "walls"} if self.walls else {"objects"}
        if not set() < set(parts) - {"encoder"} <= taught:
            choices = " or ".join(sorted(taught))
            raise FacadeError(f"for this model, `learn` lists {choices}, and maybe encoder")
        self.learning = parts
        self.requires_grad_("objects" in parts)
        for name, part in (("walls", self.walls), ("encoder", self.encoder)):
            if part:
                part.requires_grad_(name in parts)

    def keep_features_in(self, store: FeatureStore) -> None:
        if self.encoder:
            self.encoder.store = store
