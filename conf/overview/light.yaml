# @package _global_
# DINOv2-Small on a quarter of the pixels. Its weights are stored, and learn if `learn` lists encoder.
model:
  overview: {side: 196, blocks: [6, 9, 12], from_hub: false, wall_width: 128}
schedule:
  walls_lr: 1.0 # the wall finder is new
