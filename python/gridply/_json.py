"""From the command's JSON to dataclasses."""

from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")


@cache
def _columns(kind: Any) -> list[tuple[str, str, Any]]:
    types = get_type_hints(kind)
    return [(field.name, field.metadata.get("json", field.name), types[field.name]) for field in fields(kind)]


def _convert(kind: Any, value: Any) -> Any:
    origin = get_origin(kind)
    if value is None:
        return origin() if origin in (list, dict) else None
    if origin is UnionType:
        return _convert(get_args(kind)[0], value)
    if origin is list:
        return [_convert(get_args(kind)[0], item) for item in value]
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: _convert(type_, value.get(key)) for name, key, type_ in _columns(kind)})
    # Counts that may be astronomical come as strings of digits.
    return int(value) if kind is int else value


def build(kind: type[T], value: Any) -> T:
    """Makes a dataclass by the types of its fields, and ignores what it has no field for."""
    return cast(T, _convert(kind, value))
