# @package _global_
augment: {crop: 256, zoom: [0.65, 1.35], perspective: 0.15, colour: 0.6}
schedule: {steps: 6500}
