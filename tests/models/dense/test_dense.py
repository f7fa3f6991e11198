import tracemalloc

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from helpers import boxes_as_instances, grid, untrained

from facade.models.dense.decoding import find_objects
from facade.models.regions import region_loss
from facade.structures import VOID, Instances, Mask, Size
from facade.training.config import RunConfig, checked, composed
from facade.training.start import starting_model


def ideal_maps(instances, size):
    """What a perfect network would give."""
    cells = size.height // 4, size.width // 4
    scores, sides = torch.full((1, *cells), -9.0), torch.zeros(4, *cells)
    y, x = torch.meshgrid(*((torch.arange(n) + 0.5) * 4 for n in cells), indexing="ij")
    for number, (x0, y0, x1, y1) in enumerate(instances.boxes.tolist()):
        own = torch.from_numpy(instances[number : number + 1].union(size)[2::4, 2::4])
        distances = torch.stack([x - x0, y - y0, x1 - x, y1 - y])[:, own].clamp(min=0.01)
        sides[:, own], scores[0, own] = distances.log(), 3 - distances.amax(0) / 100
    coverage = F.avg_pool2d(torch.from_numpy(instances.union(size)).float()[None], 2)
    return scores.numpy(), sides.numpy(), (coverage.numpy() - 0.5) * 12


def overlaps(truth, found, size):
    pixels = [[part[n : n + 1].union(size) for n in range(len(part))] for part in (truth, found)]
    return [max((a & b).sum() / (a | b).sum() for b in pixels[1]) for a in pixels[0]]


def test_masks_follow_arches_and_slanted_neighbours_whose_boxes_overlap():
    size, slanted = Size(160, 192), np.array([[10.0, 10], [90, 50], [90, 80], [10, 40]])
    angles = np.linspace(0, np.pi, 20)
    arch = np.array(
        [
            *np.stack([150 + 30 * np.cos(angles), 60 - 30 * np.sin(angles)], 1),
            (120, 130),
            (180, 130),
        ]
    )
    shapes = [slanted, slanted + np.array([0, 38]), arch]
    truth = Instances.from_masks([Mask.from_polygons([s], size) for s in shapes], ["window"] * 3)
    found = find_objects(*ideal_maps(truth, size), ["window"], size)
    assert len(found) == 3
    assert min(overlaps(truth, found, size)) > 0.93


def test_a_bare_wall_gives_an_empty_result():
    size = Size(64, 64)
    assert len(find_objects(*ideal_maps(boxes_as_instances([], size), size), ["window"], size)) == 0


def test_300_windows_on_12_megapixels_stay_small_and_exact():
    view, photo = Size(600, 800), Size(3000, 4000)
    truth = boxes_as_instances(grid(15, 20, step=(40, 38), origin=(8, 8)), view)
    maps = ideal_maps(truth, view)
    tracemalloc.start()
    found = find_objects(*maps, ["window"], photo)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
    assert sorted(list(mask.box) for mask in found.masks) == sorted((truth.boxes * 5).tolist())


@pytest.mark.parametrize(("balance", "weight"), [(0, 1), (0.5, 2), (1, 4)])
def test_balance_weighs_a_pixel_by_its_labels_rarity(balance, weight):
    logits = torch.zeros(1, 2, 1, 6, requires_grad=True)
    labels = torch.tensor([[[0, 0, 0, 0, 1, VOID]]], dtype=torch.uint8)
    region_loss(logits, labels, torch.tensor([[0, 1]]), balance).backward()
    pulls = logits.grad[0, 0, 0].abs()
    assert (pulls / pulls[0]).tolist() == pytest.approx([1, 1, 1, 1, weight, 0])


def test_a_pyramid_that_grows_from_trained_weights_starts_with_their_answers():
    small = untrained("model=dense", "model.widths=[16,32,32,32]")
    same, grown = (
        starting_model(checked(RunConfig, composed("model=dense", *more)), source=small)
        for more in ([], ["model.widths=[24,32,32,32]", "model.depth=1"])
    )
    images = 255 * torch.rand(1, 3, 64, 64)
    assert same.description.options["widths"] == [16, 32, 32, 32]
    torch.testing.assert_close(grown.network.eval()(images), small.network.eval()(images))


def test_a_door_is_whole_where_a_windows_mask_would_have_a_gap():
    size = Size(128, 128)
    scores, sides, masks = ideal_maps(boxes_as_instances([(32, 16, 80, 112)], size), size)
    masks[0, 12:24, 16:26] = -6
    (door,), (window,) = (
        find_objects(scores, sides, masks, [name], size).masks for name in ("door", "window")
    )
    assert door.area > 0.98 * 48 * 96 > 0.93 * 48 * 96 > window.area


def test_a_pane_scores_less_inside_its_window_than_on_its_own():
    size, pane = Size(160, 160), (24, 24, 48, 48)

    def score_of_pane(boxes):
        scores, sides, masks = ideal_maps(boxes_as_instances(boxes, size), size)
        scores[0, 6:12, 6:12] -= 2
        found = find_objects(scores, sides, masks, ["window"], size)
        return found.scores[np.abs(found.boxes - pane).sum(1).argmin()]

    nested, alone = score_of_pane([(16, 16, 144, 144), pane]), score_of_pane([pane])
    assert nested == pytest.approx(alone / 2, rel=0.05)
