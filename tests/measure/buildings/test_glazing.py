import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from facade.measure.buildings.apertures import Aperture
from facade.measure.buildings.glazing import laid_out

# On a grid, so that openings often touch one another, a floor or the wall's edge.
HALF_METRES = st.integers(-2, 24).map(lambda halves: halves / 2)
SIZES = st.integers(1, 12).map(lambda halves: halves / 2)
APERTURES = st.builds(
    lambda label, x, y, width, height: Aperture(label, (x, y, x + width, y + height)),
    *(st.sampled_from(["window", "window", "shop", "door"]), *[HALF_METRES] * 2, *[SIZES] * 2),
)
SEEN = [Aperture("window", (x, y, x + 1.2, y + 1.5)) for x in (0.9, 3.9) for y in (0.9, 3.9)]


@settings(max_examples=150)
@given(st.lists(APERTURES, max_size=12), st.floats(2, 30), st.integers(1, 4), st.floats(0, 1))
def test_openings_keep_the_ratio_inside_their_storeys_and_apart(seen, width, storeys, ratio):
    rows = laid_out(seen, width, 3 * storeys, storeys, ratio)
    glass = [shapely.box(*each.box) for row in rows for each in row if each.is_glazed]
    assert shapely.union_all(glass).area / (3 * storeys * width) == pytest.approx(ratio, abs=0.01)
    for storey, row in enumerate(rows):
        grown = shapely.buffer([shapely.box(*each.box) for each in row], 0.002, join_style="mitre")
        assert shapely.within(grown, shapely.box(0, 3 * storey, width, 3 * storey + 3)).all()
        assert shapely.union_all(grown).area == pytest.approx(shapely.area(grown).sum())


def test_openings_stand_where_they_were_seen_and_the_unseen_half_gets_their_like():
    rows = laid_out(SEEN, 12, 6, 2, ratio=0.2)
    assert np.array([each.box for row in rows for each in row if not each.is_assumed]) == (
        pytest.approx(np.array(sorted((each.box for each in SEEN), key=lambda b: b[1])), abs=0.001)
    )
    added = [each.box for row in rows for each in row if each.is_assumed]
    assert len(added) == 4 and all(box[0] > 5.1 for box in added)
