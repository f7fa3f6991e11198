defaults: [base, _self_]

sets: [synthetic]
