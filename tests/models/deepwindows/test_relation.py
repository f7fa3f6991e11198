import math

import numpy as np
import pytest
import torch

from facade.models.deepwindows.relation import Relation, RelationBoxHead, geometry_biases

WIDTH = 64


def random_boxes(count):
    corners = torch.rand(count, 2) * 300
    return torch.cat([corners, corners + 5 + torch.rand(count, 2) * 60], 1)


def lively(module):
    """Weights large enough that every term of the equations matters."""
    for name, parameter in module.named_parameters():
        torch.nn.init.normal_(parameter, 2.0 if name.endswith("geometry.bias") else 0, 0.1)
    return module.requires_grad_(False)


def by_the_equations(module, features, boxes, keys):
    def linear(layer, x):
        return layer.weight.double().numpy() @ x + layer.bias.double().numpy()

    features, boxes = features.double().numpy(), boxes.double().numpy()
    (x, y), (w, h) = (boxes[:, :2] + boxes[:, 2:]).T / 2, (boxes[:, 2:] - boxes[:, :2]).T
    out, block = features.copy(), WIDTH // module.relations
    for i in range(len(boxes)):
        for r in range(module.relations):
            part, weights = slice(r * block, (r + 1) * block), []
            for j in range(keys):
                offsets = max(abs(x[i] - x[j]) / w[j], 1e-3), max(abs(y[i] - y[j]) / h[j], 1e-3)
                embedding = [
                    wave(100 * math.log(value) / 1000 ** (k / 8))
                    for value in (*offsets, w[j] / w[i], h[j] / h[i])
                    for wave in (math.sin, math.cos)
                    for k in range(8)
                ]
                query, key = linear(module.query, features[i]), linear(module.key, features[j])
                appearance = query[part] @ key[part] / math.sqrt(block)
                weights.append(
                    max(linear(module.geometry, embedding)[r], 1e-6) * math.exp(appearance)
                )
            values = [linear(module.value, features[j])[part] for j in range(keys)]
            out[i, part] += np.average(values, axis=0, weights=weights)
    return out


@pytest.mark.parametrize("relations", [1, 4, 32])
def test_it_agrees_with_a_float64_reading_of_the_equations(relations, monkeypatch):
    monkeypatch.setattr("facade.models.deepwindows.relation.PAIRS_A_BLOCK", 20)
    torch.manual_seed(0)
    module, features, boxes = (
        lively(Relation(WIDTH, relations)),
        torch.randn(9, WIDTH),
        random_boxes(9),
    )
    (bias,) = geometry_biases([module], boxes, keys=6)
    expected = by_the_equations(module, features, boxes, keys=6)
    assert np.linalg.norm(module(features, bias).numpy() - expected) < 1e-5 * np.linalg.norm(
        expected
    )


@pytest.mark.parametrize("repeats", [(1, 1), (0, 2), (3, 0)])
def test_photos_in_a_batch_do_not_affect_one_another(repeats):
    torch.manual_seed(0)
    head = lively(RelationBoxHead(10, WIDTH, 4, repeats))
    pooled, boxes = torch.randn(12, 10), [random_boxes(5), random_boxes(7)]
    alone = torch.cat([head(pooled[:5], boxes[:1], [4]), head(pooled[5:], boxes[1:], [7])])
    assert len(head.relations) == sum(repeats)
    assert torch.allclose(head(pooled, boxes, [4, 7]), alone, atol=1e-5)


def test_only_keys_affect_other_boxes():
    torch.manual_seed(0)
    head = lively(RelationBoxHead(10, WIDTH, 4, (1, 1)))
    pooled, boxes = torch.randn(8, 10), [random_boxes(8)]

    def reaches_box_0(row):
        changed = pooled.index_fill(0, torch.tensor(row), 3)
        return not torch.equal(head(changed, boxes, [6])[0], head(pooled, boxes, [6])[0])

    assert [reaches_box_0(row) for row in (5, 6, 7)] == [True, False, False]


def test_at_test_a_box_beyond_reach_has_no_say():
    torch.manual_seed(0)
    head = RelationBoxHead(8, WIDTH, 4, (1, 1), reach=400)
    lively(head)
    boxes, pooled = random_boxes(6), torch.randn(6, 8)
    boxes[5] += 1000

    def with_and_without():
        return head(pooled, [boxes], [6])[:5], head(pooled[:5], [boxes[:5]], [5])

    assert not torch.allclose(*with_and_without(), atol=1e-3)
    head.eval()
    torch.testing.assert_close(*with_and_without())
