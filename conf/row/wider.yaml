# @package _global_
# The openings at length, with a wider and deeper pyramid.
defaults:
  - override /data: everyday

init_from: ${hydra:sweep.dir}/6
seed: 7
learn: [objects]
min_score: 0.28
data:
  weights: {synthetic: 0.02}
model: {widths: [64, 64, 96, 96], depth: 1, balance: 0.4}
resizing: {side: 864}
augment: {crop: 352, zoom: [0.57, 1.14], border_reach: 0.2, perspective: 0.1, colour: 0.4}
schedule: {steps: 8400, batch_size: 4, lr: 2e-3}
trainer: {val_check_interval: 100000}
