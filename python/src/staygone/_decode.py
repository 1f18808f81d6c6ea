"""Turns JSON into results, and refuses JSON of any other shape."""

import dataclasses
from collections.abc import Callable
from functools import cache
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from .errors import BadAnswer

T = TypeVar("T")

_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def decode(kind: type[T], value: object) -> T:
    """Keys that the result lacks are ignored, since a later service may add some."""
    return cast(T, _decode(kind, value, "body"))


def _decode(kind: Any, value: object, name: str) -> object:
    origin, inner = get_origin(kind), get_args(kind)
    if kind is Any:
        return value
    if origin is UnionType:
        return None if value is None else _decode(inner[0], value, name)
    if origin is list and isinstance(value, list):
        return [_decode(inner[0], item, name) for item in value]
    if origin is dict and isinstance(value, dict):
        return {key: _decode(inner[1], item, name) for key, item in value.items()}
    if isinstance(value, dict) and dataclasses.is_dataclass(kind):
        fields = {key: _decode(hint, value.get(key), key) for key, hint in _hints(kind).items()}
        return cast(Any, kind)(**fields)
    if type(value) is kind or (kind is float and type(value) is int):
        return value
    raise BadAnswer.that(f"has no usable '{name}'")
