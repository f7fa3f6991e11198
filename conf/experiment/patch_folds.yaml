# @package _global_
# The patch ConvNet's Table 4. For transfer, add init_from or model.encoder=alexnet.
defaults:
  - override /model: patch_convnet
  - override /data: etrims

hydra:
  sweeper:
    params:
      split: fold0,fold1,fold2,fold3,fold4,fold5
