"""The relation module (DeepWindows, equation 4), and the box head that holds it.

Q query boxes of one photo, whose first K are the keys; D channels; Nr relations.
"""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from facade.errors import FacadeError

EMBEDDING = 64
PAIRS_A_BLOCK = 8192  # on a CPU, so that a block's embedding stays in the cache


def geometry_embedding(queries: Tensor, keys: Tensor) -> Tensor:
    """(Q, 4) and (K, 4) boxes to (Q, K, 64) sines and cosines of their relative geometry."""
    query_size, key_size = ((b[:, 2:] - b[:, :2]).clamp(min=1e-3) for b in (queries, keys))
    query_centre, key_centre = ((b[:, 2:] + b[:, :2]) / 2 for b in (queries, keys))
    offset = ((query_centre[:, None] - key_centre).abs() / key_size).clamp(min=1e-3)
    relative = torch.cat([offset, key_size / query_size[:, None]], 2).log()
    frequencies = 100 / 1000 ** (torch.arange(8, device=keys.device) / 8)
    # A cosine is a sine a quarter turn on, so one call gives both.
    phases = torch.arange(16, device=keys.device).ge(8) * (torch.pi / 2)
    return torch.addcmul(phases, relative[..., None], frequencies.repeat(2)).sin_().flatten(2)


class Relation(nn.Module):
    """Multi-head attention among boxes, with a bias from their geometry."""

    def __init__(self, width: int, relations: int) -> None:
        super().__init__()
        if width % relations:
            raise FacadeError(f"model.relations={relations} must divide the head's width, {width}")
        self.relations = relations
        self.query, self.key, self.value = (nn.Linear(width, width) for _ in range(3))
        self.geometry = nn.Linear(EMBEDDING, relations)
        for layer in (self.query, self.key, self.value, self.geometry):
            nn.init.normal_(layer.weight, std=0.01)
            nn.init.zeros_(layer.bias)

    def forward(self, features: Tensor, bias: Tensor) -> Tensor:
        """(Q, D) features and this module's (Nr, Q, K) bias to (Q, D) features."""
        query, key, value = self._heads(features, bias.shape[2])
        mixed = F.scaled_dot_product_attention(query, key, value, bias[None].to(query.dtype))
        return features + mixed[0].transpose(0, 1).flatten(1)

    def weights(self, features: Tensor, bias: Tensor) -> Tensor:
        """The (Nr, Q, K) weights that `forward` mixes with, for looking at."""
        query, key, _ = self._heads(features, bias.shape[2])
        return (query[0] @ key[0].mT / query.shape[-1] ** 0.5 + bias).softmax(2)

    def _heads(self, features: Tensor, keys: int) -> list[Tensor]:
        projected = self.query(features), self.key(features[:keys]), self.value(features[:keys])
        return [x.unflatten(1, (self.relations, -1)).transpose(0, 1)[None] for x in projected]


def geometry_biases(
    modules: Sequence[Relation], boxes: Tensor, keys: int, reach: float | None = None
) -> Sequence[Tensor]:
    """Each module's (Nr, Q, K) bias, from one embedding of the (Q, 4) boxes."""
    weight = torch.cat([module.geometry.weight for module in modules])
    offset = torch.cat([module.geometry.bias for module in modules])[:, None]
    rows = max(PAIRS_A_BLOCK // max(keys, 1) if boxes.is_cpu else len(boxes), 1)
    blocks = []
    with torch.autocast(boxes.device.type, enabled=False):  # the angles reach hundreds of radians
        for queries in boxes.float().split(rows):
            embedding = geometry_embedding(queries, boxes[:keys].float()).flatten(0, 1)
            block = torch.addmm(offset, weight, embedding.T).clamp(min=1e-6).log()
            blocks.append(block.view(len(weight), len(queries), keys))
    biases = torch.cat(blocks, 1)
    if reach:
        centres = (boxes[:, :2] + boxes[:, 2:]) / 2
        biases = biases - 1e4 * ((centres[:, None] - centres[:keys]).abs().amax(2) > reach)
    return biases.chunk(len(modules))


class RelationBoxHead(nn.Module):
    """Two fully connected layers, followed by r1 and by r2 relation modules.

    A head that learned on crops has never seen distant keys. `reach` hides those at test.
    """

    def __init__(
        self,
        inputs: int,
        width: int,
        relations: int,
        repeats: Sequence[int],
        reach: float | None = None,
    ) -> None:
        super().__init__()
        self.reach = reach
        self.layers = nn.ModuleList([nn.Linear(inputs, width), nn.Linear(width, width)])
        for layer in self.layers:
            nn.init.kaiming_uniform_(layer.get_parameter("weight"), a=1)
            nn.init.zeros_(layer.get_parameter("bias"))
        self.stages = [
            [Relation(width, relations) for _ in range(count if relations else 0)]
            for count in repeats
        ]
        self.relations = nn.ModuleList(module for stage in self.stages for module in stage)

    def forward(self, pooled: Tensor, boxes: Sequence[Tensor], keys: Sequence[int]) -> Tensor:
        """`pooled` holds the boxes of all photos in turn; a photo's first `keys` are its keys."""
        modules = [module for stage in self.stages for module in stage]
        biases = [
            iter(geometry_biases(modules, b, k, None if self.training else self.reach))
            for b, k in zip(boxes, keys, strict=True)
            if modules
        ]
        x = pooled.flatten(1)
        for layer, stage in zip(self.layers, self.stages, strict=True):
            x = layer(x)
            for module in stage:
                photos = zip(x.split([len(b) for b in boxes]), biases, strict=True)
                x = torch.cat([module(features, next(bias)) for features, bias in photos])
            x = x.relu()
        return x
