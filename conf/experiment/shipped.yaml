# @package _global_
# The model inside the package, in three stages: python train.py -m experiment=shipped
defaults:
  - override /model: dense
  - override /data: cmp_street

augment: {zoom: [0.65, 1.35], perspective: 0.15, colour: 0.6}
schedule: {steps: 6500}
hydra:
  sweeper:
    params:
      row: first_stage,second_stage,third_stage
