# @package _global_
# DeepWindows, Table 4: the number of relations, without attention.
defaults:
  - override /data: merged

hydra:
  sweeper:
    params:
      rpn: plain
      relations: none,nr1,nr2,nr4,nr8,nr16,nr32,nr64
