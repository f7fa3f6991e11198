# @package _global_
# The windows and doors of ordinary houses, from the walls set.
init_from: ${hydra:sweep.dir}/2
seed: 3
data:
  sets: [cmp, street, walls]
  regions: [other, facade, window, door, balcony, shop, blind]
model: {balance: 0.4}
augment: {crop: 320, zoom: [0.6, 1.3], border_reach: 0.1, perspective: 0.1, colour: 0.5}
schedule: {steps: 3000, batch_size: 4, lr: 2e-3}
trainer: {val_check_interval: 100000}
