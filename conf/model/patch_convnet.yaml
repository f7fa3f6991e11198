architecture: patch_convnet
encoder: table1 # or alexnet: torchvision's, with its ImageNet weights
skip: true # join Conv 2 to DeConv 1
patchwise: false # predict patch by patch, not on the whole photo
response_alpha: 0.33 # AlexNet's 1e-4, for inputs that are 57.6 times smaller than its own
