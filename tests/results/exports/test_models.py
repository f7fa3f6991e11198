"""The three formats, through the programs and schemas that read them."""

import csv
import json
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import shapely
from drawn_buildings import COURTYARD, L_SHAPE, footprint, model, opening, wall
from honeybee_schema.model import Model as Honeybee
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyproj import Transformer
from shapely import affinity

from facade.measure.buildings.zones import zones_of
from facade.results.exports.cityjson import write_cityjson
from facade.results.exports.hbjson import write_hbjson
from facade.results.exports.idf import write_idf

AWKWARD = [
    *(opening(0, 1, 2, 1.5), opening(1, 1.5, 2, 2.5), opening(4, 7.5, 1, 1.5)),
    *(opening(5, 0, 1, 2.2, "door"), opening(5.5, 0, 3, 2.8, "shop")),
]
TWO_WINGS = shapely.MultiPolygon([L_SHAPE, shapely.box(30, 0, 40, 8)])
NAME = 'Łódź, 1;\nZone, x; ! ../"a"'


def area_vector(corners):
    return np.cross(corners, np.roll(corners, -1, axis=0)).sum(axis=0) / 2


def is_closed(rings):
    """Each edge is walked once each way."""
    edges = Counter(edge for ring in rings for edge in pairwise([*ring, ring[0]]))
    return all(count == 1 == edges[end, start] for (start, end), count in edges.items())


def simulated(building):
    """EnergyPlus's window-to-wall ratios: in all, and to the north, east, south and west."""
    write_idf(Path("a.idf"), building)
    api = pytest.importorskip("pyenergyplus.api").EnergyPlusAPI()  # built for Linux alone
    state = api.state_manager.new_state()
    api.runtime.set_console_output_status(state, False)
    status = api.runtime.run_energyplus(state, ["-D", "-d", "run", "a.idf"])
    api.state_manager.delete_state(state)
    errors = Path("run/eplusout.err").read_text(errors="replace")
    assert status == 0 and "** Severe" not in errors and "** Warning" not in errors, errors
    rows = csv.reader(Path("run/eplustbl.csv").read_text(errors="replace").splitlines())
    row = next(row for row in rows if row[1:2] == ["Gross Window-Wall Ratio [%]"])
    return [float(cell) / 100 for cell in row[2:]]


def test_energyplus_reports_the_ratio_to_each_side():
    ratios = {10: 0.15, 100: 0, 190: 0.45, 280: 0.9}
    walls = [wall(ratio, azimuth, 12, openings=AWKWARD) for azimuth, ratio in ratios.items()]
    assert simulated(model(*walls, name=NAME))[1:] == pytest.approx([*ratios.values()], abs=0.005)
    assert "assumed" in Path("a.idf").read_text().splitlines()[0]


@pytest.mark.parametrize("shape", [COURTYARD.reverse(), TWO_WINGS], ids=["courtyard", "two wings"])
def test_energyplus_runs_any_plan_and_a_shared_wall_is_not_outdoors(shape):
    turned = affinity.rotate(shapely.GeometryCollection([shape, shapely.box(-5, 0, 0, 9)]), 17)
    plan = footprint(turned.geoms[0], [turned.geoms[1]])
    side = next(n for n, side in enumerate(plan.sides) if not side.is_shared)
    building = model(wall(0.3, on=(plan, side), openings=AWKWARD))
    assert simulated(building) == pytest.approx([0.3] * 5, abs=0.005)
    assert Path("a.idf").read_text().count(", Adiabatic,") == 3


@st.composite
def buildings(draw):
    shape = draw(st.sampled_from([L_SHAPE, COURTYARD, TWO_WINGS]))
    shape = affinity.scale(shape, draw(st.floats(0.5, 2)), draw(st.sampled_from([1, -1])))
    plan = footprint(affinity.rotate(shape, draw(st.floats(0, 360))))
    sides = draw(st.sets(st.integers(0, len(plan.sides) - 1), min_size=1, max_size=3))
    seen = st.lists(st.sampled_from(AWKWARD), max_size=6)
    walls = [wall(draw(st.floats(0, 0.9)), on=(plan, n), openings=draw(seen)) for n in sides]
    return model(*walls, name=NAME)


