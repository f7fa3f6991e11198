"""Equirectangular photos, and the ordinary views that are cut from them."""
