sets: ???
classes: [window] # found as objects
regions: [other, facade, window, door] # in the class map
root: null # by default, FACADE_DATA
skip_missing: false
crop_folds: false
limit: null # use only so many photos of each part
weights: {} # how often the photos of a set, or of cmp_base or cmp_extended, are drawn; 1 unless listed
