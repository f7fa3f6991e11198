"""How right the measures are on CMP: `measures.py [val|test] [WEIGHTS]`."""

import sys
from dataclasses import replace

import numpy as np

import facade
from facade.data.datasets import DataConfig, load_parts
from facade.data.synthetic import camera_turn
from facade.evaluation.scores import compare, summarise
from facade.measure.grid import X, Y, count_storeys, lines
from facade.measure.walls import measure
from facade.structures import (
    GREY,
    Array,
    ClassMap,
    Instances,
    Prediction,
    Sample,
    Size,
    box_corners,
    project,
    warp,
)
from facade.survey.predictor import Predictor
from facade.survey.result import Result

DATA = DataConfig(["cmp"], ["window", "door", "shop"], ["other", "facade", "window"])


def true_ratio(sample: Sample) -> float:
    """The union of CMP's window boxes, over the pixels that are not background."""
    windows = sample.instances.named("window").union(sample.size)
    return windows.sum() / sample.class_map.where("window", "facade").sum()


def on_the_labels_area(sample: Sample, result: Result) -> float:
    found = result.instances.named("window").union(sample.size)
    return found.sum() / sample.class_map.where("window", "facade").sum()


def of_the_true_windows(sample: Sample, result: Result) -> float:
    scene = replace(result.sight.scene, objects=sample.instances)
    return next((wall.figures.window_wall_ratio or 0 for wall in measure(scene).walls), 0)


def ratios(samples: list[Sample], results: list[Result]) -> None:
    truth = np.array([true_ratio(sample) for sample in samples])
    estimates = {
        "ratio": [result.window_wall_ratio or 0 for result in results],
        "our windows on the labels' area": list(
            map(on_the_labels_area, samples, results, strict=True)
        ),
        "the true windows on our wall": list(
            map(of_the_true_windows, samples, results, strict=True)
        ),
        "median": [np.median(truth)],
    }
    for name, found in estimates.items():
        errors = np.subtract(found, truth)
        within, mean = np.mean(abs(errors) <= 0.05), abs(errors).mean()
        print(f"{name}: {within:.1%} within 0.05, mean error {mean:.4f}, bias {errors.mean():+.4f}")
    sides = [
        np.median([mask.area for mask in s.instances.named("window").masks]) ** 0.5 for s in samples
    ]
    thirds = np.array_split((estimates["ratio"] - truth)[np.argsort(sides)], 3)
    print("bias for small, middling and large windows:", *(f"{x.mean():+.4f}" for x in thirds))


def counts(samples: list[Sample], results: list[Result]) -> None:
    differences = []
    for sample, result in zip(samples, results, strict=True):
        windows = sample.instances.named("window").boxes
        storeys = count_storeys(windows, sample.instances.named("door", "shop").boxes)
        truth = len(set(lines(windows, Y))), len(set(lines(windows, X))), storeys
        differences.append(
            np.subtract([result.rows or 0, result.columns or 0, result.storeys or 0], truth)
        )
    for name, errors in zip(("rows", "columns", "storeys"), np.abs(differences).T, strict=True):
        print(f"{name}: {np.mean(errors == 0):.1%} exact, {np.mean(errors <= 1):.1%} within one")


def edge_error(boxes: Array, homography: Array) -> float:
    """The median angle, in degrees, between true window edges and the axes."""
    corners = project(homography, box_corners(boxes))
    edges = np.abs(corners - np.roll(corners, 1, axis=1))
    return float(np.degrees(np.median(np.arctan2(edges.min(2), edges.max(2)))))


def angled(predictor: Predictor, samples: list[Sample], results: list[Result]) -> None:
    rng, errors, changes = np.random.default_rng(0), [], []
    for sample, frontal in zip(samples, results, strict=True):
        turn, size = camera_turn(sample.size, rng.uniform(-40, 40), rng.uniform(-20, 20))
        result = predictor(warp(sample.image, turn, size, fill=GREY))
        changes.append(abs((result.window_wall_ratio or 0) - (frontal.window_wall_ratio or 0)))
        for shape in filter(None, (wall.shape for wall in result.measurement.walls[:1])):
            errors.append(
                edge_error(sample.instances.named("window").boxes, shape.to_frontal @ turn)
            )
    median, most = np.quantile(errors, [0.5, 0.9])
    print(f"angled: {len(errors)} of {len(samples)} rectified; edge error {median:.2f} degrees")
    print(f"  (median; 90% under {most:.2f}); the ratio moves by {np.mean(changes):.4f} on average")


def mosaic(samples: list[Sample], columns: int) -> Sample:
    """Facades side by side, each at its own size in a cell as large as the largest."""
    cell = Size(*np.max([sample.size for sample in samples], axis=0).tolist())
    image = np.full(
        (-(-len(samples) // columns) * cell.height, columns * cell.width, 3), GREY, np.uint8
    )
    parts = []
    for number, sample in enumerate(samples):
        y, x = np.multiply(divmod(number, columns), cell).tolist()
        image[y : y + sample.size.height, x : x + sample.size.width] = sample.image
        parts.append(sample.instances.shifted(x, y))
    blank = ClassMap(np.zeros(image.shape[:2], np.uint8), ("other",))
    return Sample(
        "mosaic", "cmp", image, Instances.concatenate(parts), blank, samples[0].labelled | {"other"}
    )


def window_ap(predictor: Predictor, samples: list[Sample]) -> float:
    found = (Prediction(predictor.find(sample.image).instances) for sample in samples)
    comparisons = [compare(s, f, ["window"]) for s, f in zip(samples, found, strict=True)]
    return 100 * summarise(comparisons, ["window"])["ap_mask"]


def main(part: str = "test", weights: str = "shipped") -> None:
    parts, predictor = load_parts(DATA, "paper"), facade.load(weights)
    samples = [record.load() for record in parts[part]]
    results = [predictor(sample.image) for sample in samples]
    ratios(samples, results)
    counts(samples, results)
    angled(predictor, samples, results)

    everything, some = facade.load(weights, min_score=0.05), samples[:: len(samples) // 24][:24]
    print(f"window mask AP of 24 facades singly: {window_ap(everything, some):.1f}")
    for columns in (6, 24):
        print(f"  in {columns} columns: {window_ap(everything, [mosaic(some, columns)]):.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
