"""Graphs: the layers run in OpenVINO, between our own first and last steps."""

import sys
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from facade.errors import FacadeError
from facade.models.description import DESCRIPTION_KEY, Description
from facade.models.model import Model
from facade.models.precision import allows_16_bits
from facade.models.steps import View
from facade.models.weights_file import read_weights
from facade.structures import Array, Prediction


@dataclass(frozen=True)
class Graph(Model):
    request: Future[Any]  # OpenVINO's, which is compiled while the caller goes on
    description: Description
    in_use: Lock = field(default_factory=Lock)

    def _predict(self, photo: Array, view: View) -> Prediction:
        steps = self.description.steps
        inputs = steps.inputs(photo, view)
        with self.in_use:
            outputs = self.request.result().infer(inputs)
        return steps.decode({port.any_name: values for port, values in outputs.items()}, view)


def without_telemetry(name: str) -> Any:
    """OpenVINO and NNCF report their use to their maker, unless they find this package missing."""
    sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
    return import_module(name)


@cache
def engine() -> Any:
    """OpenVINO's core. Each sets a stack for signals, so if one ended, Ctrl-C could crash."""
    return without_telemetry("openvino").Core()


def load_exported(path: Path) -> Graph:
    keys = ["framework", DESCRIPTION_KEY] if path.suffix.lower() == ".onnx" else [DESCRIPTION_KEY]
    try:
        model = engine().read_model(path)
        description = Description.from_json(model.get_rt_info(keys).astype(str), path)
        is_rounded = any(layer.get_type_name() == "FakeQuantize" for layer in model.get_ops())
        request = _compiled(model, may_round=is_rounded)
        request.result()  # so that a fault shows here
    except (RuntimeError, ValueError, LookupError, TypeError) as error:
        raise FacadeError(f"{path}: cut short, or not a model that facade exported") from error
    return Graph(request, description)


def load_named(path: Path) -> Graph:
    """A named model's graph lies beside its weights, and takes each of them as an input."""
    openvino = without_telemetry("openvino")
    model = engine().read_model(graph_path(path))
    description, tensors = read_weights(path)
    tensors |= description.steps.published_weights(description.options)
    for parameter in model.get_parameters():
        if (values := tensors.get(parameter.friendly_name)) is not None:
            constant = openvino.op.Constant(np.ascontiguousarray(values, np.float32))
            openvino.utils.replace_node(parameter, constant)
            model.remove_parameter(parameter)
    return Graph(_compiled(model, may_round=True), description)


def graph_path(weights: Path) -> Path:
    return weights.with_suffix(".graph.onnx")


def _compiled(model: Any, may_round: bool) -> Future[Any]:
    core = engine()
    has_bfloat16 = "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    precision = "bf16" if allows_16_bits() and may_round and has_bfloat16 else "f32"
    # Pinned, every shard on a machine would take the same cores.
    options = {"INFERENCE_PRECISION_HINT": precision, "ENABLE_CPU_PINNING": False}
    thread = ThreadPoolExecutor(1)
    request = thread.submit(
        lambda: core.compile_model(model, "CPU", options).create_infer_request()
    )
    thread.shutdown(wait=False)
    return request
