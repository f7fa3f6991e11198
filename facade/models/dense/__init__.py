"""Our own model: objects, a class map and walls from one pass, with no proposals."""
