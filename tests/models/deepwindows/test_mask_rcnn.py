import copy

import pytest
import torch
from helpers import grid, untrained, wall
from torchvision.models.detection import MaskRCNN

from facade.batches import collate
from facade.models.deepwindows.attention import AttentionRPNHead
from facade.models.deepwindows.network import _pasted
from facade.models.deepwindows.pooling import AlignedPooler
from facade.models.deepwindows.pyramid import LEVELS
from facade.models.deepwindows.roi_heads import mask_targets
from facade.structures import Size
from facade.training.config import composed
from facade.training.schedule import Schedule


def test_size_paper_is_the_published_network():
    network = untrained("size=paper").network
    rpn, heads = network.rpn, network.roi_heads
    assert isinstance(network, MaskRCNN)
    shapes = [level.shape[1:] for level in network.backbone(torch.zeros(1, 3, 64, 64)).values()]
    assert shapes == [(256, 16, 16), (256, 8, 8), (256, 4, 4), (256, 2, 2)]
    assert not any(isinstance(layer, torch.nn.BatchNorm2d) for layer in network.modules())
    frozen = {n.split(".")[2] for n, p in network.named_parameters() if not p.requires_grad}
    assert frozen == {"conv1", "layer1"}
    sides = torch.stack(rpn.anchor_generator.cell_anchors)[..., 2:] * 2
    assert torch.allclose(sides.prod(2).sqrt(), torch.tensor([[16.0], [32], [64], [128]]))
    assert torch.allclose(sides[..., 1] / sides[..., 0], torch.tensor([0.5, 1, 2]))
    assert (rpn.nms_thresh, rpn.pre_nms_top_n(), rpn.post_nms_top_n()) == (0.5, 2000, 500)
    assert (rpn.head.placement, heads.sampled_rois, heads.nms_thresh) == ("cls_am", None, 0.1)
    assert [(m.relations, m.query.in_features) for m in heads.box_head.relations] == [
        (32, 1024)
    ] * 2


def test_size_paper_has_the_published_schedule():
    schedule = Schedule(**composed("size=paper").schedule)
    steps = (0, 500, 1000, 59999, 60000, 79999, 80000)
    rates = [schedule.lr * schedule.factor(step / schedule.steps) for step in steps]
    assert rates == pytest.approx([2e-6, 1.001e-3, 2e-3, 2e-3, 2e-4, 2e-4, 2e-5])


def test_mask_rcnn_is_the_same_class_with_both_modules_off():
    baseline = untrained("model=mask_rcnn").network
    assert type(baseline) is type(untrained().network)
    assert not [n for n in baseline.state_dict() if "attention" in n or "relations" in n]


@pytest.mark.parametrize("channels", ["mlp", "eca", "coordinate"])
@pytest.mark.parametrize("placement", ["cls_am", "cls_am_reg_am", "am_cls_reg"])
def test_attention_sits_where_figure_5_puts_it(placement, channels):
    head, feature = AttentionRPNHead(32, 3, placement, channels), torch.randn(2, 32, 9, 7)
    hidden = head.conv(feature).relu()
    spatial, weighted = head.attention(hidden)
    expected = {
        "cls_am": (head.objectness(hidden) * spatial, head.deltas(hidden)),
        "cls_am_reg_am": (head.objectness(hidden) * spatial, head.deltas(hidden) * spatial),
        "am_cls_reg": (head.objectness(weighted * spatial), head.deltas(weighted * spatial)),
    }
    assert spatial.shape == (2, 1, 9, 7)
    for (found,), wanted in zip(head([feature]), expected[placement], strict=True):
        assert torch.equal(found, wanted)


@pytest.mark.parametrize("sampled", ["null", "32"])
def test_true_boxes_are_queries_but_never_keys(sampled):
    network, seen = untrained(f"model.sampled_rois={sampled}").network, []
    network.roi_heads.box_head.register_forward_pre_hook(lambda _, inputs: seen.extend(inputs[1:]))
    batch = collate([wall(grid(2, 3)), wall(grid(1, 2))], ["window"])
    network.batch_losses(batch)
    for boxes, keys, truth in zip(*seen, batch.boxes, strict=True):
        is_true = (boxes[:, None] == truth).all(2).any(1)
        assert keys and not is_true[:keys].any()
        assert len(boxes) > keys and is_true[keys:].all()


def test_pooling_is_pixel_aligned():
    ramps = [
        (torch.arange(256 // s) + 0.5).mul(s).expand(1, 1, 256 // s, -1) for s in (4, 8, 16, 32)
    ]
    boxes = torch.tensor([[20.0, 20, 48, 48], [40, 40, 180, 180]])
    pooled = AlignedPooler(7)(dict(zip(LEVELS, ramps, strict=True)), [boxes])
    assert torch.allclose(pooled[:, 0, 3, 3], torch.tensor([34.0, 110]))


def test_a_mask_target_pastes_back_onto_its_own_window():
    batch = collate([wall([(10, 10, 18, 19), (18, 10, 50, 19)])], ["window"])
    box, zero = torch.tensor([[8.3, 8.6, 21.2, 21.5]]), torch.zeros(1, dtype=torch.long)
    (target,) = mask_targets(batch.object_ids, zero, zero, zero, box)
    assert _pasted(target.numpy(), box[0].numpy(), Size(128, 160)).box == (10, 10, 18, 19)


@pytest.mark.parametrize(("bias", "check"), [(-20, lambda n: n == 0), (20, lambda n: n > 100)])
def test_it_may_find_nothing_or_more_than_a_hundred(bias, check):
    model = untrained("resizing.side=640")
    heads = model.network.eval().requires_grad_(False).roi_heads
    heads.box_predictor.cls_score.bias[1] = bias
    heads.mask_predictor.mask_fcn_logits.bias.fill_(5)
    model.network.rpn.head.objectness.weight.zero_()
    heads.nms_thresh = 0.5
    assert check(len(model.predict(wall(grid(3, 5)).image).instances))


def test_a_box_head_that_learns_alone_leaves_all_else_as_it_was():
    network = untrained("model=deepwindows", "data.classes=[window]").network
    network.learn_only(["box_head"])
    before = copy.deepcopy(network.train().state_dict())
    losses = network.batch_losses(collate([wall(grid(2, 3))], ["window"]))
    sum(losses.values()).backward()
    torch.optim.SGD(network.parameters(), lr=0.1).step()
    moved = {name for name, x in network.state_dict().items() if not x.equal(before[name])}
    assert {name.split(".")[1] for name in moved} == {"box_head", "box_predictor"}
