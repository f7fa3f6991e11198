# @package _global_
# A new wall finder, on frozen features. The street photos teach it what hides a wall.
defaults:
  - override /data: everyday
  - override /overview: frozen

init_from: ${hydra:sweep.dir}/3
learn: [walls]
data:
  weights: {street: 0.3, cmp_base: 0, cmp_extended: 0, synthetic: 0.08}
augment: {crop: 32, zoom: [0.75, 1.25], variations: 7, occluders: 0.35, colour: 0.5}
schedule: {steps: 2800, batch_size: 6, lr: 2e-3, weight_decay: 0.05}
trainer: {val_check_interval: 100000}
