"""Exported models: the network runs in another engine, between our own first and last steps."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from facade.errors import FacadeError
from facade.models.weights import DESCRIPTION_KEY, Description, Model
from facade.structures import Array

SUFFIXES = {"onnx": ".onnx", "openvino": ".xml"}

Engine = Callable[[Array], Sequence[Array]]


def import_extra(name: str) -> Any:
    # OpenVINO reports its use to its maker, unless it finds its telemetry package missing.
    sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
    try:
        return import_module(name)
    except ImportError as error:
        if name == "onnxruntime" and sys.version_info >= (3, 15):
            raise FacadeError(
                "ONNX Runtime has no build for this Python; use Python 3.14, or export with "
                "--format openvino"
            ) from error
        raise FacadeError(
            f"exported models need {name}: pip install 'facade-parsing[export]'"
        ) from error


def load_exported(path: Path) -> Model:
    is_onnx = path.suffix.lower() == ".onnx"
    library = import_extra("onnxruntime" if is_onnx else "openvino")
    try:
        engine, text = (_onnx_engine if is_onnx else _openvino_engine)(library, path)
    except Exception as error:  # each engine has errors of its own
        raise FacadeError(f"{path}: cut short, or not a model that facade exported") from error
    description = Description.from_json(text, path)

    def forward(images: Tensor) -> Tensor | list[Tensor]:
        pixels = images.permute(0, 2, 3, 1).contiguous().numpy()
        outputs = [torch.from_numpy(output) for output in engine(pixels)]
        return outputs if len(outputs) > 1 else outputs[0]

    network = description.build().eval()
    network.forward = forward
    return Model(network, description)


def _onnx_engine(onnxruntime: Any, path: Path) -> tuple[Engine, str]:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # we need the cores
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    text = session.get_modelmeta().custom_metadata_map[DESCRIPTION_KEY]
    return lambda images: session.run(None, {"images": images}), text


def _openvino_engine(openvino: Any, path: Path) -> tuple[Engine, str]:
    core = openvino.Core()
    model = core.read_model(path)
    # Left to itself it drops to 16 bits on some CPUs, which moves the boxes.
    compiled = core.compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    text = model.get_rt_info(DESCRIPTION_KEY).astype(str)
    return lambda images: compiled.create_infer_request().infer(images).to_tuple(), text
