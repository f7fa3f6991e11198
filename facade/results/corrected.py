"""A record with a person's correction in it. This is the only way from one to the figures."""

from dataclasses import replace

from facade.classes import nearest_class
from facade.measure.figures import MeasuredWall
from facade.measure.walls import measure, measured_outlines
from facade.results.corrections import Correction, Corrections
from facade.results.drawing import DrawnWall, Status
from facade.results.record import Findings, PackedClassMap, Record
from facade.structures import Instances

PHOTO_CHANGED = "the photo has changed since it was corrected"


def up_to_date(record: Record, corrections: Corrections) -> Record:
    """With the correction that its photo has now, or with none."""
    original = uncorrected(record)
    correction, revision = corrections.read(record.photo.name)
    return replace(corrected(original, correction), revision=revision) if correction else original


def uncorrected(record: Record) -> Record:
    return replace(record.original, photo=record.photo) if record.original else record


def corrected(original: Record, correction: Correction) -> Record:
    remark = "" if correction.sha256 == original.photo.sha256 else PHOTO_CHANGED
    correction = correction.fitted(original)
    findings = _findings(correction, original.findings)
    walls = _measurable(correction.drawing.kept_walls, findings, original)
    findings = replace(findings, walls=[wall.as_outline() for wall in walls])
    given = replace(original.given, walls={n: wall.given for n, wall in enumerate(walls, start=1)})
    measured = measure(findings.scene, given)
    measurement = replace(measured, walls=list(map(_judged, measured.walls, walls, strict=True)))
    record = Record(original.photo, findings, given, measurement, original.sheet, remark, original)
    rejected = [wall for wall in correction.drawing.walls if wall.status is Status.REJECTED]
    return replace(record, rejected=[wall.as_outline() for wall in rejected])


def _findings(correction: Correction, now: Findings) -> Findings:
    background, lens = correction.background, correction.background.camera
    objects = [each.as_found(lens.size) for each in correction.drawing.objects]
    findings = replace(
        background,
        camera=replace(lens, position=now.camera.position, heading=now.camera.heading),
        objects=objects,
        classes=list(dict.fromkeys([*background.classes, *(each.label for each in objects)])),
        walls=[wall.as_outline() for wall in correction.drawing.kept_walls],
    )
    if now.class_map is None or now.camera.size != lens.size:
        return findings
    if objects == now.objects:
        return replace(findings, class_map=now.class_map)
    class_map = _repainted(now.class_map, findings.classes, findings.scene.objects)
    return replace(findings, class_map=class_map)


def _repainted(packed: PackedClassMap, classes: list[str], objects: Instances) -> PackedClassMap:
    """With these objects in the place of the model's."""
    class_map, names = packed.unpacked(), packed.names
    class_map.ids[class_map.where(*classes)] = names.index(
        nearest_class("facade", names) or names[0]
    )
    mapped = objects.named(*names)
    mapped.paint(class_map.ids, map(names.index, mapped.labels))
    return PackedClassMap.of(class_map)


def _measurable(walls: list[DrawnWall], findings: Findings, original: Record) -> list[DrawnWall]:
    """Less those that lie outside the photo."""
    outlines = [wall.as_outline() for wall in walls]
    return [walls[outlines.index(o)] for o in measured_outlines(findings.scene, original.given)]


def _judged(wall: MeasuredWall, drawn: DrawnWall) -> MeasuredWall:
    reasons = [*[PHOTO_CHANGED] * drawn.is_outdated, *wall.figures.check.split("; ")]
    accepted = drawn.accepted.split("; ") if drawn.status is Status.CONFIRMED else []
    check = "; ".join(reason for reason in reasons if reason and reason not in accepted)
    source = wall.figures.source if drawn.status is Status.UNTOUCHED else "labels"
    return replace(wall, figures=replace(wall.figures, check=check, source=source))
