"""What both the released version and today's are asked for."""

import numpy as np
from safetensors.numpy import save_file


def outputs(model, photo):
    prediction, found = model.predict(photo), {}
    if prediction.class_map:
        found["class_map"] = prediction.class_map.ids
    if prediction.instances is not None:
        instances = prediction.instances
        surest = instances[np.argsort(-instances.scores)[:8]]
        found |= {"boxes": surest.boxes, "scores": surest.scores}
        found["masks"] = surest.union(photo.shape[:2])
    return found


def write_seeded(layout, path):
    """Weights with the given description, names and shapes, for a network too large to keep."""
    rng = np.random.RandomState(0)  # unlike default_rng, its draws never change
    tensors = {
        # Large enough for the response normalisation to count.
        name: rng.normal(0, 3 * np.prod(shape[1:]) ** -0.5, shape).astype(np.float32)
        for name, shape in layout["shapes"].items()
    }
    save_file(tensors, path, {"facade": layout["description"]})
    return path
