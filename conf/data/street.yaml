defaults: [base, _self_]

sets: [street]
regions: [other, facade, window]
