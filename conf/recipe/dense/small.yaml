# @package _global_
model:
  backbone: mobilenetv4_conv_small.e2400_r224_in1k
  balance: 0.0 # from 0 to 1: how far the class map's loss makes up for a class being rare
  # With init_from, these three are by default those of the weights.
  widths: null # the pyramid's channels at strides 4, 8, 16 and 32; else [32, 64, 96, 96]
  depth: null # residual blocks at strides 8 and 16; else none
  overview: null # see conf/overview
resizing: {side: 704, measure: mean, longest: null}
augment: {crop: 256, zoom: [0.75, 1.25], aspect: 1.2, overhang: 0.1, border_reach: 0.0, perspective: 0.0, colour: 0.3, variations: 2, occluders: 0.0}
schedule:
  steps: 5000
  batch_size: 6
  optimizer: muon
  lr: 3e-3
  backbone_lr: 0.4
  walls_lr: 0.1
  weight_decay: 0.02
  warmup: 0.03
