"""`facade export`: a network as ONNX or OpenVINO, for photos of any size."""

import io
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from facade.deploy.exported import engine, without_telemetry
from facade.deploy.quantising import calibration_inputs, quantised
from facade.deploy.tracing import onnx_graph
from facade.errors import FacadeError
from facade.files import write_bytes
from facade.models.description import DESCRIPTION_KEY
from facade.models.weights import load_weights, save_weights
from facade.models.weights_file import SUFFIXES

ALL_SUFFIXES = SUFFIXES | {"safetensors": ".safetensors"}


def export(weights: str, form: str, out: Path, int8: bool, photos: Sequence[Path] = ()) -> Path:
    """`out` is the file, if it has the format's suffix, or else a folder for it.

    `photos` calibrate a graph in 8 bits; without any, drawn facades do.
    """
    if photos and (form == "safetensors" or not int8):
        raise FacadeError("--calibrate goes with --int8, and --format onnx or openvino")
    path = _free_path(out.expanduser(), form)
    model = load_weights(weights)
    if form == "safetensors":
        save_weights(model, path, bits=8 if int8 else 16)
        return path
    if model.network.decodes_with_layers:
        raise FacadeError(f"only dense and patch_convnet can be exported, and {weights} is neither")
    if int8 and form == "onnx" and sys.version_info >= (3, 15):
        raise FacadeError(
            "ONNX Runtime, which calibrates this format, has no build for this Python; use "
            "Python 3.14, or --format openvino"
        )
    examples = calibration_inputs(model.description, photos) if int8 else []
    graph = onnx_graph(model) if form == "onnx" else _in_openvino(onnx_graph(model))
    if int8:
        graph = quantised(graph, examples)
    (_write_onnx if form == "onnx" else _write_openvino)(graph, model.description.to_json(), path)
    return path


def _in_openvino(graph: Any) -> Any:
    return engine().read_model(io.BytesIO(graph.SerializeToString()))


def _free_path(out: Path, form: str) -> Path:
    suffix = ALL_SUFFIXES[form]
    if out.suffix.lower() in set(ALL_SUFFIXES.values()) - {suffix}:
        raise FacadeError(f"{out}: with --format {form}, the file ends in {suffix}")
    path = out if out.suffix.lower() == suffix else out / f"model{suffix}"
    for file in (path, path.with_suffix(".bin")) if form == "openvino" else (path,):
        if file.exists(follow_symlinks=False):
            raise FacadeError(f"{file} exists already; delete it, or choose another --out")
    return path


def _write_onnx(graph: Any, description: str, path: Path) -> None:
    graph.metadata_props.add(key=DESCRIPTION_KEY, value=description)
    write_bytes(path, graph.SerializeToString())


def _write_openvino(graph: Any, description: str, path: Path) -> None:
    graph.set_rt_info(description, DESCRIPTION_KEY)
    with TemporaryDirectory() as folder:  # OpenVINO writes two files, and neither atomically
        saved = Path(folder, "model.xml")
        without_telemetry("openvino").save_model(graph, saved, compress_to_fp16=False)
        write_bytes(path.with_suffix(".bin"), saved.with_suffix(".bin").read_bytes())
        write_bytes(path, saved.read_bytes())
