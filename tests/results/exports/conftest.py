import pytest
from jsonschema import Draft7Validator


def array(items, **more):
    return {"type": "array", "items": items, "minItems": 1, **more}


def record(required, optional=None, is_closed=False):
    properties = required | (optional or {})
    rules = {"type": "object", "properties": properties, "required": list(required)}
    return rules | {"additionalProperties": not is_closed}


@pytest.fixture(scope="session")
def cityjson_rules():
    """What CityJSON 2.0 demands of the objects that we write. No package holds its own schema."""
    index, text = {"type": "integer", "minimum": 0}, {"type": "string"}
    kinds = {"enum": ["GroundSurface", "RoofSurface", "WallSurface", "Window", "Door"]}
    surface = record({"type": kinds}, {"parent": index, "children": array(index, minItems=0)})
    solid = {
        "type": {"const": "Solid"},
        "lod": {"enum": ["0", "1", "2", "3"]},
        "boundaries": array(array(array(array(index, minItems=3, uniqueItems=True)))),
        "semantics": record({"surfaces": array(surface), "values": array(array(index))}),
    }
    shared = {"geometry": array(record(solid, is_closed=True)), "attributes": {"type": "object"}}
    building = record({"type": {"const": "Building"}}, shared | {"children": array(text)})
    part = record({"type": {"const": "BuildingPart"}, "parents": array(text)}, shared)
    triple = array({"type": "number"}, minItems=3, maxItems=3)
    city = {
        "type": {"const": "CityJSON"},
        "version": {"const": "2.0"},
        "transform": record({"scale": triple, "translate": triple}, is_closed=True),
        "CityObjects": {"additionalProperties": {"oneOf": [building, part]}},
        "vertices": array(triple | {"items": {"type": "integer"}}),
    }
    crs = text | {"pattern": "^https://www.opengis.net/def/crs/"}
    metadata = record({}, {"referenceSystem": crs}, is_closed=True)
    return Draft7Validator(record(city, {"metadata": metadata}))
