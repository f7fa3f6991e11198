"""The placed walls as lines on a map."""

import json
from collections.abc import Iterator
from pathlib import Path

from facade.files import write_text
from facade.results.sheets import Records, wall_rows
from facade.results.tables import rounded


def write_geojson(path: Path, records: Records) -> None:
    write_text(path, json.dumps({"type": "FeatureCollection", "features": [*_features(records)]}))


def _features(records: Records) -> Iterator[dict[str, object]]:
    for record in records():
        for wall, row in zip(record.measurement.walls, wall_rows(record), strict=True):
            if wall.match and wall.match.line:
                points = [[round(east, 8), round(north, 8)] for north, east in wall.match.line]
                yield {
                    "type": "Feature",
                    "geometry": {"type": "LineString", "coordinates": points},
                    "properties": {column: rounded(value) for column, value in row.items()},
                }
