defaults: [base, _self_]

sets: [petersburg]
classes: [window, door]
regions: [other, window, door]
