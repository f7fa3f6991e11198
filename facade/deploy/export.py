"""`facade export`: a network as ONNX or OpenVINO, for photos of any size."""

import io
import logging
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from facade.deploy.exported import SUFFIXES, import_extra
from facade.errors import FacadeError
from facade.files import replacing
from facade.models.weights import DESCRIPTION_KEY, Model, load_weights

OUTPUTS = {"dense": ["scores", "sides", "masks", "regions"], "patch_convnet": ["regions"]}


class _FromPixels(nn.Module):
    """Takes (B, H, W, 3) bytes, as photos are decoded."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, images: Tensor) -> Tensor:
        return self.network(images.permute(0, 3, 1, 2))


def export(weights: str, form: str, out: Path, int8: bool) -> Path:
    """`out` is the file, if it has the format's suffix, or else a folder for it."""
    model = load_weights(weights)
    if model.description.architecture not in OUTPUTS:
        raise FacadeError(f"only {' and '.join(OUTPUTS)} can be exported, and {weights} is neither")
    suffix = SUFFIXES[form]
    if out.suffix.lower() in {*SUFFIXES.values(), ".safetensors"} - {suffix}:
        raise FacadeError(f"{out}: an {form} file ends in {suffix}")
    path = out if out.suffix.lower() == suffix else out / f"model{suffix}"
    if path.exists():
        raise FacadeError(f"{path} exists already; delete it, or choose another --out")

    graph = _onnx_graph(model)
    if int8:
        _store_weights_in_8_bits(graph)
    description = model.description.to_json()
    if form == "onnx":
        graph.metadata_props.add(key=DESCRIPTION_KEY, value=description)
        with replacing(path) as partial:
            partial.write_bytes(graph.SerializeToString())
    else:
        openvino = import_extra("openvino")
        converted = openvino.Core().read_model(io.BytesIO(graph.SerializeToString()))
        converted.set_rt_info(description, DESCRIPTION_KEY)
        with replacing(path) as partial:
            openvino.save_model(converted, partial, compress_to_fp16=False)
            partial.with_suffix(".bin").replace(path.with_suffix(".bin"))
    return path


def _onnx_graph(model: Model) -> Any:
    import_extra("onnxscript")
    side = torch.export.Dim.DYNAMIC
    example = (2, 224, 256, 3) if model.network.side_multiple > 1 else (2, 163, 179, 3)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            _FromPixels(model.network).eval(),
            (torch.zeros(example, dtype=torch.uint8),),
            output_names=OUTPUTS[model.description.architecture],
            dynamic_shapes=({0: side, 1: side, 2: side},),
            verbose=False,
        )
    assert program
    graph = program.model_proto
    for item in (*graph.graph.node, *graph.graph.value_info, graph.graph):
        del item.metadata_props[:]  # stack traces, with this machine's paths
    return graph


def _store_weights_in_8_bits(graph: Any) -> None:
    """Each filter gets its own scale. This needs no photos to calibrate on."""
    onnx = import_extra("onnx")
    for tensor in list(graph.graph.initializer):
        values = onnx.numpy_helper.to_array(tensor)
        if values.ndim == 4 and values.size > 4096:
            name, scale = tensor.name, np.abs(values).max((1, 2, 3), keepdims=True) / 127 + 1e-12
            tensor.CopyFrom(
                onnx.numpy_helper.from_array(
                    np.rint(values / scale).astype(np.int8), f"{name}.int8"
                )
            )
            graph.graph.initializer.append(onnx.numpy_helper.from_array(scale, f"{name}.scale"))
            graph.graph.node.insert(
                0, onnx.helper.make_node("Mul", [f"{name}.float", f"{name}.scale"], [name])
            )
            graph.graph.node.insert(
                0,
                onnx.helper.make_node(
                    "Cast", [tensor.name], [f"{name}.float"], to=onnx.TensorProto.FLOAT
                ),
            )
