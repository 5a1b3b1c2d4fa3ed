"""States to step through, singly and in batches."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, SupportsIndex, Unpack, overload

from . import _native
from ._json import build
from ._options import Options, encode
from ._results import Solution

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def _numpy() -> Any:
    # Imported late, as the command would otherwise wait for it at each start.
    import numpy

    return numpy


def _array(data: bytes, kind: str, *shape: int) -> NDArray[Any]:
    array: NDArray[Any] = _numpy().frombuffer(data, kind).reshape(shape or -1).copy()
    return array


@dataclass(frozen=True)
class Move:
    """A legal move. `gain` is what it adds to the moves, the cost or the score, with the bonus if it ends the game."""

    notation: str
    gain: int
    state: State


@dataclass(frozen=True, repr=False)
class State:
    """All that the rest of a game depends on. States are equal however they were reached. `Puzzle.start` gives one."""

    _state: _native.State

    @property
    def board(self) -> list[str]:
        """The rows, in the script's glyphs."""
        return self._state.board()

    @property
    def array(self) -> NDArray[np.int16]:
        """The board by layer, row and column. A tile is its place in `Puzzle.glyphs`; -1 is off the board."""
        shape, data = self._state.codes()
        return _array(data, "int16", *shape)

    @property
    def solved(self) -> bool:
        """Whether the game is over, and counts as a solution."""
        return self._state.solved()

    def moves(self) -> list[str]:
        """The legal moves, as the script writes them. There are none once the game is over."""
        return [notation for notation, _, _ in self._state.moves()]

    def successors(self) -> list[Move]:
        """The legal moves, with where they lead."""
        return [Move(notation, gain, State(state)) for notation, gain, state in self._state.moves()]

    def play(self, moves: str | Iterable[str]) -> State:
        """The state after a move, or several. One that is not legal raises an `Error` that says why."""
        return State(self._state.play(moves if isinstance(moves, str) else " ".join(moves)))

    def solve(self, **options: Unpack[Options]) -> Solution:
        """The best rest of the game. Settings stay as they were at the start."""
        return build(Solution, json.loads(self._state.solve(encode(options))))

    def label(self, **options: Unpack[Options]) -> Labels:
        """Every state that follows this one, with its exact value. Raises `Error` if a limit comes first."""
        states, value, moves, target, optimal = self._state.label(encode(options))
        columns = _array(target, "uint32"), _array(optimal, "bool")
        return Labels(States(states), _array(value, "float64"), Moves(moves), *columns)

    def _repr_svg_(self) -> str:
        return self._state.svg()

    def __repr__(self) -> str:
        return f"<State {self.board}>"

    def __str__(self) -> str:
        return "\n".join(self.board)


class States:
    """States of one level in the engine's own form. It is indexed as a NumPy array of one dimension is."""

    def __init__(self, states: Iterable[State] | _native.Batch) -> None:
        self._batch = states if isinstance(states, _native.Batch) else _native.Batch([each._state for each in states])

    @cached_property
    def array(self) -> NDArray[np.int16]:
        """The boards by state, layer, row and column, as `State.array` has them."""
        shape, data = self._batch.codes()
        return _array(data, "int16", len(self), *shape)

    @cached_property
    def solved(self) -> NDArray[np.bool_]:
        """By state, whether it is solved."""
        return _array(self._batch.solved(), "bool")

    def expand(self, **options: Unpack[Options]) -> Moves:
        """The legal moves of all the states."""
        return Moves(self._batch.expand(encode(options)))

    def distinct(self) -> States:
        """The same states, each once."""
        return States(self._batch.distinct())

    def __len__(self) -> int:
        return len(self._batch)

    def __iter__(self) -> Iterator[State]:
        return (State(self._batch.get(place)) for place in range(len(self)))

    @overload
    def __getitem__(self, index: slice | list[int] | NDArray[Any]) -> States: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, index: SupportsIndex) -> State: ...
    def __getitem__(self, index: Any) -> State | States:
        if isinstance(index, Integral):
            return State(self._batch.get(range(len(self))[index]))
        return States(self._batch.select(_numpy().arange(len(self))[index].tolist()))

    def __repr__(self) -> str:
        return f"<{len(self)} states>"


class Moves:
    """The moves of some states, as columns. Those of one state stand together.

    `source` is the place of the state that each is played in, `gain` is as for `Move`, and `after` is where it leads.
    """

    def __init__(self, moves: _native.Moves) -> None:
        self._moves = moves
        source, gain, after = moves.columns()
        self.source: NDArray[np.uint32] = _array(source, "uint32")
        self.gain: NDArray[np.int64] = _array(gain, "int64")
        self.after = States(after)

    @cached_property
    def notation(self) -> NDArray[np.str_]:
        """How each is written. This takes far longer than finding the moves did, so it waits until it is asked for."""
        notation: NDArray[np.str_] = _numpy().array(self._moves.notations(), dtype=str)
        return notation

    def __len__(self) -> int:
        return len(self.source)

    def __repr__(self) -> str:
        return f"<{len(self)} moves>"


@dataclass(frozen=True, eq=False)
class Labels:
    """A whole space of states, in order of their fewest moves from the first.

    `value` is, by state, the least still to pay or the most still to gain, and NaN where there is no solution. By move,
    `target` is the place of the state that it leads to, and `optimal` says whether an optimal solution begins with it.
    """

    states: States
    value: NDArray[np.float64]
    moves: Moves
    target: NDArray[np.uint32]
    optimal: NDArray[np.bool_]
