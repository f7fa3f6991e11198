# @package _global_
defaults:
  - /recipe/mask_rcnn/paper@_here_
