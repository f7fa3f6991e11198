from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from facade.errors import FacadeError
from facade.measure.given import Given
from facade.measure.panorama import sphere
from facade.survey.sheet import read_sheet
from facade.survey.tags import read_tags

SEATTLE = {
    **{GPS.GPSLatitude: (47, 37, 13.8), GPS.GPSLatitudeRef: "N"},
    **{GPS.GPSLongitude: (122, 20, 57.48), GPS.GPSLongitudeRef: "W"},
    GPS.GPSImgDirection: 350.0,
}
SPHERE = 'GPano:ProjectionType="equirectangular"'


def camera(gps=(), xmp="", given=None, size=(40, 80)):
    exif, pixels = Image.Exif(), np.zeros((*size, 3), np.uint8)
    exif.get_ifd(IFD.GPSInfo).update(gps)
    exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = "2025:04:01 12:00:00"
    Image.fromarray(pixels).save("a.jpg", exif=exif, xmp=xmp.encode())
    return read_tags(Path("a.jpg")).overruled_by(given or Given()).camera(pixels)


def test_a_magnetic_heading_is_made_true_and_the_sheet_wins():
    found = camera(SEATTLE | {GPS.GPSImgDirectionRef: "T"})
    assert (*found.position, found.heading) == pytest.approx((47.6205, -122.3493, 350))
    magnetic = SEATTLE | {GPS.GPSImgDirectionRef: "M"}
    assert camera(magnetic).heading == pytest.approx(5, abs=0.2)  # the declination there is 15°
    assert camera(magnetic, given=Given(heading=0)).heading == 0
    elsewhere = camera(magnetic, given=Given(position=(52.4, 4.9)))
    assert (*elsewhere.position, elsewhere.heading) == pytest.approx((52.4, 4.9, 352.5), abs=0.5)


@pytest.mark.parametrize(
    "fault",
    [
        {GPS.GPSLatitude: (0, 0, 0), GPS.GPSLongitude: (0, 0, 0)},
        {GPS.GPSStatus: "V"},
        {GPS.GPSLatitude: (95, 0, 0)},
    ],
)
def test_a_camera_with_no_fix_has_no_position_and_no_magnetic_heading(fault):
    found = camera(SEATTLE | {GPS.GPSImgDirectionRef: "M"} | fault)
    assert (found.position, found.heading) == (None, None)


def test_gpano_tags_make_a_panorama_while_they_fit_it():
    found = camera(
        SEATTLE, f"<a {SPHERE}><GPano:PoseHeadingDegrees>90.5</GPano:PoseHeadingDegrees>"
    )
    assert (found.is_panorama, found.heading) == (True, 90.5)
    assert not camera().is_panorama and not camera(xmp=SPHERE, size=(60, 80)).is_panorama


def test_a_cropped_panorama_knows_where_its_horizon_is():
    area = {"ImageWidth": 1600, "ImageHeight": 400, "Left": 1800, "Top": 600}
    tags = [f'GPano:CroppedArea{name}Pixels="{value}"' for name, value in area.items()]
    xmp = " ".join([SPHERE, 'GPano:FullPanoWidthPixels="3600"', *tags])
    found = camera(xmp=xmp, size=(40, 160))
    assert sphere.rays(found, np.array([90, 30])) == pytest.approx([1, 0, 0])


def row(text):
    Path("f.csv").write_text(text, "utf-8")
    return read_sheet(Path("f.csv"), ["a.jpg"])["a.jpg"]


@pytest.mark.parametrize(
    "text",
    [
        "image,latitude,longitude,heading,heating,altitude\na,52.5,-4.25,90,gas,3",
        "Photo;Lat (°);Lng;Heading\na;52,5;\u22124,25;E",
        "image\tlat\tlon\theading\na\t52°30'00\" N\t4 deg 15' 0.0\" W\t90°",
        "image,lat,long,compass_angle\na,N 52 30,W4.25,-270",
    ],
)
def test_a_sheet_gives_a_position_as_people_type_it(text):
    assert (row(text).position, row(text).heading) == ((52.5, -4.25), 90)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("image,latitude\na,52", "two columns"),
        ("image,lat,lon\na,52,", "line 2: a position needs both"),
        ("image,lat,lon\na,487000,121000", "at most 90"),
        ("image,lat,lon\na,4 E,52 N", "not in degrees"),
    ],
)
def test_half_a_position_or_a_projected_one_is_refused(text, reason):
    with pytest.raises(FacadeError, match=reason):
        row(text)
