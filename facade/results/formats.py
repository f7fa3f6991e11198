"""The names of what a results folder can hold. The command line reads them, so nothing is heavy."""

from enum import StrEnum


class Format(StrEnum):
    """What `--format` asks for."""

    OPENINGS = "openings"
    LABELME = "labelme"
    YOLO = "yolo"
    CLASSMAP = "classmap"
    CITYJSON = "cityjson"
    GEOJSON = "geojson"
    HBJSON = "hbjson"
    IDF = "idf"


MODELS = {Format.CITYJSON, Format.HBJSON, Format.IDF}  # a file for each building

ALWAYS = "always"
FRONTAL = "frontal"  # with --rectify
BUILDINGS = "buildings"  # with --facades, --footprints or one of the MODELS
