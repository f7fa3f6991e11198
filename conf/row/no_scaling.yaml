# @package _global_
augment: {zoom: [1.0, 1.0]}
