# @package _global_
model: {rival: cbam, attention: null, relations: 0, r1: 0, r2: 0, sampled_rois: 512}
