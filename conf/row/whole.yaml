# @package _global_
model: {skip: true}
