defaults: [base, _self_]

sets: [cmp, etrims, ecp, graz50, ruemonge, artdeco]
skip_missing: true
