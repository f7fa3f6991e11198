import copy

import pytest
import torch
from torch import nn

from facade.models.deepwindows import winograd


@pytest.mark.parametrize("shape", [(1, 1, 1), (1, 9, 14), (2, 23, 18), (5, 7, 7), (0, 14, 14)])
@pytest.mark.parametrize("bias", [True, False])
def test_values_and_gradients_equal_torchs(shape, bias, monkeypatch):
    monkeypatch.setattr(winograd, "TILES_A_BLOCK", 9)
    torch.manual_seed(0)
    plain = nn.Sequential(nn.Conv2d(128, 130, 3, padding=1, bias=bias), nn.ELU(inplace=True))
    fast = copy.deepcopy(plain)
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX2")
    winograd.use_winograd(fast)
    assert isinstance(fast[0], winograd.WinogradConv2d)
    x = torch.randn(shape[0], 128, *shape[1:], requires_grad=True)
    slope = torch.randn(shape[0], 130, *shape[1:]) / 10

    def results(network):
        y = network(x)
        return y, *torch.autograd.grad(y, [x, *network.parameters()], slope)

    torch.testing.assert_close(results(fast), results(plain), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("form", [{"stride": 2}, {"dilation": 2}, {"padding": 0}])
def test_other_layers_are_left_alone(form, monkeypatch):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX2")
    layer = nn.Conv2d(128, 128, 3, **{"padding": 1} | form)
    winograd.use_winograd(layer)
    assert type(layer) is nn.Conv2d
