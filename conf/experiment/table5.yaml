# @package _global_
# DeepWindows, Table 5: other kinds of attention. Its rows are in conf/row.
defaults:
  - override /data: merged

hydra:
  sweeper:
    params:
      row: mask_rcnn,cbam,non_local,global_context,relations,deepwindows
