# @package _global_
# Once more, with more weight on photos from the street and on small windows.
defaults:
  - override /data: everyday

init_from: ${hydra:sweep.dir}/7
seed: 8
learn: [objects]
min_score: 0.28
data:
  weights: {walls: 2, street: 2, synthetic: 0.04}
model: {balance: 0.4}
augment: {crop: 320, zoom: [0.75, 1.25], border_reach: 0.1, perspective: 0.1, colour: 0.3}
schedule: {steps: 3500, batch_size: 4, lr: 1.2e-3}
trainer: {val_check_interval: 100000}
