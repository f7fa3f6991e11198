"""`facade export`: a network as ONNX or OpenVINO, for photos of any size."""

import inspect
import io
import logging
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from facade.deploy.exported import SUFFIXES, import_extra
from facade.errors import FacadeError
from facade.files import write_bytes
from facade.models.description import DESCRIPTION_KEY
from facade.models.packing import in_8_bits
from facade.models.trained import TrainedNetwork
from facade.models.weights import load_weights, save_weights
from facade.structures import Size

ALL_SUFFIXES = SUFFIXES | {"safetensors": ".safetensors"}
EXAMPLE = Size(224, 256)


class _FromPixels(nn.Module):
    """Takes (B, H, W, 3) bytes, as photos are decoded."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, inputs: tuple[Tensor, ...]) -> dict[str, Tensor]:
        return self.network(*(pixels.permute(0, 3, 1, 2) for pixels in inputs))


def export(weights: str, form: str, out: Path, int8: bool) -> Path:
    """`out` is the file, if it has the format's suffix, or else a folder for it."""
    path = _free_path(out.expanduser(), form)
    model = load_weights(weights)
    if form == "safetensors":
        save_weights(model, path, bits=8 if int8 else 16)
        return path
    if inspect.ismethod(model.network.decode):  # it needs layers of its own
        raise FacadeError(f"only dense and patch_convnet can be exported, and {weights} is neither")
    graph = _onnx_graph(model)
    if int8:
        _store_weights_in_8_bits(graph)
    (_write_onnx if form == "onnx" else _write_openvino)(graph, model.description.to_json(), path)
    return path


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
    openvino = import_extra("openvino")
    converted = openvino.Core().read_model(io.BytesIO(graph.SerializeToString()))
    converted.set_rt_info(description, DESCRIPTION_KEY)
    with TemporaryDirectory() as folder:  # OpenVINO writes two files, and neither atomically
        saved = Path(folder, "model.xml")
        openvino.save_model(converted, saved, compress_to_fp16=False)
        write_bytes(path.with_suffix(".bin"), saved.with_suffix(".bin").read_bytes())
        write_bytes(path, saved.read_bytes())


def _onnx_graph(model: TrainedNetwork) -> Any:
    import_extra("onnxscript")
    view = model.description.view(EXAMPLE, scale=1)
    inputs = model.network.inputs(np.zeros((*EXAMPLE, 3), np.uint8), view)
    # Two photos, or the batch's size would be taken as fixed.
    example = tuple(torch.from_numpy(pixels[[0, 0]]) for pixels in inputs.values())
    network = _FromPixels(model.network).eval()
    with torch.no_grad():
        output_names = list(network(example))
    free = torch.export.Dim.AUTO
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network,
            (example,),
            input_names=list(inputs),
            output_names=output_names,
            dynamic_shapes=(({0: free, 1: free, 2: free},) * len(example),),
            verbose=False,
        )
    assert program
    graph = program.model_proto
    for item in (*graph.graph.node, *graph.graph.value_info, graph.graph):
        del item.metadata_props[:]  # stack traces, with this machine's paths
    return graph


def _store_weights_in_8_bits(graph: Any) -> None:
    """Each filter or row gets its own scale. This needs no photos to calibrate on."""
    onnx = import_extra("onnx")
    as_tensor, node = onnx.numpy_helper.from_array, onnx.helper.make_node
    for tensor in list(graph.graph.initializer):
        values, name = onnx.numpy_helper.to_array(tensor), tensor.name
        if values.ndim in (2, 4) and values.size > 4096:
            whole, scales = in_8_bits(torch.tensor(values))
            tensor.CopyFrom(as_tensor(whole.numpy(), f"{name}.int8"))
            graph.graph.initializer.append(as_tensor(scales.numpy(), f"{name}.scale"))
            widened = node("Cast", [tensor.name], [f"{name}.float"], to=onnx.TensorProto.FLOAT)
            graph.graph.node.insert(0, widened)
            graph.graph.node.insert(1, node("Mul", [f"{name}.float", f"{name}.scale"], [name]))
