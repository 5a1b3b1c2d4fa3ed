"""Times the ways to go through the eight puzzle's states."""

from collections.abc import Callable
from time import perf_counter

import numpy  # noqa: F401 (so that importing it is not timed)

import gridply


def timed(name: str, work: Callable[[], object]) -> None:
    """Prints how long some work takes."""
    began = perf_counter()
    work()
    print(f"{name}: {perf_counter() - began:.2f} s")


puzzle = gridply.Puzzle("sliding-tiles")
level = puzzle.level([[8, 0, 6], [5, 4, 7], [2, 3, 1]])
timed("label, with the boards", lambda: puzzle.label(level).states.array)
labels = puzzle.label(level)
timed("the notation of all moves", lambda: labels.moves.notation)
timed("expand, all states at once", labels.states.expand)
timed("successors, state by state", lambda: sum(len(state.successors()) for state in labels.states))
timed("tree", lambda: puzzle.tree(level, "all", max_nodes=200_000))
