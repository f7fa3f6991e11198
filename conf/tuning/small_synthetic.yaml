# @package _global_
# The drawn facades are small and simple: no download, and a few minutes.
pretrained: false
resizing: {side: 352}
schedule: {steps: 200, backbone_lr: 1.0}
