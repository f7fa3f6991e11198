"""Buildings and walls in the formats of energy, city and map programs."""
