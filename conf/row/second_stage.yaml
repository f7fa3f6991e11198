# @package _global_
# Wider crops, so that the network sees where a facade ends.
init_from: ${hydra:sweep.dir}/0
seed: 1
augment: {crop: 384, zoom: [0.7, 1.2], perspective: 0.1, colour: 0.4}
schedule: {steps: 3300, batch_size: 3, lr: 1.5e-3}
trainer: {val_check_interval: 3300}
