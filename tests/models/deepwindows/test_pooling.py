import pytest
import torch
from torchvision.ops import roi_align

from facade.models.deepwindows.pooling import align_by_rows


@pytest.mark.parametrize(("seed", "count"), [(0, 40), (1, 40), (2, 1), (3, 0)])
def test_values_and_gradients_equal_torchvisions(seed, count):
    torch.manual_seed(seed)
    feature = torch.randn(2, 5, 13, 17, requires_grad=True)
    corners = torch.rand(count, 2) * 80 - 12  # some boxes reach outside
    extents = torch.rand(count, 2) ** 2 * 90 + 0.01
    rois = torch.cat([torch.randint(2, (count, 1)), corners, corners + extents], 1)
    ours, theirs = align_by_rows(feature, rois, 7, 0.25), roi_align(feature, rois, 7, 0.25, 0, True)
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)
    slope = torch.randn_like(theirs)
    gradients = (torch.autograd.grad(pooled, feature, slope) for pooled in (ours, theirs))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=0)
