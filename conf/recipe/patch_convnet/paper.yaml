# @package _global_
# The paper gives the network, the patches, their augmentation, SGD and the loss. It gives no
# rate, batch size or length, so those are ours.
resizing: {side: 300, measure: mean, longest: null}
augment: {crop: 131, zoom: [0.75, 1.33], stretch: true, overhang: 0.4}
schedule:
  steps: 50000
  batch_size: 8
  optimizer: sgd
  lr: 0.02
  backbone_lr: 1.0
  weight_decay: 5e-4
  warmup: 0.05
trainer:
  gradient_clip_val: 2.0
