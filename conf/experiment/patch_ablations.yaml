# @package _global_
# The patch ConvNet without each of its ideas. Transfer needs a start: add init_from=RUN, a patch
# ConvNet trained on data=cmp, or model.encoder=alexnet.
defaults:
  - override /model: patch_convnet
  - override /data: etrims

hydra:
  sweeper:
    params:
      row: whole,no_transfer,no_skip,no_scaling
      split: fold0,fold1,fold2,fold3,fold4,fold5
