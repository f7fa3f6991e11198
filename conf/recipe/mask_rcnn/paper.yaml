# @package _global_
model:
  backbone: resnet50.tv_in1k # a timm name
  frozen: true # the batch norms, the stem and the first stage
  pyramid_width: 256
  attention_bias: true # in the channel attention's MLP, as in the authors' code
  candidates: {training: 2000, testing: 1000} # on each level, before NMS
  proposals: {training: 500, testing: 500}
  box_width: 1024
  relation_reach: null # at test, boxes further apart than so many pixels are not related
  mask_widths: [256, 256, 256, 256]
  trained_masks: null # the most masks in a step's loss; null is all
resizing: {side: 800, measure: short, longest: 1333}
augment: {crop: null, zoom: [0.8, 1.0]}
schedule:
  steps: 90000
  batch_size: 1
  optimizer: sgd
  lr: 0.002
  backbone_lr: 1.0
  weight_decay: 1e-4
  warmup: 0.011111111111 # 1,000 steps
  drops: [0.666666666666, 0.888888888888] # steps 60,000 and 80,000
