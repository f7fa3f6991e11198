import zipfile
from pathlib import Path

import pytest

from facade.errors import FacadeError
from facade.survey.sheet import SheetRow, read_sheet

PHOTOS = ["north/Łódź 1.JPG", "a/x.jpg", "b/x.jpg", "=1+1.jpg"]


def read(content):
    Path("f.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_sheet(Path("f.csv"), PHOTOS)


@pytest.mark.parametrize(
    "text",
    [
        "image,width,building,azimuth\nnorth/Łódź 1.JPG,12.5,A,270",
        "\ufeffImage;Width (m);Building;Azimuth (°)\r\nŁódź 1.jpg;12,5;A;W\r\n;;;\r\n",
        "Survey, May\n\nimage;width;building;azimuth\nŁódź 1;1,25E+01;A\u00a0;270",
        "sep=;\nimage;width_m;building;azimuth;\nnorth\\Łódź 1.JPG;12,5 m;A;-90;",
        '\nimage, building, width, azimuth\r"Ło\u0301dz\u0301 1", A , "12,5", west',
        "image\twidth\tbuilding\tazimuth\nC:\\photos\\north\\Łódź 1.JPG\t12.5\tA\t270°",
        "image\twidth\tbuilding\tazimuth\r\nŁódź 1\t12.5\tA\tW\r\n".encode("utf-16"),
        "Photo,Facade width in cm,Address,Orientation\nŁódź 1,1250,A,West-facing",
        "image,width,building,azimuth\nŁódź 1,12.5,A,W\nŁódź 1.jpg,12.50,a,270",
    ],
)
def test_a_sheet_as_people_save_it(text):
    assert read(text) == {PHOTOS[0]: SheetRow(12.5, None, "A", 270)}


@pytest.mark.parametrize(
    ("heading", "cell", "row"),
    [
        ("width", "50 ft", SheetRow(width=15.24)),
        ("width_ft", "50", SheetRow(width=15.24)),
        ("Height [ft]", "9 m", SheetRow(height=9)),
        ("height", "12' 6\"", SheetRow(height=3.81)),
        ("azimuth", "NNE", SheetRow(azimuth=22.5)),
        ("azimuth", "south-south-west", SheetRow(azimuth=202.5)),
    ],
)
def test_feet_and_points_of_the_compass(heading, cell, row):
    assert read(f"image,{heading}\n'=1+1.jpg,{cell}") == {"=1+1.jpg": row}


@pytest.mark.parametrize("name", ["Bürohaus", "Collège", "Ærø"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_excels_own_encoding_is_read_and_named(name, encoding, caplog):
    assert read(f"image;building\na/x;{name}".encode(encoding))["a/x.jpg"].building == name
    assert ("Windows-1252" in caplog.text) == (encoding == "cp1252")


def test_other_columns_are_kept_and_an_empty_building_is_named(caplog):
    rows = read("image,building,address,osm_id\na/x,Hall,1 High St,007\nb/x,,,")
    assert rows["a/x.jpg"].other == {"address": "1 High St", "osm_id": "007"}
    assert rows["b/x.jpg"].building == ""
    assert "'address', 'osm_id'" in caplog.text and "line 3 (b/x.jpg)" in caplog.text


def write_workbook(path, rows, merged):
    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    cells = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    link = '<Relationships><Relationship Id="a" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    parts = {
        "_rels/.rels": link.format(f"{kinds}/officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link.format(f"{kinds}/worksheet", "worksheets/a.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{kinds}"><sheets><sheet name="Walls" r:id="a"/>'
        "</sheets></workbook>",
        "xl/worksheets/a.xml": f"<worksheet><sheetData>{cells}</sheetData>"
        f'<mergeCells><mergeCell ref="{merged}"/></mergeCells></worksheet>',
    }
    with zipfile.ZipFile(path, "w") as file:
        for name, content in parts.items():
            file.writestr(name, content)


def test_a_workbook_with_a_merged_cell():
    rows = [["Survey"], ["image", "building", "width", "id"], ["a/x", "Hall", 12.125, 101], ["b/x"]]
    write_workbook("f.xlsx", rows, merged="B3:B4")
    assert read_sheet(Path("f.xlsx"), PHOTOS) == {
        "a/x.jpg": SheetRow(12.125, building="Hall", other={"id": "101"}),
        "b/x.jpg": SheetRow(building="Hall", other={"id": ""}),
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("image,width\nx.jpg,3", "line 2: x.jpg may be a/x.jpg or b/x.jpg"),
        ("image,width\nc/x.jpg,3", "not among the photos"),
        ("image,width\na/x.jpg,3\na/x.jpg,4", "has a row already, in line 2"),
        ("image,width\na/x.jpg,12,5", "more cells"),
        ('image,width\na/x.jpg,"1,200"', "thousands"),
        ('image,building\na/x.jpg,"A\nb/x.jpg,B', "line 2: a quotation mark"),
        ("image,width\na/x.jpg,12 yd", "not in metres or feet"),
        ("image,width\na/x.jpg,12-14", "not a number"),
        ("image,width\na/x.jpg,1e-9", "from 0.1"),
        ("image,azimuth\na/x.jpg,400", "360"),
        ("image,width,heigth\na/x.jpg,1,1", "is the height"),
        ("image,width_m,width_ft\na/x.jpg,1,1", "two columns"),
        ("image,width\n,\n", "no rows"),
        ("", "columns must be"),
        (b"PK\x03\x04", "as a workbook"),
    ],
)
def test_what_is_ambiguous_names_its_cause(text, cause):
    with pytest.raises(FacadeError, match=cause):
        read(text)
