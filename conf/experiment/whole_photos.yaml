# @package _global_
# Box heads with and without relations, on whole photos, over one frozen backbone and RPN.
# Add init_from=RUN, a run of model=deepwindows with relations=none.
defaults:
  - override /data: merged

init_from: ???
learn: [box_head]
model: {relation_reach: null}
augment: {crop: null}
schedule: {steps: 1500, batch_size: 1, lr: 5e-4}

hydra:
  sweeper:
    params:
      relations: none,nr1,nr8,nr32
      model.sampled_rois: 'null'
      seed: 0,1,2
