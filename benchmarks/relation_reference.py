"""Our relation module against the outputs of the authors': `relation_reference.py FILE.npz`.

The file holds 24 boxes, of which the first 20 are keys, and `output_nr1`, `_nr4` and `_nr32`.
"""

import sys

import numpy as np
import torch

from facade.models.deepwindows.relation import Relation, geometry_biases


def relative_error(reference: dict[str, np.ndarray], relations: int) -> float:
    draws, module = (
        np.random.RandomState(relations),
        Relation(1024, relations).requires_grad_(False),
    )

    def drawn(*shape: int) -> torch.Tensor:
        return torch.from_numpy(draws.standard_normal(shape).astype(np.float32))

    for layer in (module.query, module.key, module.value, module.geometry):
        is_geometry = layer is module.geometry
        layer.weight.copy_(drawn(*layer.weight.shape) * (0.1 if is_geometry else 0.03))
        layer.bias.copy_(drawn(*layer.bias.shape) * 0.1 + 0.5 * is_geometry)
    (bias,) = geometry_biases([module], torch.from_numpy(reference["boxes"]), keys=20)
    expected = reference[f"output_nr{relations}"]
    return float(
        np.linalg.norm(module(drawn(24, 1024), bias).numpy() - expected) / np.linalg.norm(expected)
    )


if __name__ == "__main__":
    for count in (1, 4, 32):
        print(f"Nr = {count}: {relative_error(np.load(sys.argv[1]), count):.1e}")
