# @package _global_
# DeepWindows, Table 6: pixel accuracy, trained on each data set.
defaults:
  - override /model: deepwindows

hydra:
  sweeper:
    params:
      data: etrims,ecp,cmp,graz50,artdeco
