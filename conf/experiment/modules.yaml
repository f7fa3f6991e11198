# @package _global_
# Each of DeepWindows' modules alone and both together, with the same RoI sampling.
defaults:
  - override /data: merged

hydra:
  sweeper:
    params:
      rpn: plain,cls_am
      relations: none,nr32
      model.sampled_rois: 'null'
      seed: 0,1,2
