# @package _global_
augment: {crop: 256}
