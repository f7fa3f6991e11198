"""Running into a folder again: nothing is lost, and nothing is mixed."""

import shutil
from pathlib import Path

import pytest
from drawn_walls import Shot, table, windows
from helpers import facade, refusal

from facade.locking import locked
from facade.structures import Size
from facade.survey.predictor import Predictor

pytestmark = pytest.mark.usefixtures("looks")

HOUSE, OTHER = Shot(size=Size(240, 320)), Shot(openings=windows(2, 4), size=Size(240, 320))
EVERYTHING = ["--rectify", "--storey-height-m=3", "--format=labelme", "--format=yolo"]


def photos(*names):
    for name in names:
        HOUSE.save(f"photos/{name}")


def predict(*arguments):
    assert facade("predict", *(arguments or ["photos"]), "--out", "out") == 0


def column(name, path="out/summary.csv"):
    return [row[name] for row in table(path)]


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def put(name, text="mine"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def test_names_as_people_have_them_lose_nothing_and_stay_text(capsys):
    names = ["=1+1.jpg", "a/x.HEIC", "a/Łódź 1.JPG", "b/x.png", "b/x.webp"]
    photos(*names, "c\udce9.jpg")
    put("photos/broken.jpg")
    put("photos/._x.jpg")
    assert "broken.jpg" in refusal(capsys, "predict", "photos", "--out", "photos/out")
    expected = ["'=1+1.jpg", *names[1:], "c\\xe9.jpg"]
    assert column("image", "photos/out/walls.csv") == expected
    assert len(list(Path("photos/out/overlays").rglob("*.jpg"))) == len(expected)

    Path("photos/broken.jpg").unlink()
    for options in ([], ["--min-score=0.7"], []):
        assert facade("predict", "photos", "--out", "photos/out", *options) == 0
        assert column("image", "photos/out/summary.csv") == expected


def test_the_same_command_again_changes_nothing(looks):
    photos("a.jpg")
    predict("photos", *EVERYTHING)
    before = contents("out")
    predict("photos", *EVERYTHING)
    after = contents("out")
    assert after.keys() == before.keys() and len(looks) == 1
    assert all(after[path] == before[path] for path in before if ".records" not in path.parts)


def test_an_interrupted_run_keeps_what_it_finished_and_goes_on(monkeypatch, looks):
    photos("a.jpg", "b.jpg", "c.jpg")
    look = Predictor.look

    def interrupted(*arguments):
        if len(looks) == 2:
            raise KeyboardInterrupt
        return look(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Predictor, "look", interrupted)
        assert facade("predict", "photos", "--out", "out") != 0
    assert column("image") == ["a.jpg", "b.jpg"]
    predict()
    assert len(column("image")) == len(looks) == 3


def test_a_new_width_or_format_does_not_run_the_network_again(looks):
    photos("a.jpg")
    predict("photos", "--width-m=12")
    predict("photos", "--width-m=24", "--rectify", "--format=cityjson")
    assert (column("width_m"), column("width_m", "out/earlier-1/summary.csv")) == (
        ["24.0"],
        ["12.0"],
    )
    assert Path("out/frontal/a.jpg").exists() and len(looks) == 1


def test_earlier_results_are_added_to_or_set_aside(caplog):
    photos("a.jpg", "b.jpg")
    predict("photos/a.jpg")
    predict("photos/b.jpg")
    assert column("image") == ["a.jpg", "b.jpg"] and not Path("out/earlier-1").exists()

    put("out/overlays/mine.txt")
    predict("photos/a.jpg", "--min-score=0.9")
    assert (column("image"), len(table("out/earlier-1/summary.csv"))) == (["a.jpg"], 2)
    assert Path("out/overlays/mine.txt").exists() and "set aside whole" in caplog.text

    OTHER.save("photos/a.jpg")
    predict("photos/a.jpg", "--min-score=0.9")
    assert column("windows") == ["8"] and Path("out/earlier-2/overlays/a.jpg").exists()


def test_a_renamed_photo_counts_once_and_an_edited_table_is_kept():
    photos("a/x.jpg")
    predict("photos/a")
    predict()
    Path("photos/a/x.jpg").rename("photos/y.jpg")
    predict()
    assert column("image") == ["y.jpg"]

    put("out/summary.csv")
    next(Path("out/.records").glob("*.json")).write_text("")
    predict()
    assert Path("out/earlier-3/summary.csv").read_text() == "mine"
    assert column("image") == ["y.jpg"]


def test_a_deleted_photo_keeps_its_row_with_a_note():
    photos("a.jpg")
    OTHER.save("photos/b.jpg")
    predict()
    Path("photos/b.jpg").rename("b.jpg")
    predict()
    assert column("note") == ["", "the photo is no longer where it was"]
    Path("b.jpg").rename("photos/b.jpg")
    predict()
    assert column("note") == ["", ""]


@pytest.mark.parametrize("second", ["front.jpg", "FRONT.png"])
def test_two_photos_never_share_a_name(second, capsys):
    HOUSE.save("A/front.jpg"), OTHER.save(f"B/{second}")
    predict("A")
    before = contents()
    line = refusal(capsys, "predict", "B", "--out", "out")
    assert "A/front.jpg" in line and f"B/{second}" in line and contents() == before
    predict("A", "B")
    assert column("windows") == ["12", "8"]


def test_a_second_sheet_adds_to_the_first_and_an_edited_one_replaces_itself():
    photos("a.jpg", "b.jpg", "c.jpg")
    put("1.csv", "image,width,building,azimuth\na,12,A,N\nc,12,C,N\n")
    put("2.csv", "image,width,building,azimuth\nb,12,B,S\n")
    for sheet in ("1.csv", "2.csv"):
        predict("photos", "--facades", sheet)
    assert column("building", "out/buildings.csv") == ["A", "B", "C"]
    put("1.csv", "image,width,building,azimuth\na,12,A,N\n")
    predict("photos", "--facades", "1.csv")
    assert column("building", "out/buildings.csv") == ["A", "B"]


def test_a_corrected_label_file_survives_a_rerun():
    photos("a.jpg")
    predict("photos", "--format=labelme")
    put("out/labelme/a.json")
    shutil.rmtree("out/overlays")
    predict("photos", "--format=labelme")
    assert Path("out/labelme/a.json").read_text() == "mine" and Path("out/overlays/a.jpg").exists()


@pytest.mark.parametrize(
    "name", ["summary.csv", "labelme/a.json", "yolo/data.yaml", "frontal/a.jpg", "overlays"]
)
def test_a_users_file_in_the_way_is_named_before_any_work(name, capsys, looks):
    photos("a.jpg")
    put(f"out/{name}")
    before = contents()
    assert f"out/{name} is in the way" in refusal(
        capsys, "predict", "photos", "--out=out", *EVERYTHING
    )
    assert contents() == before and not looks


def test_a_users_files_beside_ours_stay_and_their_photos_count():
    HOUSE.save("out/frontal/mine.jpg")
    put("out/labelme/notes.json")
    put("out/buildings.csv")
    before = contents()
    for score in (0.5, 0.6):
        predict("out", f"--min-score={score}", *EVERYTHING)
        assert column("image") == ["frontal/mine.jpg"] and before.items() <= contents().items()


def test_a_commands_own_input_is_never_moved(capsys):
    photos("a.jpg")
    put("f.csv", "image,building,azimuth\na,A,N\n")
    predict("photos", "--facades=f.csv", "--format=labelme")
    shutil.copy("f.csv", "out/buildings.csv")
    before = contents()
    for command in (
        "predict photos --facades out/buildings.csv",
        "predict out/overlays/a.jpg",
        "predict photos --walls out/labelme",
        "measure out/labelme",
    ):
        assert "choose another --out" in refusal(capsys, *command.split(), "--out", "out")
    assert contents() == before


def test_a_second_command_is_told_who_holds_the_folder(capsys):
    photos("a.jpg")
    with locked(Path("out"), "facade measure"):
        assert "in use by facade measure (process" in refusal(
            capsys, "predict", "photos", "--out=out"
        )
    predict()


def test_a_long_run_into_a_log_reports_its_progress(monkeypatch, caplog):
    photos("a.jpg", "b.jpg")
    monkeypatch.setattr("facade.progress.SECONDS_BETWEEN_LINES", 0)
    predict()
    assert caplog.messages == [
        "Photos: 1 of 2",
        "Photos: 2 of 2",
        "Results for 2 photos in out. 0 of 2 walls need a look.",
    ]
