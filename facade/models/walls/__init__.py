"""The part of the dense model that sees the whole photo, and finds its walls."""
