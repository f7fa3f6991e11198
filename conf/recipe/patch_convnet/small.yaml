# @package _global_
defaults:
  - /recipe/patch_convnet/paper@_here_
  - _self_

schedule:
  steps: 2000
trainer:
  val_check_interval: 1000
