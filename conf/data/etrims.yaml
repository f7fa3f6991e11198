defaults: [base, _self_]

sets: [etrims]
crop_folds: true # as the patch ConvNet's paper does, folds see the facade alone
