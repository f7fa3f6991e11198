defaults: [base, _self_]

sets: [graz50]
