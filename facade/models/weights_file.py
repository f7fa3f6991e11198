"""Weights files: safetensors whose metadata says how to build and feed the network."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from facade.errors import FacadeError
from facade.files import write_bytes
from facade.models.description import DESCRIPTION_KEY, Description
from facade.models.packing import packed, unpacked
from facade.structures import Array

FILE_NAME = "model.safetensors"
SUFFIXES = {"onnx": ".onnx", "openvino": ".xml"}  # of exports
NAMED = {name: Path(__file__).with_name(f"{name}.safetensors") for name in ("shipped", "fast")}


def weights_path(weights: str | Path) -> Path:
    """A weights file, given as itself, as its run's folder or by name."""
    path = NAMED.get(str(weights)) or Path(weights).expanduser()
    if path.is_dir():
        inside = [
            path / name for name in (FILE_NAME, *(f"model{end}" for end in SUFFIXES.values()))
        ]
        path = next(filter(Path.exists, inside), inside[0])
    if not path.is_file():
        raise FacadeError(f"{path}: no such weights file")
    return path


def write_weights(
    path: Path, description: Description, tensors: Mapping[str, Array], bits: int
) -> None:
    write_bytes(path, save(packed(tensors, bits), {DESCRIPTION_KEY: description.to_json()}))


def read_weights(path: Path) -> tuple[Description, dict[str, Array]]:
    with blaming(path), safe_open(path, "numpy") as file:
        description = Description.from_json(file.metadata()[DESCRIPTION_KEY], path)
        return description, unpacked({name: file.get_tensor(name) for name in file.offset_keys()})


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """A failure to read a file's tensors, or to use them, is reported against its name."""
    try:
        yield
    except (SafetensorError, OSError) as error:
        raise FacadeError(f"{path}: cut short, or not a safetensors file ({error})") from error
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RuntimeError) as e:
        raise FacadeError(f"{path}: not weights that facade wrote") from e
