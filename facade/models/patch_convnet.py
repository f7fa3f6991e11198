"""Schmitz and Mayer's patch ConvNet (2016), layer for layer as in their Table 1.

B patches or photos, R region classes. A 131-pixel patch gives 23 x 23 cells, and cell o is
centred on pixel 21 + 4 o.
"""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torchvision.models import AlexNet_Weights

from facade.batches import Batch
from facade.errors import FacadeError
from facade.images import resize, scaled
from facade.models.network import Network, likeliest_regions, normalised, region_loss
from facade.structures import GREY, Array, Prediction, Size

PATCH, CELLS, STRIDE, FIRST_CENTRE = 131, 23, 4, 21
ENCODER_WIDTHS = {"table1": (96, 256, 384, 384, 256), "alexnet": (64, 192, 384, 256, 256)}
ALEXNET_LAYERS = (0, 3, 6, 8, 10)  # the convolutions in torchvision's `features`


def response_norm(x: Tensor) -> Tensor:
    """AlexNet's LRN over 5 channels. torch's own takes longer than the convolutions around it."""
    squares = F.pad(x.float().square().permute(0, 2, 3, 1), (2, 2))
    energy = sum(squares[..., shift : shift + x.shape[1]] for shift in range(5))
    return x * torch.as_tensor(1 + 1e-4 / 5 * energy).pow(-0.75).permute(0, 3, 1, 2)


class Encoder(nn.Module):
    """Conv 1 to 5. The first two are never padded, so that both encoders keep Table 1's sizes."""

    def __init__(self, kind: str) -> None:
        super().__init__()
        self.widths = one, two, three, four, five = ENCODER_WIDTHS[kind]
        self.norm = response_norm if kind == "table1" else nn.Identity()  # torchvision's has none
        self.convs = nn.ModuleList(
            [
                nn.Conv2d(3, one, 11, stride=4),
                nn.Conv2d(one, two, 5),
                nn.Conv2d(two, three, 3, padding=1),
                nn.Conv2d(three, four, 3, padding=1),
                nn.Conv2d(four, five, 3, padding=1),
            ]
        )

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """Conv 2's output, and those of Conv 3 to 5 joined."""
        conv2 = self.convs[1](self.norm(F.max_pool2d(self.convs[0](images).relu(), 3, 2))).relu()
        conv3 = self.convs[2](self.norm(F.max_pool2d(conv2, 3, 2))).relu()
        conv4 = self.convs[3](conv3).relu()
        return conv2, torch.cat([conv3, conv4, self.convs[4](conv4).relu()], 1)

    def load_alexnet(self, state: Mapping[str, Tensor]) -> None:
        """Take the convolutions from a state dict of torchvision's AlexNet."""
        for conv, index in zip(self.convs, ALEXNET_LAYERS, strict=True):
            conv.load_state_dict(
                {key: state[f"features.{index}.{key}"] for key in ("weight", "bias")}
            )


class PatchConvNet(Network):
    def __init__(
        self,
        classes: Sequence[str],
        regions: Sequence[str],
        pretrained: bool,
        *,
        encoder: str,
        skip: bool,
        patchwise: bool,
    ) -> None:
        super().__init__()
        if encoder not in ENCODER_WIDTHS:
            raise FacadeError(f"model.encoder={encoder} is not table1 or alexnet")
        self.classes, self.regions = (), tuple(regions)
        self.skip, self.patchwise = skip, patchwise
        self.backbone = Encoder(encoder)
        self.fc1 = nn.Conv2d(sum(self.backbone.widths[2:]), 1024, 1)
        self.fc2 = nn.Conv2d(1024, 512, 1)
        self.deconv1 = nn.ConvTranspose2d(512, 512, 3, stride=2)
        self.fc3 = nn.Conv2d(512 + skip * self.backbone.widths[1], 512, 1)
        self.deconv2 = nn.ConvTranspose2d(512, 512, 3, stride=2)
        self.fc4 = nn.Conv2d(512, len(regions), 1)
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d | nn.ConvTranspose2d):
                nn.init.kaiming_normal_(layer.weight)
                nn.init.zeros_(layer.get_parameter("bias"))
        nn.init.normal_(self.fc4.weight, std=0.01)
        if pretrained and encoder == "alexnet":
            self.backbone.load_alexnet(_imagenet_alexnet())

    def output_layers(self) -> dict[str, Sequence[str]]:
        return {"fc4": self.regions}

    def forward(self, images: Tensor) -> Tensor:
        """(B, 3, H, W) values to 255 to logits: sides of 131 + 16 n give 23 + 4 n."""

        def finish(x: Tensor, dropout: float) -> Tensor:
            return F.dropout(response_norm(x.relu()), dropout, self.training)

        conv2, joined = self.backbone(normalised(images))
        x = finish(self.fc2(finish(self.fc1(joined), 0.2)), 0.2)
        x = finish(self.deconv1(x), 0.3)
        x = finish(self.fc3(torch.cat([x, conv2], 1) if self.skip else x), 0.2)
        return self.fc4(finish(self.deconv2(x), 0.3))

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        if min(batch.images.shape[2:]) < PATCH:
            raise FacadeError(f"augment.crop must be at least {PATCH}, the size of a patch")
        logits = self(batch.images)
        centres = batch.class_maps[:, FIRST_CENTRE::STRIDE, FIRST_CENTRE::STRIDE]
        labels = centres[:, : logits.shape[2], : logits.shape[3]]
        return {"region": region_loss(logits, labels, batch.region_labels)}

    def predict(self, photo: Array, scale: float, min_score: float = 0) -> Prediction:
        size = Size(*photo.shape[:2])
        cells = scaled(size, scale / STRIDE)
        # Cell 0 must be centred on the photo's first 4 pixels, 19.5 pixels into the input. The
        # half pixel comes from a view at twice the size.
        step = CELLS if self.patchwise else 4
        padded = [CELLS + max(-(-(count - CELLS) // step), 0) * step for count in cells]
        before = 2 * FIRST_CENTRE + 1 - STRIDE
        height, width = (PATCH + STRIDE * (count - CELLS) for count in padded)
        doubled = resize(photo, Size(2 * STRIDE * cells.height, 2 * STRIDE * cells.width))
        below, right = np.subtract((2 * height - before, 2 * width - before), doubled.shape[:2])
        framed = cv2.copyMakeBorder(
            doubled, before, below, before, right, cv2.BORDER_CONSTANT, value=(GREY,) * 3
        )
        image = self.as_input(framed, Size(height, width))
        logits = self._by_patches(image) if self.patchwise else self(image)[0]
        shown = logits[:, : cells.height, : cells.width].contiguous().cpu().numpy()
        return Prediction(class_map=likeliest_regions(shown, self.regions, size))

    def _by_patches(self, image: Tensor) -> Tensor:
        """(R, h, w) logits from patches whose cells tile the photo, a row of patches at a time."""
        patches = image[0].unfold(1, PATCH, CELLS * STRIDE).unfold(2, PATCH, CELLS * STRIDE)
        rows = [torch.cat(self(row).unbind(), 2) for row in patches.permute(1, 2, 0, 3, 4)]
        return torch.cat(rows, 1)


def _imagenet_alexnet() -> Mapping[str, Tensor]:
    weights = AlexNet_Weights.IMAGENET1K_V1
    try:
        return weights.get_state_dict(check_hash=True, weights_only=True)
    except OSError as error:
        raise FacadeError(
            f"could not fetch {weights.url}: put that file in {torch.hub.get_dir()}/checkpoints, "
            "or pass pretrained=false"
        ) from error
