"""A sweep as the papers' table."""

from facade.evaluation.resampling import difference_interval
from facade.reports.published import protocol_differences, published
from facade.reports.settings import identity, in_effect, variant_settings
from facade.reports.sweep import Sweep, Variant
from facade.reports.typesetting import Row, Table

OBJECT_SCORES = {
    "ap_mask": "Mask AP",
    "ap50_mask": "AP50",
    "ap75_mask": "AP75",
    "aps_mask": "APs",
    "apm_mask": "APm",
    "apl_mask": "APl",
    "ar_hidden": "Recall, hidden",
    "ap_box_100": "Box AP, capped",
    "ap_mask_100": "Mask AP, capped",
    "pixel_accuracy": "Pixel accuracy",
}
PIXEL_SCORES = {
    "f1": "F1",
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "miou": "mIoU",
}
METHOD = (
    "Scores are in %: the mean and deviation over seeds or folds. The last column is the "
    "difference in {}, with an interval that joins a bootstrap over test photos with the spread "
    "between seeds, where a row has several."
)
NO_EFFECT = "{} trains just as the first row does, so it shows no effect."
BRACKETS = "Published figures are in brackets. Capped means COCO's 100 detections a photo."


def make_table(sweep: Sweep) -> Table:
    baseline = sweep.variants[0]
    has_objects = [bool(variant.values("test/ap_mask").size) for variant in sweep.variants]
    scores = OBJECT_SCORES if any(has_objects) else {}
    if not all(has_objects):
        scores = scores | PIXEL_SCORES
    main = "ap_mask" if has_objects[0] else "f1"
    rows, notes = [], [METHOD.format(scores[main])]
    for variant, finds_objects in zip(sweep.variants, has_objects, strict=True):
        row = _row(variant, scores)
        if variant is not baseline and _is_same_job(variant, baseline):
            notes.append(NO_EFFECT.format(variant.name))
        elif variant is not baseline and finds_objects == has_objects[0]:
            row |= _against(variant, baseline, f"test/{main}")
        if published(variant.config):
            steps = variant.values("train/steps").mean()
            notes += [BRACKETS, *protocol_differences(variant.config, steps)]
        rows.append(row)
    if not any(has_objects):
        rows += _class_rows(baseline)
    notes += [f"Unfinished, and not counted: {folder}" for folder in sweep.unfinished]
    return Table(scores, rows, list(dict.fromkeys(notes)))


def _is_same_job(*variants: Variant) -> bool:
    return len({identity(variant_settings(in_effect(v.config))) for v in variants}) == 1


def _row(variant: Variant, scores: dict[str, str], region: str = "") -> Row:
    row: Row = {
        "variant": variant.name,
        "runs": len(variant.runs),
        "steps": variant.values("train/steps").mean(),
    }
    paper = {} if region else published(variant.config)
    for key in scores:
        values = 100 * variant.values(
            f"test/{region}/{key.removeprefix('m')}" if region else f"test/{key}"
        )
        row[key] = values.mean() if len(values) else None
        row[f"{key}_deviation"] = values.std(ddof=1) if len(values) > 1 else None
        row[f"{key}_published"] = paper.get(key)
    return row


def _class_rows(variant: Variant) -> list[Row]:
    """As in the patch ConvNet's Table 4."""
    regions = variant.config["data"]["regions"]
    return [
        _row(variant, PIXEL_SCORES, name) | {"variant": f"the first, {name} alone"}
        for name in regions
    ]


def _against(variant: Variant, baseline: Variant, key: str) -> Row:
    interval = difference_interval(variant.photo_scores(), baseline.photo_scores())
    if interval is None:
        return {}
    difference = variant.values(key).mean() - baseline.values(key).mean()
    return {
        "difference": 100 * difference,
        "difference_low": 100 * interval[0],
        "difference_high": 100 * interval[1],
    }
