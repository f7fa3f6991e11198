"""A run's scores as tables for the terminal."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

AP_COLUMNS = {"AP": "ap", "AP50": "ap50", "AP75": "ap75", "APs": "aps", "APm": "apm", "APl": "apl"}
PIXEL_COLUMNS = {"Accuracy": "accuracy", "Precision": "precision", "Recall": "recall", "F1": "f1"}
WALL_COLUMNS = {
    "Right": "wall_right",
    "IoU": "wall_iou",
    "Storeys exact": "storeys_exact",
    "False walls": "false_walls",
    "Hidden error": "hidden_error",
}
MEASURE_COLUMNS = {
    "Unflagged": "unflagged",
    "Of those, right": "unflagged_right",
    "Ratio within 0.05": "ratio_within",
    "If unflagged": "unflagged_ratio_within",
    "Its error": "ratio_error",
    "The median's": "median_ratio_error",
}


def print_scores(
    scores: Mapping[str, float], part: str, classes: Sequence[str], datasets: Sequence[str]
) -> None:
    """`scores` are one part's, without its prefix."""
    objects = {
        f"{kind}{note}": [f"{key}_{kind}{suffix}" for key in AP_COLUMNS.values()]
        for kind in ("box", "mask")
        for suffix, note in (("", ""), ("_100", ", 100 a photo"))
    }
    if len(classes) > 1:
        objects |= {
            f"mask, {c}": [f"{c}/{key}_mask" for key in AP_COLUMNS.values()] for c in classes
        }
    regions = [key.removesuffix("/iou") for key in scores if key.endswith("/iou")]
    pixels = {
        name: [f"{name}/{key}" for key in (*PIXEL_COLUMNS.values(), "iou")] for name in regions
    }
    pixels["All"] = [*PIXEL_COLUMNS.values(), "miou"]
    keys = ["pixel_accuracy", "ap_mask", "f1", "miou"]
    sets = {name: [f"{name}/{key}" for key in keys] for name in datasets} | {"All": keys}

    walls, measures = (
        {name: [f"{name}/{key}" for key in columns.values()] for name in datasets}
        for columns in (WALL_COLUMNS, MEASURE_COLUMNS)
    )

    console = Console()
    for title, columns, rows in (
        ("Objects", [*AP_COLUMNS], objects),
        ("Pixels", [*PIXEL_COLUMNS, "IoU"], pixels),
        ("Data set", ["Window pixel accuracy", "Mask AP", "F1", "mIoU"], sets),
        ("Wall 1", [*WALL_COLUMNS], walls),
        ("Measured", [*MEASURE_COLUMNS], measures),
    ):
        table = Table(f"{title} ({part}, %)", *columns, box=box.SIMPLE_HEAD)
        for name, row in rows.items():
            if any(key in scores for key in row):
                table.add_row(
                    Text(name), *(f"{100 * scores[k]:.1f}" if k in scores else "-" for k in row)
                )
        if table.row_count:
            console.print(table)
