# @package model
relations: 2
r1: 1
r2: 1
sampled_rois: null # the head sees every proposal, as it does at test
