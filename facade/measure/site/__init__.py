"""Where a wall stands: footprints, and which of their sides a camera sees."""
