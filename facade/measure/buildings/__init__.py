"""From the walls of many photos to buildings, and to a model of each."""
