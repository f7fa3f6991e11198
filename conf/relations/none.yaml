# @package model
relations: 0
r1: 0
r2: 0
sampled_rois: 512 # at most a quarter of them objects
