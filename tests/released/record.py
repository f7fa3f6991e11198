"""Wrote the fixtures. Run it in their folder, with the Python of commit 3068172 alone."""

import json
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
from facade.inference.weights import load_weights
from outputs import outputs, write_seeded
from PIL import Image

from facade.data.synthetic import draw_facade
from facade.structures import Size
from facade.training.config import RunConfig, checked, composed
from facade.training.run import train
from facade.training.saving import Saving
from facade.training.start import starting_model

COMMON = (
    "pretrained=false data.limit=4 resizing.side=160 augment.crop=96 augment.colour=0 "
    "model.backbone=test_efficientnet schedule.batch_size=4 schedule.lr=0.01 trainer.max_steps=100"
)
DENSE = "model=dense model.widths=[16,16,16,16] trainer.val_check_interval=98"
DEEPWINDOWS = (
    "model=deepwindows relations=nr2 model.rival=global_context model.pyramid_width=16 "
    "model.box_width=32 model.mask_widths=[8] model.trained_masks=8 schedule.lr=0.003 "
    "model.proposals={training:32,testing:64}"
)

train(composed(*COMMON.split(), *DEEPWINDOWS.split()), Path("whole"))
os.replace("whole/model.safetensors", "deepwindows.safetensors")
shutil.rmtree("whole")

dense = composed(*COMMON.split(), *DENSE.split())
train(dense, Path("whole"))
os.replace("whole/metrics.json", "unbroken_metrics.json")
shutil.rmtree("whole")

save = Saving.on_validation_end
Saving.on_validation_end = lambda *arguments: (save(*arguments), sys.exit())
with suppress(SystemExit):
    train(dense, Path("run"))  # stops two steps short

patch = starting_model(checked(RunConfig, composed("model=patch_convnet", "resizing.side=64")))
shapes = {name: list(value.shape) for name, value in patch.network.state_dict().items()}
layout = {"description": patch.description.to_json(), "shapes": shapes}
Path("patch_convnet.json").write_text(json.dumps(layout) + "\n")

photo = draw_facade(1000, Size(146, 176)).image
Image.fromarray(photo).save("photo.png")
files = {"dense": "run", "deepwindows": "deepwindows.safetensors"}
files["patch_convnet"] = write_seeded(layout, Path("seeded"))
for name, path in files.items():
    np.savez_compressed(f"{name}.npz", **outputs(load_weights(path), photo))
Path("seeded").unlink()
