"""DeepWindows' equations 1 to 3, worked out again in NumPy."""

import numpy as np
import torch
from helpers import untrained
from scipy.signal import correlate
from scipy.special import expit

from facade.models.deepwindows.attention import Attention
from facade.models.deepwindows.backbone_attention import Inserted


def test_attention_follows_the_papers_equations():
    network = untrained("model=deepwindows").network
    (attention,) = [layer for layer in network.modules() if isinstance(layer, Attention)]
    squeeze, expand = (x for x in attention.modules() if isinstance(x, torch.nn.Linear))
    feature = np.random.default_rng(0).normal(size=(squeeze.in_features, 9, 7)).astype("float32")
    for layer in (squeeze, expand):
        torch.nn.init.normal_(layer.bias, std=0.3)
    attention.requires_grad_(False)

    def linear(layer, x):
        return layer.weight.numpy() @ x + layer.bias.numpy()

    def mlp(x):
        return linear(expand, linear(squeeze, x).clip(min=0))

    channels = expit(mlp(feature.mean((1, 2))) + mlp(feature.max((1, 2))))
    weighted = feature * channels[:, None, None]
    pooled = np.pad([weighted.mean(0), weighted.max(0)], [(0, 0), (3, 3), (3, 3)])
    spatial = expit(correlate(pooled, attention.spatial.weight[0].numpy(), "valid"))

    found_spatial, found_weighted = attention(torch.from_numpy(feature)[None])
    assert np.allclose(found_weighted[0], weighted, atol=1e-5)
    assert np.allclose(found_spatial[0], spatial, atol=1e-5)


def test_global_context_starts_as_the_identity_with_a_gradient_for_its_last_layer():
    network = untrained("model=mask_rcnn", "model.rival=global_context").network
    inserted = next(layer for layer in network.modules() if isinstance(layer, Inserted))
    last = inserted.block.mlp_add.fc2
    feature = torch.randn(1, last.out_channels, 4, 4)
    output = inserted._follow(None, None, feature)
    output.sum().backward()
    assert torch.equal(output, feature) and last.weight.grad.any()
