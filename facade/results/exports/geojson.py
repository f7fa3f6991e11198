"""The placed walls as lines on a map."""

import json
from collections.abc import Iterator
from pathlib import Path

from facade.files import replacing
from facade.results.catalogue import Catalogue
from facade.results.sheets import wall_rows
from facade.results.tables import rounded


def write_geojson(path: Path, records: Catalogue) -> None:
    with replacing(path) as partial, partial.open("w", encoding="utf-8") as file:
        file.write('{"type": "FeatureCollection", "features": [')
        for number, feature in enumerate(_features(records)):
            file.write((", " if number else "") + json.dumps(feature))
        file.write("]}")


def _features(records: Catalogue) -> Iterator[dict[str, object]]:
    for record in records:
        for wall, row in zip(record.measurement.walls, wall_rows(record), strict=True):
            if wall.match and wall.match.line:
                points = [[round(east, 8), round(north, 8)] for north, east in wall.match.line]
                yield {
                    "type": "Feature",
                    "geometry": {"type": "LineString", "coordinates": points},
                    "properties": {column: rounded(value) for column, value in row.items()},
                }
