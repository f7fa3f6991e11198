# @package _global_
defaults:
  - /rpn: plain
  - /relations: none

model:
  architecture: mask_rcnn
  rival: null # in the backbone: cbam, non_local or global_context
