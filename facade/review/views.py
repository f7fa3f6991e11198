"""What the page is told of a photo."""

from typing import Any

import cv2
import numpy as np

from facade.classes import OPENINGS
from facade.measure.figures import MeasuredWall
from facade.measure.panorama.scenes import flat_scene
from facade.measure.panorama.view import View
from facade.measure.scene import Scene
from facade.results.corrections import Correction
from facade.results.drawing import Drawing, Status
from facade.results.record import Record
from facade.review.panorama import homography
from facade.review.places import plan
from facade.structures import Size, project, scaling

Json = dict[str, Any]

ON_A_CARD = ("storeys", "windows", "window_wall_ratio", "building", "check")


def card(record: Record, correction: Correction | None, has_photo: bool) -> Json:
    """For the overview. A photo is checked once each wall is confirmed or rejected."""
    is_current = correction is not None and correction.sha256 == record.photo.sha256
    drawn = correction.drawing.walls if correction and is_current else []
    confirmed = {
        number
        for wall, number in zip(drawn, _numbers(record, Drawing(drawn, [])), strict=True)
        if wall.status is Status.CONFIRMED
    }
    walls = [
        {name: getattr(wall.figures, name) for name in ON_A_CARD}
        | {
            "pieces": [piece.round().tolist() for piece in wall.shape.pieces] if wall.shape else [],
            "isChecked": wall.figures.wall in confirmed and not wall.figures.check,
        }
        for wall in record.measurement.walls
    ]
    return _picture(record) | {
        "walls": walls,
        "rejected": sum(wall.status is Status.REJECTED for wall in drawn),
        "isChecked": is_current and all(wall["isChecked"] for wall in walls),
        "hasPhoto": has_photo,
        "notes": record.notes,
    }


def opened(record: Record, drawing: Drawing, view: View | None) -> Json:
    """For the editor."""
    scene = record.findings.scene
    return (
        _picture(record)
        | measured(record, drawing)
        | {
            "drawing": drawing,
            "isOriginal": record.original is None,
            "classes": record.findings.classes,
            "view": view,
            "hidden": _hidden_regions(flat_scene(scene, view) if view else scene),
        }
    )


def measured(record: Record, drawing: Drawing) -> Json:
    """An item for each of the drawing's walls, and the wall's number for each of its objects."""
    walls = record.measurement.walls
    holders = (opening.wall for opening in record.measurement.openings)
    return {
        "walls": [
            number and _wall(walls[number - 1], drawn.view)
            for drawn, number in zip(drawing.walls, _numbers(record, drawing), strict=True)
        ],
        "holders": [next(holders, None) if o.label in OPENINGS else None for o in drawing.objects],
        "withoutOutline": next((wall.figures for wall in walls if not wall.shape), None),
        "notes": record.notes,
        "plan": plan([record]),
    }


def _picture(record: Record) -> Json:
    return {
        "name": record.photo.name,
        "size": record.findings.camera.size[::-1],
        "edition": f"{record.photo.sha256[:12]}-{record.findings.quarter_turns}",
    }


def _numbers(record: Record, drawing: Drawing) -> list[int | None]:
    """None for a wall that is rejected, or that lies outside the photo."""
    as_found = [wall.as_outline() for wall in drawing.walls[: len(record.measurement.walls)]]
    outlines = (record.findings.walls or []) if record.original else as_found
    return [
        outlines.index(wall.as_outline()) + 1
        if wall.status is not Status.REJECTED and wall.as_outline() in outlines
        else None
        for wall in drawing.walls
    ]


def _wall(wall: MeasuredWall, drawn_in: View | None) -> Json:
    assert wall.shape
    to_frontal, span = np.array(wall.shape.to_frontal), wall.shape.span
    if wall.shape.view and drawn_in:
        to_frontal = to_frontal @ homography(drawn_in, wall.shape.view)
    return {"figures": wall.figures, "toFrontal": to_frontal.tolist(), "span": span.tolist()}


def _hidden_regions(scene: Scene) -> list[list[list[float]]]:
    """The outlines of trees, cars and the like."""
    if scene.hidden is None:
        return []
    hidden = scene.hidden.view(np.uint8)
    contours, _ = cv2.findContours(hidden, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    to_photo = scaling(Size(*hidden.shape), scene.camera.size)
    parts = (cv2.approxPolyDP(contour, 1, closed=True)[:, 0] + 0.5 for contour in contours)
    return [project(to_photo, part).round().tolist() for part in parts if len(part) > 2]
