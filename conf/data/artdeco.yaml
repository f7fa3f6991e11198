defaults: [base, _self_]

sets: [artdeco]
