# @package _global_
defaults:
  - /rpn: cls_am
  - /relations: nr32

model:
  architecture: mask_rcnn
  rival: null # in the backbone: cbam, non_local or global_context
