import numpy as np
from helpers import grid, wall
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pycocotools import mask as coco_mask

from facade.structures import VOID, Mask, Size, translation

SIZE = Size(9, 11)


def whole(mask, size=SIZE):
    pixels = np.zeros(size, bool)
    pixels[mask.slices] = mask.bitmap
    return pixels


@given(arrays(bool, SIZE))
def test_run_lengths_equal_those_of_pycocotools(pixels):
    expected = coco_mask.encode(np.asfortranarray(pixels, np.uint8))["counts"].decode()
    assert Mask.tight(0, 0, pixels).rle(SIZE)["counts"] == expected
    assert np.array_equal(whole(Mask.from_rle({"size": SIZE, "counts": expected})), pixels)


@given(arrays(int, 11, elements=st.integers(1, 9)))
def test_an_outline_fills_back_to_its_mask(heights):
    skyline = np.arange(9)[:, None] < heights
    outlines = Mask.tight(0, 0, skyline).outlines()
    assert np.array_equal(whole(Mask.from_polygons(outlines, SIZE)), skyline)


@given(st.integers(-200, 200), st.integers(-200, 200))
def test_a_crop_keeps_boxes_masks_and_class_map_together(x, y):
    view = wall(grid(3, 5)).warped(translation(x, y), Size(64, 64))
    assert view.instances.boxes.tolist() == [list(mask.box) for mask in view.instances.masks]
    assert len(view.instances.labels) == len(view.instances.masks)
    assert np.array_equal(view.instances.union(view.size), view.class_map.where("window"))
    assert np.array_equal(view.image[..., 0] == 30, view.class_map.where("window"))


def test_a_crop_that_removes_one_of_two_windows_leaves_one():
    view = wall([(5, 5, 20, 20), (100, 5, 120, 20)]).warped(translation(10, 0), Size(64, 64))
    assert view.instances.boxes.tolist() == [[15, 5, 30, 20]]
    assert (view.class_map.ids[:, :10] == VOID).all()
