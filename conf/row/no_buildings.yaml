# @package _global_
# The wall finder again, briefly, and now also on drawn things that are no buildings.
defaults:
  - override /data: everyday

init_from: ${hydra:sweep.dir}/5
seed: 6
learn: [walls]
data:
  sets: [walls, street, cmp, synthetic, clutter]
  weights: {street: 0.3, cmp_base: 0, cmp_extended: 0, synthetic: 0.08}
augment: {crop: 32, zoom: [0.75, 1.25], variations: 7, occluders: 0.35, colour: 0.5}
schedule: {steps: 420, batch_size: 6, lr: 6e-4, walls_lr: 1.0, weight_decay: 0.05}
trainer: {val_check_interval: 100000}
