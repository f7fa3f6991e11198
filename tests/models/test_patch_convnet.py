from urllib.error import URLError

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from helpers import untrained, wall
from torchvision.models import AlexNet_Weights, alexnet

from facade.batches import collate
from facade.errors import FacadeError
from facade.models.network import IMAGENET_STD
from facade.models.patch_convnet import PatchConvNet, response_norm


def test_the_layers_are_those_of_table_1():
    network, shapes = untrained("model=patch_convnet").network, []
    for layer in network.modules():
        if hasattr(layer, "kernel_size"):
            layer.register_forward_hook(lambda _, __, out: shapes.append(tuple(out.shape[1:3])))
    network(torch.zeros(1, 3, 131, 131))
    encoder = [(96, 31), (256, 11), (384, 5), (384, 5), (256, 5)]
    assert shapes == [*encoder, (1024, 5), (512, 5), (512, 11), (512, 11), (512, 23), (4, 23)]
    assert (network.fc1.in_channels, network.fc3.in_channels) == (1024, 768)


def test_response_norm_equals_torchs_in_value_and_gradient():
    x = (torch.randn(2, 16, 5, 5) * 60).requires_grad_()
    ours, theirs = response_norm(x, 1e-4), F.local_response_norm(x, 5)
    assert torch.allclose(ours, theirs, atol=1e-4)
    gradients = [torch.autograd.grad(y.square().sum(), x)[0] for y in (ours, theirs)]
    assert torch.allclose(*gradients, atol=1e-2)


def test_response_norm_acts_as_alexnets_does_on_pixels_to_255():
    pixels, spread = torch.randn(2, 16, 5, 5) * 60, np.mean(IMAGENET_STD)
    ours = untrained("model=patch_convnet").network.norm(pixels / spread) * spread
    assert torch.allclose(ours, F.local_response_norm(pixels, 5), rtol=0.01)


def darkness(images):
    """Stands in for the network: cell o says window where pixel 21 + 4 o is dark."""
    centres = images[:, :1, 21:-21:4, 21:-21:4].float() - 115
    return {"regions": F.pad(torch.cat([centres, -centres], 1), (0, 0, 0, 0, 1, 1), value=-500)}


def test_training_labels_lie_under_their_cells():
    network = untrained("model=patch_convnet").network
    network.forward = darkness
    assert (
        network.batch_losses(collate([wall([(41, 30, 70, 94)], (131, 131))], ["window"]))["region"]
        == 0
    )


@pytest.mark.parametrize("patchwise", [False, True])
@pytest.mark.parametrize(("size", "scale"), [((100, 228), 1), ((200, 456), 0.5), ((97, 123), 4)])
def test_whole_photos_are_aligned_to_the_pixel(patchwise, size, scale):
    model = untrained("model=patch_convnet", f"model.patchwise={patchwise}")
    model.network.forward = darkness
    sample = wall([(24, 16, 64, 80), (96, 40, 112, 88)], size)
    found = model.predict(sample.image, scale).class_map.where("window")
    truth = sample.class_map.where("window")
    assert np.array_equal(found[60], truth[60]) and np.array_equal(found[:, 44], truth[:, 44])


def pretrained():
    return PatchConvNet([], ["a", "b"], True, encoder="alexnet", skip=True, patchwise=False)


def test_the_imagenet_encoder_takes_torchvisions_state_dict(monkeypatch):
    source = alexnet()
    monkeypatch.setattr(AlexNet_Weights, "get_state_dict", lambda *_, **__: source.state_dict())
    network = pretrained()
    convs = [layer for layer in source.features if isinstance(layer, torch.nn.Conv2d)]
    for ours, theirs in zip(network.backbone.convs, convs, strict=True):
        assert torch.equal(ours.weight, theirs.weight) and torch.equal(ours.bias, theirs.bias)
    assert network(torch.zeros(1, 3, 131, 131))["regions"].shape == (1, 2, 23, 23)


def test_unreachable_imagenet_weights_give_their_address_and_place(monkeypatch):
    def offline(*_, **__):
        raise URLError("no network")

    monkeypatch.setattr(AlexNet_Weights, "get_state_dict", offline)
    with pytest.raises(
        FacadeError, match=r"https://.*alexnet.*\.pth: put that file in .*checkpoints"
    ):
        pretrained()
