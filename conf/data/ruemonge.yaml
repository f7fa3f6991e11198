defaults: [base, _self_]

sets: [ruemonge]
regions: [window, facade, balcony, door, roof, sky, shop]
