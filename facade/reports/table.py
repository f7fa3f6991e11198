"""A sweep as the papers' table, in Markdown, CSV and LaTeX."""

import re
from dataclasses import dataclass

import numpy as np

from facade.evaluation.resampling import difference_interval
from facade.reports.published import protocol_differences, published
from facade.reports.settings import identity, in_effect, variant_settings
from facade.reports.sweep import Sweep, Variant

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
LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "±": r"$\pm$",
}

Row = dict[str, str | float | None]


@dataclass(frozen=True)
class Table:
    """Figures are in %. Each score has a mean, a `_deviation` and maybe a `_published` value."""

    scores: dict[str, str]
    rows: list[Row]
    notes: list[str]

    def cells(self) -> list[list[str]]:
        header = ["Variant", "Runs", "Steps", *self.scores.values(), "Against the first [95%]"]
        lines = [
            [
                str(row["variant"]),
                str(row["runs"]),
                f"{row['steps']:.0f}",
                *(_score(row, key) for key in self.scores),
                _difference(row),
            ]
            for row in self.rows
        ]
        return [header, *lines]

    def markdown(self) -> str:
        def text(cell: str) -> str:
            return re.sub(r"([\\`*|<>\[\]&!])", r"\\\1", " ".join(cell.split()))

        header, *lines = [f"| {' | '.join(map(text, line))} |" for line in self.cells()]
        rule = "|---" * len(self.cells()[0]) + "|"
        return "\n".join(
            [header, rule, *lines, "", *(f"- {text(note)}" for note in self.notes), ""]
        )

    def latex(self) -> str:
        def text(cell: str) -> str:
            return re.sub(
                r"[\\~^±&%$#_{}]", lambda m: LATEX.get(m[0], f"\\{m[0]}"), " ".join(cell.split())
            )

        header, *lines = [
            " & ".join(f"{{{text(cell)}}}" for cell in line) + r" \\" for line in self.cells()
        ]
        begin = rf"\begin{{tabular}}{{l{'r' * (len(self.cells()[0]) - 1)}}}"
        notes = [f"% {text(note)}" for note in self.notes]
        return "\n".join(
            [begin, r"\hline", header, r"\hline", *lines, r"\hline", r"\end{tabular}", *notes, ""]
        )

    def _repr_markdown_(self) -> str:
        return self.markdown()


def _score(row: Row, key: str) -> str:
    mean, deviation, paper = (row.get(key + suffix) for suffix in ("", "_deviation", "_published"))
    text = "-" if mean is None else f"{mean:.1f}"
    return (
        text
        + ("" if deviation is None else f" ± {deviation:.1f}")
        + (f" ({paper})" if paper else "")
    )


def _difference(row: Row) -> str:
    if row.get("difference") is None:
        return "-"
    return f"{row['difference']:+.1f} [{row['difference_low']:+.1f}, {row['difference_high']:+.1f}]"


def make_table(sweep: Sweep) -> Table:
    baseline = sweep.variants[0]
    has_objects = [bool(variant.values("test/ap_mask").size) for variant in sweep.variants]
    scores = (OBJECT_SCORES if any(has_objects) else {}) | (
        {} if all(has_objects) else PIXEL_SCORES
    )
    main = "ap_mask" if has_objects[0] else "f1"
    rows = []
    notes: dict[str, None] = {}  # in order, and each once
    for variant, comparable in zip(
        sweep.variants, np.equal(has_objects, has_objects[0]), strict=True
    ):
        row = _row(variant, scores)
        if variant is not baseline and _is_same_job(variant, baseline):
            notes[f"{variant.name} trains just as the first row does, so it shows no effect."] = (
                None
            )
        elif variant is not baseline and comparable:
            row |= _against(variant, baseline, f"test/{main}")
        if published(variant.config):
            notes[
                "Published figures are in brackets. Capped means COCO's 100 detections a photo."
            ] = None
            notes |= dict.fromkeys(
                protocol_differences(variant.config, variant.values("train/steps").mean())
            )
        rows.append(row)
    method = (
        f"Scores are in %: the mean and deviation over seeds or folds. The last column is the "
        f"difference in {scores[main]}, with an interval that joins a bootstrap over test "
        "photos with the spread between seeds, where a row has several."
    )
    unfinished = [f"Unfinished, and not counted: {folder}" for folder in sweep.unfinished]
    return Table(
        scores,
        rows + ([] if any(has_objects) else _class_rows(baseline)),
        [method, *notes, *unfinished],
    )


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
