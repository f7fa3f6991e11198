"""One photo in one row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from facade.measure.figures import Measurement

NO_WALL = "no wall was found"


@dataclass(frozen=True, kw_only=True)
class Summary:
    """The columns of summary.csv, after `image`."""

    windows: int  # the four counts cover the whole photo; the rest describe wall 1
    doors: int
    storeys: int | None = None
    window_wall_ratio: float | None = None
    door_wall_ratio: float | None = None
    shop_wall_ratio: float | None = None
    balconies: int
    shops: int
    facade_windows: int | None = None
    rows: int | None = None
    columns: int | None = None
    width_m: float | None = None
    height_m: float | None = None
    facade_area_m2: float | None = None
    window_area_m2: float | None = None
    note: str
    walls: int
    check: str = NO_WALL


def summarise(labels: Sequence[str], measurement: Measurement, notes: Sequence[str]) -> Summary:
    """`labels` are those of all the photo's objects."""
    summary = Summary(
        windows=labels.count("window"),
        doors=labels.count("door"),
        balconies=labels.count("balcony"),
        shops=labels.count("shop"),
        note="; ".join(dict.fromkeys([*_missing(measurement), *notes])),
        walls=len(measurement.walls),
    )
    if not measurement.walls:
        return summary
    main = measurement.walls[0]
    return replace(
        summary,
        storeys=main.figures.storeys,
        window_wall_ratio=main.figures.window_wall_ratio,
        door_wall_ratio=main.figures.door_wall_ratio,
        shop_wall_ratio=main.figures.shop_wall_ratio,
        facade_windows=main.figures.windows,
        rows=main.rows,
        columns=main.columns,
        width_m=main.figures.width_m,
        height_m=main.figures.height_m,
        facade_area_m2=main.figures.wall_area_m2,
        window_area_m2=main.figures.window_area_m2,
        check=main.figures.check,
    )


def _missing(measurement: Measurement) -> list[str]:
    """Why there is no ratio."""
    if not measurement.walls:
        return ["no facade in view"]
    main = measurement.walls[0].figures
    return [main.check] if main.window_wall_ratio is None and main.check else []
