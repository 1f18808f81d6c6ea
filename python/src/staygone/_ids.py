"""Reads a record's ID from a value of a document's metadata."""

from pathlib import PurePath


def as_id(value: object) -> str | None:
    """Loaders store an ID as text, a path or a whole number. Anything else is no ID."""
    if isinstance(value, bool) or not isinstance(value, str | int | PurePath):
        return None
    return str(value) or None
