# @package _global_
# DINOv2-Small's first blocks on a small picture. They are stored, and learn if `learn` lists encoder.
model:
  overview: {side: 224, blocks: [3, 5, 7], from_hub: false, wall_width: 128}
schedule:
  walls_lr: 1.0 # the wall finder is new
