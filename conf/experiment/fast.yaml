# @package _global_
# The model called fast, in nine stages: python train.py -m experiment=fast
defaults:
  - override /model: dense
  - override /data: cmp_street

hydra:
  sweeper:
    params:
      row: first_stage,second_stage,third_stage,houses,light_walls,tuned_encoder,no_buildings,light_context,light_streets