def any_building(test):
    quick = settings(max_examples=12, suppress_health_check=[HealthCheck.too_slow])
    return quick(given(building=buildings())(test))


def volume_of(building):
    return sum(wing.area for wing in building.plan.polygons) * building.height


@any_building
def test_zones_are_closed_and_fill_the_building(building):
    zones, volume = list(zones_of(building)), 0
    assert len(zones) == 3 * len(building.plan.wings)
    for zone in zones:
        assert is_closed([[*map(tuple, face.corners.round(5))] for face in zone.faces])
        volume += sum(area_vector(face.corners) @ face.corners[0] / 3 for face in zone.faces)
    assert volume == pytest.approx(volume_of(building))


@any_building
def test_hbjson_passes_its_schema_and_keeps_the_ratios(building):
    write_hbjson(Path("a.hbjson"), building)
    read = Honeybee.model_validate_json(Path("a.hbjson").read_bytes())
    assert read.display_name == NAME
    faces = {face.identifier: face for room in read.rooms for face in room.faces}
    for name, face in faces.items():
        if face.boundary_condition.type == "Surface":
            twin = faces[face.boundary_condition.boundary_condition_objects[0]]
            assert twin.boundary_condition.boundary_condition_objects[0] == name
    for side in building.walls:
        own = [face for name, face in faces.items() if f"_side_{side.number}_{side.basis}" in name]
        whole = sum(area_vector(face.geometry.boundary) for face in own)
        glass = sum(area_vector(each.geometry.boundary) for f in own for each in f.apertures)
        assert np.degrees(np.arctan2(*whole[:2])) % 360 == pytest.approx(
            side.edge.azimuth % 360, abs=0.01
        )
        assert np.sum(glass * whole) / (whole @ whole) == pytest.approx(
            side.glazing_ratio, abs=0.01
        )


@any_building
def test_cityjson_is_a_closed_solid_that_keeps_the_ratios(cityjson_rules, building):
    write_cityjson(Path("a.city.json"), building)
    city = json.loads(Path("a.city.json").read_text())
    cityjson_rules.validate(city)
    vertices, volume = np.array(city["vertices"]) * city["transform"]["scale"], 0
    for (solid,) in (
        each["geometry"] for each in city["CityObjects"].values() if "geometry" in each
    ):
        (shell,), surfaces = solid["boundaries"], solid["semantics"]["surfaces"]
        rings = [ring for face in shell for ring in face]
        assert is_closed(rings)
        volume += sum(area_vector(vertices[ring]) @ vertices[ring[0]] / 3 for ring in rings)
        areas = [np.linalg.norm(area_vector(vertices[face[0]])) for face in shell]
        for area, surface in zip(areas, surfaces, strict=True):
            if surface["type"] == "WallSurface":
                glass = [areas[n] for n in surface["children"] if surfaces[n]["type"] == "Window"]
                ratio = building.walls[surface["side"] - 1].glazing_ratio
                assert sum(glass) / area == pytest.approx(ratio, abs=0.01)
    assert volume == pytest.approx(volume_of(building), rel=0.003)


def test_cityjson_stands_on_its_footprint():
    plan = footprint(L_SHAPE)
    write_cityjson(Path("a.city.json"), model(wall(0.2, on=(plan, 0))))
    city = json.loads(Path("a.city.json").read_text())
    assert city["metadata"]["referenceSystem"] == "https://www.opengis.net/def/crs/EPSG/0/32631"
    corners = np.array(city["vertices"][:6]) / 1000 + city["transform"]["translate"]
    positions = Transformer.from_crs(32631, 4326).transform(*corners[::-1, :2].T)
    assert np.transpose(positions) == pytest.approx(np.array(plan.rings()[0]), abs=1e-7)
