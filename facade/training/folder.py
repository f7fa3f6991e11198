"""A run's folder: who may write into it, and in what order, so that nothing is ever lost."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from omegaconf import DictConfig, OmegaConf

from facade.data.readers.record import Record
from facade.data.splits import SPLIT_FILE, Parts, save_split
from facade.errors import FacadeError
from facade.evaluation.resampling import FILE_NAME as PHOTO_SCORES
from facade.evaluation.resampling import PhotoScores
from facade.files import CONFIG, METRICS, replacing, write_text
from facade.locking import locked
from facade.models.weights_file import FILE_NAME as WEIGHTS
from facade.reports.settings import read_config
from facade.training.saving import CHECKPOINT
from facade.written import RECORD, refuse_existing, rewriting

PICTURES = "pictures"
SCORES = (METRICS, PHOTO_SCORES, PICTURES)
# While a finished run is extended, these wait here, and its scores stay with their own weights.
PENDING = {WEIGHTS: "checkpoints/next.safetensors", CONFIG: "checkpoints/next.yaml"}


def latest(folder: Path, name: str) -> Path:
    """A run's config or weights, or those of its unfinished extension."""
    pending = folder / PENDING[name]
    return pending if pending.exists() else folder / name


def holds_run(folder: Path) -> bool:
    return read_config(folder / CONFIG) is not None


class RunFolder:
    """`source` is the run that is resumed: this one, or another that is left as it is."""

    def __init__(self, path: Path, source: Path | None) -> None:
        self.path, self.source = path, source
        self.in_place = source is not None and source.resolve() == path.resolve()
        self.checkpoint = source / CHECKPOINT if source and (source / CHECKPOINT).exists() else None
        marks = METRICS, PENDING[CONFIG]
        is_extended = self.in_place and any((path / name).exists() for name in marks)
        self.config, self.weights = (
            path / (PENDING[name] if is_extended else name) for name in (CONFIG, WEIGHTS)
        )

    @contextmanager
    def held(self) -> Iterator[None]:
        """Refuse a folder in which the run would replace something, and keep others out."""
        with locked(self.path, "facade train"):
            if self.source and not self.checkpoint and (self.source / WEIGHTS).exists():
                raise FacadeError(
                    f"{self.source / CHECKPOINT} is gone, so the run cannot go on; start a new "
                    f"one from its weights with init_from={self.source}"
                )
            if not self.in_place:
                if holds_run(self.path):
                    raise FacadeError(
                        f"{self.path} already holds a run; continue it with resume={self.path}, "
                        "or choose another hydra.run.dir"
                    )
                state = [CONFIG, WEIGHTS, str(CHECKPOINT), SPLIT_FILE, *PENDING.values()]
                refuse_existing(self.path, [*state, *SCORES])
            yield

    @contextmanager
    def filling(self, cfg: DictConfig, parts: Parts, test: list[Record]) -> Iterator[None]:
        """Store what a resume needs, and put the results to come on record."""
        results = [WEIGHTS, METRICS, PHOTO_SCORES, *map(picture_name, test)]
        from_before_records = self.in_place and not (self.path / RECORD).exists()
        with rewriting(self.path, results, all_ours=from_before_records):
            self._keep_scores(test)
            if self.source and self.checkpoint and not self.in_place:
                _copy(self.checkpoint, self.path / CHECKPOINT)
                if (weights := latest(self.source, WEIGHTS)).exists():
                    _copy(weights, self.weights)
            stored = OmegaConf.merge(cfg, {"resume": None})
            write_text(self.config, OmegaConf.to_yaml(stored, resolve=True))
            if not (self.in_place and self.checkpoint):
                save_split(parts, self.path)
            yield

    def _keep_scores(self, test: list[Record]) -> None:
        if not (self.in_place and (self.path / PHOTO_SCORES).exists()):
            return
        if len(test) < (scored := len(PhotoScores.load(self.path).names)):
            raise FacadeError(
                f"{self.path} has scores on {scored} test photos, and this would replace them "
                f"with scores on {len(test)}; add hydra.run.dir=NEW to go on in a copy"
            )

    def finish(self, scored: Path, metrics: dict[str, float], test: list[Record]) -> None:
        for outdated in (METRICS, *map(picture_name, test)):
            (self.path / outdated).unlink(missing_ok=True)
        for name in PENDING:
            latest(self.path, name).replace(self.path / name)
        store_scores(scored, metrics, self.path)


def store_scores(scored: Path, metrics: dict[str, float], folder: Path) -> None:
    """Copy what the scoring left in a scratch folder. The metrics come last, and mark the end."""
    for path in filter(Path.is_file, scored.rglob("*")):
        _copy(path, folder / path.relative_to(scored))
    write_text(folder / METRICS, json.dumps(metrics, indent=1) + "\n")


def picture_name(record: Record) -> str:
    return f"{PICTURES}/{record.name}.jpg"


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as partial:
        shutil.copyfile(source, partial)
