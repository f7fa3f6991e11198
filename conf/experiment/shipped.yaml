# @package _global_
# The model called shipped, in eight stages: python train.py -m experiment=shipped
defaults:
  - override /model: dense
  - override /data: cmp_street

hydra:
  sweeper:
    params:
      row: first_stage,second_stage,third_stage,houses,frozen_walls,context,no_buildings,wider
