"""Schmitz and Mayer's patch ConvNet (2016), layer for layer as in their Table 1.

B patches or photos, R region classes. A 131-pixel patch gives 23 x 23 cells, and cell o is
centred on pixel 21 + 4 o.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import batched

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor, nn
from torchvision.models import AlexNet_Weights

from facade.batches import Batch
from facade.errors import FacadeError
from facade.images import resize, scaled
from facade.models.class_maps import LikeliestRegions
from facade.models.network import Network, normalised
from facade.models.regions import region_loss
from facade.models.steps import View
from facade.structures import GREY, Array, Prediction, Size

PATCH, CELLS, STRIDE, FIRST_CENTRE = 131, 23, 4, 21
ENCODER_WIDTHS = {"table1": (96, 256, 384, 384, 256), "alexnet": (64, 192, 384, 256, 256)}
ALEXNET_LAYERS = (0, 3, 6, 8, 10)  # the convolutions in torchvision's `features`


def response_norm(x: Tensor, alpha: float) -> Tensor:
    """AlexNet's LRN over 5 channels. torch's own takes longer than the convolutions around it."""
    squares = F.pad(x.float().square().permute(0, 2, 3, 1), (2, 2))
    energy = sum(squares[..., shift : shift + x.shape[1]] for shift in range(5))
    return x * torch.as_tensor(1 + alpha / 5 * energy).pow(-0.75).permute(0, 3, 1, 2)


class Encoder(nn.Module):
    """Conv 1 to 5. The first two are never padded, so that both encoders keep Table 1's sizes."""

    def __init__(self, kind: str, norm: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.widths = one, two, three, four, five = ENCODER_WIDTHS[kind]
        self.norm = norm if kind == "table1" else nn.Identity()  # torchvision's has none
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
    finds_objects = False

    def __init__(
        self,
        classes: Sequence[str],
        regions: Sequence[str],
        pretrained: bool,
        *,
        encoder: str,
        skip: bool,
        patchwise: bool,
        response_alpha: float = 1e-4,
    ) -> None:
        super().__init__()
        if encoder not in ENCODER_WIDTHS:
            raise FacadeError(f"model.encoder={encoder} is not table1 or alexnet")
        self.regions, self.skip = tuple(regions), skip
        self.norm = partial(response_norm, alpha=response_alpha)
        self.backbone = Encoder(encoder, self.norm)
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

    def adapted(self, name: str, trained: Tensor) -> Tensor:
        # The skip connection's channels come last.
        return trained[:, : self.fc3.in_channels] if name == "fc3.weight" else trained

    def forward(self, images: Tensor) -> dict[str, Tensor]:
        """(B, 3, H, W) values to 255 to logits: sides of 131 + 16 n give 23 + 4 n."""
        if self.training and min(images.shape[2:]) < PATCH:
            raise FacadeError(f"augment.crop must be at least {PATCH}, the size of a patch")

        def finish(x: Tensor, dropout: float) -> Tensor:
            return F.dropout(self.norm(x.relu()), dropout, self.training)

        conv2, joined = self.backbone(normalised(images))
        x = finish(self.fc2(finish(self.fc1(joined), 0.2)), 0.2)
        x = finish(self.deconv1(x), 0.3)
        x = finish(self.fc3(torch.cat([x, conv2], 1) if self.skip else x), 0.2)
        return {"regions": self.fc4(finish(self.deconv2(x), 0.3))}

    def losses(self, outputs: dict[str, Tensor], batch: Batch) -> dict[str, Tensor]:
        logits = outputs["regions"]
        centres = batch.class_maps[:, FIRST_CENTRE::STRIDE, FIRST_CENTRE::STRIDE]
        labels = centres[:, : logits.shape[2], : logits.shape[3]]
        return {"region": region_loss(logits, labels, batch.region_labels)}

    @staticmethod
    def inputs(photo: Array, view: View) -> dict[str, Array]:
        """The framed photo or, patchwise, patches whose cells tile it."""
        cells = scaled(view.photo_size, view.scale / STRIDE)
        step = CELLS if view.options["patchwise"] else 4
        height, width = (PATCH + STRIDE * step * max(-((CELLS - n) // step), 0) for n in cells)
        # Cell 0 must be centred on the photo's first 4 pixels, 19.5 pixels into the input. The
        # half pixel comes from a view at twice the size.
        before = 2 * FIRST_CENTRE + 1 - STRIDE
        doubled = resize(photo, Size(2 * STRIDE * cells.height, 2 * STRIDE * cells.width))
        below, right = np.subtract((2 * height - before, 2 * width - before), doubled.shape[:2])
        framed = cv2.copyMakeBorder(
            doubled, before, below, before, right, cv2.BORDER_CONSTANT, value=(GREY,) * 3
        )
        image = resize(framed, Size(height, width))
        if not view.options["patchwise"]:
            return {"images": image[None]}
        patches = sliding_window_view(image, (PATCH, PATCH, 3))[:: step * STRIDE, :: step * STRIDE]
        return {"images": patches.reshape(-1, PATCH, PATCH, 3).copy()}

    @staticmethod
    def decode(outputs: dict[str, Array], view: View) -> Prediction:
        cells = scaled(view.photo_size, view.scale / STRIDE)
        parts = outputs["regions"]
        across = -(-cells.width // parts.shape[3])
        logits = np.block([list(row) for row in batched(parts, across, strict=True)])
        shown = logits[:, : cells.height, : cells.width]
        return Prediction(class_map=LikeliestRegions(shown, view.regions, view.photo_size))


def _imagenet_alexnet() -> Mapping[str, Tensor]:
    weights = AlexNet_Weights.IMAGENET1K_V1
    try:
        return weights.get_state_dict(check_hash=True, weights_only=True)
    except OSError as error:
        raise FacadeError(
            f"could not fetch {weights.url}: put that file in {torch.hub.get_dir()}/checkpoints, "
            "or pass pretrained=false"
        ) from error
