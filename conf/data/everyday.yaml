# What the named models learn from. Photos that any of these sets holds out are never trained on.
defaults: [base, _self_]

sets: [walls, street, cmp, synthetic]
classes: [window, door, balcony, shop]
regions: [other, facade, window, door, balcony, shop, blind]
