# @package _global_
model:
  backbone: mobilenetv4_conv_small.e2400_r224_in1k
  frozen: false
  pyramid_width: 48
  attention_bias: true
  candidates: {training: 200, testing: 1000}
  proposals: {training: 64, testing: 500}
  box_width: 256
  relation_reach: 96
  mask_widths: [32, 32]
  trained_masks: 48
resizing: {side: 640, measure: mean, longest: null}
augment: {crop: 256, zoom: [0.75, 1.25], aspect: 1.2, overhang: 0.1, perspective: 0.0, colour: 0.3}
schedule:
  steps: 3000
  batch_size: 6
  optimizer: muon
  lr: 2e-3
  backbone_lr: 0.4
  weight_decay: 0.02
  warmup: 0.03
