defaults: [base, _self_]

sets: [cmp, street]
classes: [window, door, balcony, shop]
regions: [other, facade, window, door, balcony, shop]
