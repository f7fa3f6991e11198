import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facade.data.readers.record import Record
from facade.data.splits import FOLDS, split_records
from facade.errors import FacadeError


def records(count, group="set"):
    return [Record(f"{group}{number:03d}", group, None) for number in range(count)]


def names(part):
    return [record.name for record in part]


def test_the_paper_split_has_the_benchmarks_counts():
    counts = {
        "base": 378,
        "extended": 228,
        "etrims": 60,
        "ecp": 104,
        "artdeco": 79,
        "ruemonge": 219,
    }
    everything = [record for group, n in counts.items() for record in records(n, group)]
    assert [len(part) for part in split_records(everything, "paper").values()] == [768, 85, 215]


def test_the_paper_split_follows_the_published_rule_in_any_order():
    first = sorted(np.random.RandomState(0).permutation(60)[:12])
    assert names(split_records(records(60)[::-1], "paper")["test"]) == [
        f"set{n:03d}" for n in first
    ]


@given(st.integers(1, 80))
def test_folds_test_each_photo_once_and_never_train_on_it(count):
    folds = [split_records(records(count), fold) for fold in FOLDS]
    assert sorted(name for fold in folds for name in names(fold["test"])) == names(records(count))
    for fold in folds:
        assert sorted(names(fold["train"] + fold["test"])) == names(records(count))
        assert not fold["val"]


def test_a_set_without_an_official_split_says_so():
    with pytest.raises(FacadeError, match="no official split"):
        split_records(records(5), "official")
