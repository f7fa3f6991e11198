sets: ???
classes: [window] # found as objects
regions: [other, facade, window, door] # in the class map
root: null # by default, FACADE_DATA
skip_missing: false
crop_folds: false
limit: null # use only so many photos of each part
weights: {} # how often the photos of a set are drawn, if not once; CMP goes by cmp_base and cmp_extended
