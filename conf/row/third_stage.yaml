# @package _global_
# More weight on what the ratios need: shutters, ground floors and the facade's rim.
init_from: ${hydra:sweep.dir}/1
seed: 2
data:
  regions: [other, facade, window, door, balcony, shop, blind]
model: {balance: 0.4}
augment: {crop: 384, zoom: [0.6, 1.3], border_reach: 0.3, perspective: 0.1, colour: 0.5}
schedule: {steps: 6000, batch_size: 4, lr: 2e-3}
trainer: {val_check_interval: 6000}
