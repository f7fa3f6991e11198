defaults: [base, _self_]

sets: [cmp]
