"""Results, with the fields of the command's JSON. `pandas.DataFrame` takes a list of any of them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from ._errors import Diagnostic

Status = Literal["optimal", "unsolvable", "found", "unknown"]
StopReason = Literal["time", "nodes", "memory", "interrupt"]


class _Drawn:
    """A result that draws its moves in a notebook. The way to do so is no field, and is not pickled."""

    def _drawn_by(self, draw: Callable[[], str]) -> Self:
        self.__dict__["_draw"] = draw
        return self

    def _repr_svg_(self) -> str | None:
        draw: Callable[[], str] | None = self.__dict__.get("_draw")
        return draw() if draw else None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "_draw"}


@dataclass(frozen=True)
class Stats:
    """The work of a search. `cuts` is by hint."""

    expanded: int
    generated: int
    seconds: float
    cpu_seconds: float
    declined: int
    peak_bytes: int
    by_depth: list[int]
    cuts: dict[str, int]
    table: dict[str, int]
    passes: list[dict[str, Any]]
    phases: list[dict[str, Any]]
    solutions: list[dict[str, int]]


@dataclass(frozen=True)
class _Searched(_Drawn):
    level: int
    title: str | None
    status: Status
    value: int | None
    bound: int | None
    moves: list[str]
    algorithm: str
    evaluator: str
    stopped_by: StopReason | None
    hints: list[str]
    stats: Stats = field(repr=False)


@dataclass(frozen=True)
class Solution(_Searched):
    """The best that a search found. `optimal` and `unsolvable` are proofs, given the `hints`."""

    reason: str | None
    left_out: dict[str, StopReason]
    warnings: list[Diagnostic]


@dataclass(frozen=True)
class AllSolutions(Solution):
    """The number of optimal solutions, which is a lower bound unless `count_exact`, and the first of them."""

    count: int
    count_exact: bool
    solutions: list[list[str]]


@dataclass(frozen=True)
class Analysis(Solution):
    """Measures of a level. One that a limit left unknown is `None`."""

    count: int | None
    states: int | None
    lost: int | None
    lost_share: float | None
    needed: list[str] | None
    needed_by_optimal: list[str] | None
    idle: list[str] | None
    unused: list[str] | None
    unused_by_optimal: list[str] | None
    mistake: list[str] | None
    at_least: dict[str, Any]


@dataclass(frozen=True)
class Run(_Searched):
    """One level's search under one configuration of a comparison."""

    config: str
    branching: float | None


@dataclass(frozen=True)
class Count:
    """States or sequences of moves, by their distance from the start."""

    level: int
    title: str | None
    complete: bool
    total: int
    by_depth: list[int]
    stopped_by: StopReason | None
    hints: list[str]
    evaluator: str
    seconds: float


@dataclass(frozen=True)
class Replay(_Drawn):
    """Moves that were played, as far as they were legal. `refusal` says why the next was not."""

    level: int
    title: str | None
    legal: bool
    solved: bool
    lost: bool
    value: int
    moves: list[str]
    refusal: str | None
    board: list[str]
    state: str | None


@dataclass(frozen=True)
class Node:
    """A state of a tree. Its `value` is proved if it is `exact`."""

    id: int
    depth: int
    board: list[str]
    state: str | None
    value: int | None
    exact: bool
    status: Literal["expanded", "goal", "dead_end", "pruned", "cut"]
    reason: str | None
    hint: str | None


@dataclass(frozen=True)
class Edge:
    """A move of a tree, between the ids of two nodes."""

    source: int = field(metadata={"json": "from"})
    target: int = field(metadata={"json": "to"})
    move: str
    gain: int
    best: bool


@dataclass(frozen=True)
class Tree:
    """A level's states and moves. Only the view `search` has `passes`."""

    level: int
    title: str | None
    view: Literal["all", "best", "search"]
    maximize: bool
    complete: bool
    stopped_by: StopReason | None
    hints: list[str]
    nodes: list[Node] = field(repr=False)
    edges: list[Edge] = field(repr=False)
    passes: list[dict[str, Any]] = field(repr=False)


@dataclass(frozen=True)
class Counterexample:
    """A state in which a hint's claim is false, and the moves that lead there from `start`."""

    level: int
    title: str | None
    start: list[str]
    moves: list[str]
    board: list[str]
    state: str | None
    claimed: int | None
    value: int | None
    exact: bool
    solution: list[str] | None
    reason: str
    image: list[str] | None


@dataclass(frozen=True)
class Verdict:
    """What an audit found of one hint."""

    hint: str
    kind: str
    verdict: Literal["passed", "unsound", "untested"]
    sound: bool
    exhaustive: bool
    states: int
    applied: int
    violations: int
    counterexample: Counterexample | None
    tightness: dict[str, Any] | None
    along_solutions: dict[str, Any] | None
    consistent: bool | None
    stopped_by: StopReason | None


@dataclass(frozen=True)
class Test:
    """The outcome of one `expect` clause."""

    line: int
    expect: str
    passed: bool
    failure: str | None
    counterexample: str | None
    stopped_by: StopReason | None


@dataclass(frozen=True)
class Check:
    """A script's own tests, a quick audit of its hints, and what looks like a slip."""

    passed: bool
    tests: list[Test]
    audit: list[Verdict]
    warnings: list[Diagnostic]


@dataclass(frozen=True)
class Suggestion:
    """A hint that passed its audit. Its `text` can be given to `Puzzle.with_hint`."""

    hint: str
    kind: str
    text: str
    claim: str
    saving: float
    at_least: bool


@dataclass(frozen=True)
class MadeLevel:
    """A level that meets an order. `Puzzle.level` reads its `text`."""

    level: int
    text: str
    board: list[str]
    value: int
    count: int | None
    moves: list[str]


@dataclass(frozen=True)
class MadePack:
    """Made levels, by rising value, and `text` as one file. If they are too few, `obstacle` says why."""

    levels: list[MadeLevel]
    text: str = field(repr=False)
    tried: int
    obstacle: str | None
    stopped_by: StopReason | None
