# @package _global_
# Chooses the model that finds walls. For another model, add overview=null.
defaults:
  - base@data
  - _self_
  - override /model: dense
  - override /overview: frozen

data:
  sets: [walls]
  classes: [window, door]
augment: {variations: 7, occluders: 0.35}
