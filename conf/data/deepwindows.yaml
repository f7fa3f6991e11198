defaults: [base, _self_]

sets: [deepwindows]
regions: [other, window]
