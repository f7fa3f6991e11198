defaults: [base, _self_]

sets: [custom] # the folder data.root, as a labelling tool saved it
classes: [] # empty: those in the labels
regions: [] # empty: the classes, and the regions that init_from knows
