# @package _global_
model: {skip: false}
