import json
from pathlib import Path

import numpy as np
import pytest
import shapely
from drawn_streets import MAP, position
from pyproj import Transformer

from facade.errors import FacadeError
from facade.survey.footprints import Footprints

HOUSE = shapely.box(-6, 16, 6, 26)


def feature(shape=HOUSE, crs="OGC:CRS84", **members):
    to_crs = Transformer.from_crs(MAP.crs, crs, always_xy=True).transform
    mapped = shapely.transform(shape, lambda points: np.column_stack(to_crs(*points.T)))
    return {"type": "Feature", "geometry": mapped.__geo_interface__} | members


def collection(*features, **members):
    return json.dumps({"type": "FeatureCollection", "features": features} | members)


def near(text, encoding="utf-8"):
    Path("f.geojson").write_text(text, encoding)
    return Footprints(Path("f.geojson")).for_photo(position(0, 0), "")


@pytest.mark.parametrize(
    ("crs", "metric"),
    [
        ("urn:ogc:def:crs:OGC:1.3:CRS84", 32631),
        ("urn:ogc:def:crs:EPSG::4326", 32631),
        ("urn:ogc:def:crs:EPSG::28992", 28992),
        ("EPSG:7415", 28992),
        ("EPSG:25832", 25832),  # whose north is three degrees off here
        ("EPSG:3857", 32631),  # whose metres are not metres
    ],
)
def test_any_named_crs_gives_true_lengths_and_azimuths(crs, metric):
    named = {"type": "name", "properties": {"name": crs}}
    (found,) = near(collection(feature(HOUSE.reverse(), crs), crs=named), "utf-8-sig")
    sides = sorted(((side.azimuth + 1) % 360 - 1, side.length) for side in found.sides)
    expected = [(0, 12), (90, 10), (180, 12), (270, 10)]
    assert np.array(sides) == pytest.approx(np.array(expected), abs=0.02)
    assert found.epsg == metric


@pytest.mark.parametrize(
    ("members", "name"),
    [
        ({"id": 0, "properties": {"id": "b"}}, "0"),
        ({"properties": {"name": "Hall", "OSM_ID": 101.0}}, "101"),
        ({"properties": {"id": None, "identificatie": "0363"}}, "0363"),
        ({"properties": None}, "footprint 1"),
    ],
)
def test_a_building_is_named_by_its_id(members, name):
    assert [each.name for each in near(json.dumps(feature(**members)))] == [name]


def test_each_feature_is_one_building_and_neighbours_touch(caplog):
    parts = shapely.MultiPolygon(
        [HOUSE, shapely.box(-30, 16, -10, 36) - shapely.box(-25, 20, -15, 30)]
    )
    found = near(
        collection(
            feature(parts, id="a"),
            feature(shapely.box(6, 16, 12, 30), id="A"),
            feature(shapely.box(0, -20, 9, -10), id="a"),
            feature(shapely.Polygon([(20, 0), (30, 10), (30, 0), (20, 10)]), id="crossed"),
            feature(shapely.box(500, 0, 510, 10), id="far"),
            feature(shapely.Point(0, 5)),
            {"type": "Feature", "geometry": None},
        )
    )
    assert [each.name for each in found] == ["A", "a", "a (feature 3)", "crossed"]
    assert sorted(round(wing.area) for wing in found[1].polygons) == [120, 300]
    assert [round(side.length) for side in found[1].sides if side.is_shared] == [10]
    assert "left out: 2" in caplog.text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a,b", "not GeoJSON"),
        ("[]", "not a GeoJSON FeatureCollection"),
        (collection(), "no polygons"),
        (collection(feature(crs="EPSG:28992")), "name its CRS"),
        (collection(feature(), crs={"properties": {"name": "EPSG:0"}}), "not known"),
        (collection(feature(), {"geometry": {"type": "Polygon", "coordinates": [1]}}), "feature 2"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, reason):
    with pytest.raises(FacadeError, match=reason):
        near(text)
