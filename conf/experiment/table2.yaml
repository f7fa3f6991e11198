# @package _global_
# DeepWindows, Table 2: where the RPN's attention sits, and two further kinds.
defaults:
  - override /data: merged

hydra:
  sweeper:
    params:
      relations: none
      rpn: plain,cls_am,cls_am_reg_am,am_cls_reg,eca,coordinate
