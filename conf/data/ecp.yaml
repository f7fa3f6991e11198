defaults: [base, _self_]

sets: [ecp]
