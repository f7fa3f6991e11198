import pytest

from facade.errors import FacadeError
from facade.measure.buildings import Known, building_rows, read_facades

PHOTOS = ["north/Łódź 1.JPG", "a/x.jpg", "b/x.jpg", "=1+1.jpg"]


def read(tmp_path, content):
    (tmp_path / "f.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_facades(tmp_path / "f.csv", PHOTOS)


@pytest.mark.parametrize(
    "text",
    [
        "image,width,building,azimuth\nnorth/Łódź 1.JPG,12.5,A,270",
        "\ufeffImage;Width (m);Building;Azimuth (°)\r\nŁódź 1.jpg;12,5;A;W\r\n;;;\r\n",
        "Survey, May\n\nimage;width;building;azimuth\nŁódź 1;1,25E+01;A\u00a0;270",
        "sep=;\nimage;width_m;building;azimuth;\nnorth\\Łódź 1.JPG;12,5 m;A;-90;",
        '\nimage, building, remarks, width, azimuth\n"Ło\u0301dz\u0301 1", A , old, "12,5", west',
        "image\twidth\tbuilding\tazimuth\nC:\\photos\\north\\Łódź 1.JPG\t12.5\tA\t270°",
    ],
)
def test_a_spreadsheet_as_people_save_it(tmp_path, text):
    assert read(tmp_path, text) == {PHOTOS[0]: Known(12.5, None, "A", 270)}


def test_a_name_copied_from_our_own_table(tmp_path):
    assert read(tmp_path, "image,width\n'=1+1.jpg,3") == {"=1+1.jpg": Known(3)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("image,width\nx.jpg,3", "line 2: x.jpg may be a/x.jpg or b/x.jpg"),
        ("image,width\nc/x.jpg,3", "not among the photos"),
        ("image,width\na/x.jpg,3\na/x.jpg,4", "has a row already"),
        ("image,width\na/x.jpg,12,5", "more cells"),
        ('image,width\na/x.jpg,"1,200"', "thousands"),
        ("image,width\na/x.jpg,12 ft", "not a number"),
        ("image,width\na/x.jpg,-1", "over 0"),
        ("image,width (ft),building\na/x.jpg,1,A", "in metres"),
        ("image,width,heigth\na/x.jpg,1,1", "height"),
        ("", "columns must be"),
        ("image,building\na/x.jpg,Café".encode("cp1252"), "UTF-8"),
    ],
)
def test_what_is_ambiguous_names_its_cause(tmp_path, text, cause):
    with pytest.raises(FacadeError, match=cause):
        read(tmp_path, text)


def test_a_side_is_its_windows_over_its_walls():
    facades = [(350, 0.1, 300), (20, 0.5, 100), (90, 0.2, None), (100, 0.4, 50), (180, None, None)]
    (row,) = building_rows(
        (Known(building="A", azimuth=azimuth), {"window_wall_ratio": ratio, "facade_area_m2": area})
        for azimuth, ratio, area in facades
    )
    assert (row["north"], row["north_wall_m2"], row["east"]) == pytest.approx((0.2, 400, 0.3))
    assert (
        "south" not in row
        and "1 left out" in row["note"]
        and "east: facades count equally" in row["note"]
    )
