"""A network's layers as an ONNX graph, for photos of any size.

`python -m facade.deploy.tracing` writes the named models' graphs again, after their code changes.
"""

import logging
import warnings
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from facade.deploy.exported import graph_path
from facade.files import write_bytes
from facade.models.trained import TrainedNetwork
from facade.models.weights import load_weights
from facade.models.weights_file import NAMED
from facade.structures import Size

EXAMPLE = Size(224, 256)


class _FromPixels(nn.Module):
    """Takes (B, H, W, 3) bytes, as photos are decoded."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, inputs: tuple[Tensor, ...]) -> dict[str, Tensor]:
        return self.network(*(pixels.permute(0, 3, 1, 2) for pixels in inputs))


def onnx_graph(model: TrainedNetwork, with_weights: bool = True) -> Any:
    """Without them it takes one photo, and each weight as an input of that weight's name."""
    for library in ("torch.onnx", "onnxscript"):
        logging.getLogger(library).setLevel(logging.ERROR)
    program = _traced(model, for_batches=with_weights)
    graph = program.model.graph
    weights = [*dict(model.network.named_parameters()), *dict(model.network.named_buffers())]
    for name in [] if with_weights else weights:
        if weight := graph.initializers.pop(f"network.{name}", None):
            weight.name, weight.const_value = name, None
            graph.inputs.append(weight)
    program.optimize()
    proto = program.model_proto
    del proto.graph.value_info[:]
    for item in (*proto.graph.node, *proto.graph.input, *proto.graph.initializer, proto.graph):
        del item.metadata_props[:]  # stack traces, with this machine's paths
    return proto


def _traced(model: TrainedNetwork, for_batches: bool) -> Any:
    view = model.description.view(EXAMPLE, scale=1)
    inputs = model.network.inputs(np.zeros((*EXAMPLE, 3), np.uint8), view)
    photos = [0, 0] if for_batches else [0]  # a length of 1 is taken as fixed
    example = tuple(torch.from_numpy(pixels[photos]) for pixels in inputs.values())
    free = tuple(dict.fromkeys(range(3), torch.export.Dim.AUTO) for _ in inputs)
    network = _FromPixels(model.network).eval()
    with torch.no_grad():
        output_names = list(network(example))
    with warnings.catch_warnings(action="ignore"):
        return torch.onnx.export(
            network,
            (example,),
            input_names=list(inputs),
            output_names=output_names,
            dynamic_shapes=(free,),
            optimize=False,
            verbose=False,
        )


if __name__ == "__main__":
    for path in NAMED.values():
        weightless = onnx_graph(load_weights(path), with_weights=False)
        write_bytes(graph_path(path), weightless.SerializeToString())
