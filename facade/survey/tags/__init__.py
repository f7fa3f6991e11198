"""What a photo's tags say of its camera."""

from facade.survey.tags.exif import Tags, read_tags, tags_of

__all__ = ["Tags", "read_tags", "tags_of"]
