# @package _global_
# DeepWindows, Table 3: the number of relations, with attention.
defaults:
  - override /data: merged

hydra:
  sweeper:
    params:
      rpn: cls_am
      relations: none,nr1,nr2,nr4,nr8,nr16,nr32,nr64
