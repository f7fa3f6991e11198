import pytest
import torch
from torch import nn
from torchvision.ops import FrozenBatchNorm2d

from facade.models.deepwindows.pyramid import Pyramid
from facade.models.folding import fold_batch_norms


@pytest.mark.parametrize(
    ("backbone", "frozen", "rival"),
    [
        ("resnet18", True, None),
        ("resnet18", False, "cbam"),
        ("mobilenetv4_conv_small", False, None),
    ],
)
def test_folding_removes_the_norms_and_changes_no_output(backbone, frozen, rival):
    torch.manual_seed(0)
    pyramid = Pyramid(backbone, False, 8, frozen, rival).eval()

    def norms():
        return [m for m in pyramid.modules() if isinstance(m, nn.BatchNorm2d | FrozenBatchNorm2d)]

    for norm in norms():
        for values in (norm.weight, norm.bias, norm.running_mean, norm.running_var):
            nn.init.uniform_(values, 0.3, 0.6)
    for inserted in pyramid.attention_blocks:
        nn.init.ones_(inserted.share)
    images, count = torch.randn(1, 3, 64, 64), len(norms())
    before = pyramid(images)
    fold_batch_norms(pyramid)
    assert len(norms()) < count / 2
    torch.testing.assert_close(pyramid(images), before, atol=1e-3, rtol=1e-3)
