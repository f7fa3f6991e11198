# @package _global_
# The whole encoder learns with the wall finder, on variations that never repeat.
defaults:
  - override /data: everyday

init_from: ${hydra:sweep.dir}/4
seed: 5
learn: [walls, encoder]
data:
  sets: [walls, street, cmp, synthetic, clutter]
  weights: {clutter: 0.6, street: 0.15, cmp_base: 0, cmp_extended: 0, synthetic: 0.06}
augment: {crop: 32, variations: 700, occluders: 0.3, colour: 0.5}
schedule: {steps: 520, batch_size: 6, optimizer: adamw, lr: 4e-4, backbone_lr: 0.06, walls_lr: 1.0, warmup: 0.08}
trainer: {val_check_interval: 100000, gradient_clip_val: 2.0}
