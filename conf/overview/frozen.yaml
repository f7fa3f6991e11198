# @package _global_
# All of DINOv2-Small, as it is published. It comes from the model hub, and is never stored.
model:
  overview:
    side: 392 # the whole photo is squeezed into a square of so many pixels
    blocks: [6, 9, 12] # whose outputs are used
    from_hub: true
    wall_width: 128 # the wall finder's channels; 0 for no wall finder
schedule:
  walls_lr: 1.0 # the wall finder is new
