import pytest
import torch
from torch import nn

from facade.training.schedule import Schedule


@pytest.mark.parametrize("name", ["sgd", "adamw", "muon"])
def test_each_optimizer_fits_a_linear_map(name):
    torch.manual_seed(0)
    network, x = nn.Linear(32, 32), torch.randn(200, 32)
    network.rate_group = lambda _: "other"
    optimizer = Schedule(1, 1, name, lr=0.03, weight_decay=0, warmup=0).create_optimizer(network)
    for _ in range(100):
        optimizer.zero_grad()
        (loss := (network(x) - x).square().sum(1).mean()).backward()
        optimizer.step()
    assert loss < 0.5  # from about 43
