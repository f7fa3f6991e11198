"""A folder for what a frozen encoder computes, which is most of the cost of a step on a CPU."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from safetensors.torch import load_file, save
from torch import Tensor

from facade.files import write_bytes

FREE_BYTES = 10e9  # that are left on the disk; beyond that, features are computed each time


@dataclass(frozen=True)
class FeatureFolder:
    path: Path

    def get(self, key: str) -> Tensor | None:
        file = self.path / f"{key}.safetensors"
        return load_file(file)["features"] if file.exists() else None

    def put(self, key: str, features: Tensor) -> None:
        if shutil.disk_usage(self.path).free > FREE_BYTES:
            write_bytes(self.path / f"{key}.safetensors", save({"features": features}))


@contextmanager
def feature_folder(shared: str | None) -> Iterator[FeatureFolder]:
    """The folder that several runs share, or else one that lasts as long as this run."""
    if shared:
        path = Path(shared).expanduser()
        path.mkdir(parents=True, exist_ok=True)
        yield FeatureFolder(path)
    else:
        with TemporaryDirectory(prefix="facade-features-") as temporary:
            yield FeatureFolder(Path(temporary))
