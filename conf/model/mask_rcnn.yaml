# @package _global_
defaults:
  - /rpn: plain
  - /relations: none

model:
  architecture: mask_rcnn
