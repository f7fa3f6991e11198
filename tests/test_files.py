import errno
from itertools import permutations
from pathlib import Path

import pytest

from facade.files import PARTIAL, find_files, replacing, write_text


def test_linked_folders_are_visited_once_under_their_own_names():
    for folder in ("set/a", "set/b", "set/c", "elsewhere"):
        write_text(Path(folder, "x.jpg"), "")
    for source, target in permutations("abc", 2):
        Path("set", source, target).symlink_to(f"../{target}")
    for name, target in {"more": "../elsewhere", "same": "../elsewhere", "up": ".."}.items():
        Path("set", name).symlink_to(target)
    assert [path.parent.as_posix() for path in find_files(Path("set"), [".jpg"])] == [
        f"set/{name}" for name in ("a", "b", "c", "more")
    ]


def test_two_writers_of_one_file_do_not_mix(tmp_path):
    path = tmp_path / ("a" * 250 + ".txt")
    with replacing(path) as first:
        first.write_text("first")
        write_text(path, "second")
    assert path.read_text() == "first" and list(tmp_path.iterdir()) == [path]


def test_a_full_disk_names_the_file_and_keeps_what_it_held(tmp_path):
    write_text(path := tmp_path / "table.csv", "old")
    with pytest.raises(OSError, match=r"No space.*table\.csv"), replacing(path) as partial:
        partial.write_text("ha")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_what_a_killed_process_left_is_cleared_but_not_a_living_ones(tmp_path):
    dead, living = (tmp_path / f"{PARTIAL}{process}-00.jpg" for process in (99_999_999, 1))
    elsewhere = tmp_path / f"{PARTIAL}99999999-1-00.jpg"  # on a machine with a longer name
    for partial in (dead, living, elsewhere):
        partial.touch()
    write_text(tmp_path / "a.txt", "")
    assert living.exists() and elsewhere.exists() and not dead.exists()
