"""The keyword arguments that every search takes."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict


class Options(TypedDict, total=False):
    """As the command's options of the same names. `time_limit` is in seconds, and `memory` in bytes."""

    set: Mapping[str, object]
    time_limit: float | None
    node_limit: int | None
    memory: int | None
    threads: int | None
    algorithm: Literal["auto", "ida", "astar", "bfs", "beam", "nrpa", "greedy"]
    evaluator: Literal["auto", "reference", "interpreter", "native"]
    any: bool
    weight: float
    with_hints: Sequence[str]
    without_hints: Sequence[str]
    seed: int


def _written(value: object) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return " ".join(map(_written, value)) or "[]"
    return str(value).lower() if type(value).__name__ in ("bool", "bool_") else str(value)


def settings(values: Mapping[str, object]) -> list[tuple[str, str]]:
    """Each value as a level would write it."""
    return [(name, _written(value)) for name, value in values.items()]


def _plain(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise TypeError(f"bad argument: {value!r}")
    return value.tolist()


def to_json(arguments: Mapping[str, Any]) -> str:
    """NumPy's numbers are taken as Python's."""
    return json.dumps(arguments, default=_plain, allow_nan=False)


def encode(options: Options) -> str:
    """For the compiled module."""
    return to_json({**options, "set": settings(options.get("set", {}))})
