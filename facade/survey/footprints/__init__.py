"""The user's map of building footprints."""

from facade.survey.footprints.index import Footprints

__all__ = ["Footprints"]
