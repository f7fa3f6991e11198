# @package _global_
# DINOv2-Small's first blocks on a small picture. They are stored, and learn if `learn` lists encoder.
model:
  overview: {side: 224, blocks: [3, 5, 7], from_hub: false, wall_width: 128}
