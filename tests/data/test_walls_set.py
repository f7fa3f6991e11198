import json
from pathlib import Path

import numpy as np
import pytest
from helpers import save_image

from facade.data.datasets import DataConfig
from facade.data.readers.walls import LABELS, read_walls
from facade.errors import FacadeError


def test_labels_follow_a_photo_that_was_fetched_at_another_size():
    image = json.loads((LABELS / "val.json").read_bytes())["images"][0]
    Path("data/walls").mkdir(parents=True)

    def main_outline(factor):
        blank = np.zeros((factor * image["height"], factor * image["width"], 3))
        save_image(Path("data", image["file_name"]), blank)
        (record,) = read_walls(Path("data/walls"))
        return record.load().walls[0].outline

    assert np.allclose(main_outline(2), 2 * main_outline(1))


def test_the_authors_merged_set_is_not_mixed_with_the_sets_that_it_repeats():
    with pytest.raises(FacadeError, match="use it alone"):
        DataConfig(["deepwindows", "cmp"], ["window"], ["other"])
