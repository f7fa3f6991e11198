"""Mask R-CNN's feature pyramid, and pooling from it."""

import torch
from timm.layers import freeze_batch_norm_2d
from torch import Tensor, nn
from torchvision.ops import FeaturePyramidNetwork, MultiScaleRoIAlign, roi_align

from facade.models.backbone import STRIDES, create_backbone
from facade.models.rivals import insert_rivals

LEVELS = [f"p{level}" for level in (2, 3, 4, 5)]


class Pyramid(nn.Module):
    """P2 to P5. The paper has no P6."""

    def __init__(
        self, backbone: str, pretrained: bool, width: int, frozen: bool, rival: str | None
    ) -> None:
        """`frozen` fixes the batch norms, and a ResNet's stem and first stage."""
        super().__init__()
        self.out_channels = width
        self.body = create_backbone(backbone, pretrained)
        self.fpn = FeaturePyramidNetwork(self.body.feature_info.channels(), width)
        if frozen:
            freeze_batch_norm_2d(self.body)
            for name, parameter in self.body.named_parameters():
                parameter.requires_grad_(not name.startswith(("conv1.", "layer1.")))
        self.rivals = insert_rivals(self.body, rival)  # last, as freezing replaces layers

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        return self.fpn(dict(zip(LEVELS, self.body(images), strict=True)))


class AlignedPooler(MultiScaleRoIAlign):
    """RoIAlign that is pixel-aligned and samples adaptively; torchvision's pooler is neither."""

    def __init__(self, side: int) -> None:
        super().__init__(LEVELS, side, sampling_ratio=0)

    def forward(self, features: dict[str, Tensor], boxes: list[Tensor]) -> Tensor:
        """(N, D, side, side) for the N boxes of all photos in turn."""
        rois = torch.cat(
            [nn.functional.pad(b, (1, 0), value=photo) for photo, b in enumerate(boxes)]
        )
        extent = (rois[:, 3:] - rois[:, 1:3]).prod(1).sqrt()
        levels = (2 + torch.log2(extent / 224 + 1e-8)).floor().clamp(0, 3)
        maps = list(features.values())
        pooled = maps[0].new_empty(len(rois), maps[0].shape[1], *self.output_size)
        for level, (feature, stride) in enumerate(zip(maps, STRIDES, strict=True)):
            chosen = torch.nonzero(levels == level)[:, 0]
            patches = roi_align(
                feature, rois[chosen], self.output_size, 1 / stride, 0, aligned=True
            )
            pooled[chosen] = patches.to(pooled.dtype)
        return pooled
