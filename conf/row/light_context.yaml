# @package _global_
# The openings again, now with the small overview's features under each crop.
defaults:
  - override /data: everyday

init_from: ${hydra:sweep.dir}/6
seed: 7
learn: [objects]
data:
  weights: {synthetic: 0.02}
model: {widths: [32, 64, 96, 96], depth: 0, balance: 0.4}
augment: {crop: 320, zoom: [0.7, 1.3], border_reach: 0.2, perspective: 0.1, colour: 0.4}
schedule: {steps: 4000, batch_size: 4, lr: 2e-3}
trainer: {val_check_interval: 100000}
