# @package _global_
defaults:
  - /recipe/mask_rcnn/small@_here_
