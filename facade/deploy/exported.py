"""Exported models: the layers run in another engine, between our own first and last steps."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import torch

from facade.errors import FacadeError
from facade.models.description import DESCRIPTION_KEY, Description
from facade.models.network import View
from facade.models.trained import TrainedModel
from facade.structures import Array, Prediction

SUFFIXES = {"onnx": ".onnx", "openvino": ".xml"}

type Engine = Callable[[dict[str, Array]], dict[str, Array]]


@dataclass(frozen=True)
class ExportedModel(TrainedModel):
    engine: Engine
    description: Description

    def _predict(self, photo: Array, view: View) -> Prediction:
        network_class = self.description.network_class
        outputs = self.engine(network_class.inputs(photo, view))
        return network_class.decode({k: torch.from_numpy(v) for k, v in outputs.items()}, view)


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
            f"exported models need {name}: in a clone of the project, run pip install '.[export]'"
        ) from error


def load_exported(path: Path) -> ExportedModel:
    is_onnx = path.suffix.lower() == ".onnx"
    library = import_extra("onnxruntime" if is_onnx else "openvino")
    try:
        engine, text = (_onnx_engine if is_onnx else _openvino_engine)(library, path)
    except Exception as error:  # each engine has errors of its own
        raise FacadeError(f"{path}: cut short, or not a model that facade exported") from error
    return ExportedModel(engine, Description.from_json(text, path))


def _onnx_engine(onnxruntime: Any, path: Path) -> tuple[Engine, str]:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # we need the cores
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    names = [output.name for output in session.get_outputs()]

    def run(inputs: dict[str, Array]) -> dict[str, Array]:
        return dict(zip(names, session.run(names, inputs), strict=True))

    return run, session.get_modelmeta().custom_metadata_map[DESCRIPTION_KEY]


def _openvino_engine(openvino: Any, path: Path) -> tuple[Engine, str]:
    core = openvino.Core()
    model = core.read_model(path)
    # Left to itself it drops to 16 bits on some CPUs, which moves the boxes.
    compiled = core.compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})

    def run(inputs: dict[str, Array]) -> dict[str, Array]:
        outputs = compiled.create_infer_request().infer(inputs)
        return {port.any_name: values for port, values in outputs.items()}

    return run, model.get_rt_info(DESCRIPTION_KEY).astype(str)
