# @package _global_
# The openings again, now with the overview's features under each crop.
defaults:
  - override /data: everyday

init_from: ${hydra:sweep.dir}/4
seed: 5
learn: [objects]
data:
  weights: {walls: 2, synthetic: 0.04}
model: {balance: 0.4}
augment: {crop: 320, zoom: [0.7, 1.3], border_reach: 0.05, perspective: 0.1, colour: 0.4}
schedule: {steps: 3000, batch_size: 4, lr: 2e-3}
trainer: {val_check_interval: 100000}
