# @package _global_
# A new wall finder on the small overview, before the encoder is let loose.
defaults:
  - override /data: everyday
  - override /overview: light

init_from: ${hydra:sweep.dir}/3
learn: [walls]
data:
  weights: {street: 0.3, cmp_base: 0, cmp_extended: 0, synthetic: 0.08}
augment: {crop: 32, zoom: [0.75, 1.25], variations: 2}
schedule: {steps: 800, batch_size: 6, lr: 2e-3, weight_decay: 0.05}
trainer: {val_check_interval: 100000}
