defaults: [base, _self_]

sets: [walls]
classes: [window, door]
