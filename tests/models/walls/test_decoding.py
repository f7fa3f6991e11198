import numpy as np
import pytest
import shapely
import torch
from hypothesis import given
from hypothesis import strategies as st

from facade.models.walls import cells as head
from facade.models.walls.decoding import find_walls
from facade.models.walls.outlines import outline_of
from facade.structures import Mask, Size, box_corners

CELLS, PHOTO = 28, Size(600, 800)


def ideal_outputs(walls):
    """What a perfect head would give for (box in fractions, storeys, is main)."""
    cells = torch.zeros(head.KERNEL.stop, CELLS, CELLS)
    cells[head.INSIDE], cells[head.OVERLAP] = -9, 4
    embeddings = torch.zeros(head.EMBEDDING, 2 * CELLS, 2 * CELLS)
    for number, (box, storeys, is_main) in enumerate(walls):
        low, high = torch.tensor(box).view(2, 2, 1, 1)
        centres, fine = map(head.cell_centres, (cells, embeddings))
        own, own_fine = (((x > low) & (x < high)).all(0) for x in (centres, fine))
        sides = torch.cat([1 - low / centres, (high - centres) / (1 - centres)]).logit(1e-4)
        cells[head.SIDES, own] = sides[:, own]
        cells[head.INSIDE, own], cells[head.MAIN, own] = 9, 9 if is_main else -9
        cells[head.STOREYS, own] = np.log(storeys / (4 * (box[3] - box[1])))
        cells[head.KERNEL.start + number, own] = 60
        embeddings[number] = 2.0 * own_fine - 1
    return cells.numpy(), embeddings.numpy()


def test_a_terrace_gives_a_wall_for_each_house_and_the_main_one_first():
    boxes = [(0, 0.25, 0.5, 0.75), (0.5, 0.125, 0.75, 0.75), (0.75, 0.5, 1, 0.75)]
    outputs = ideal_outputs([(boxes[0], 2, False), (boxes[1], 5, True), (boxes[2], 1, False)])
    main, *others = find_walls(*outputs, PHOTO)
    assert sorted(round(wall.storeys) for wall in others) == [1, 2]
    assert main.storeys == pytest.approx(5, rel=0.02) and main.score > 0.9
    assert len(main.outline) == 4
    assert shapely.Polygon(main.outline).bounds == pytest.approx((400, 75, 600, 450), abs=4)
    assert max(wall.outline[:, 0].max() for wall in others) == PHOTO.width


def test_a_photo_with_no_building_or_only_a_speck_of_one_gives_no_wall():
    assert find_walls(*ideal_outputs([]), PHOTO) == []
    assert find_walls(*ideal_outputs([((0.5, 0.5, 0.58, 0.58), 1, True)]), PHOTO) == []


@given(st.integers(0, 10_000))
def test_an_outline_is_a_simple_polygon_on_its_mask_and_inside_the_photo(seed):
    rng, square = np.random.default_rng(seed), Size(336, 336)
    pixels = np.zeros(square, bool)
    for _ in range(rng.integers(1, 4)):
        box = np.concatenate([rng.uniform(-40, 130, 2), rng.uniform(200, 380, 2)])
        Mask.from_polygons([box_corners(box) + rng.normal(0, 15, (4, 2))], square).paint(pixels, 1)
    outline = outline_of(pixels, square)
    traced = np.zeros(square, bool)
    Mask.from_polygons([outline], square).paint(traced, True)
    assert shapely.Polygon(outline).is_valid
    assert outline.min() >= 0 and outline.max() <= 336
    assert (traced & pixels).sum() / (traced | pixels).sum() > 0.93
