"""Describe a grid puzzle in a short script, and solve it with a proof.

>>> import gridply
>>> puzzle = gridply.Puzzle("sokoban")
>>> puzzle.solve(puzzle.level("######\\n#@ $.#\\n######")).moves
['r', 'R']
"""

from ._errors import Diagnostic, Error
from ._options import Options
from ._puzzle import Level, Puzzle
from ._results import (
    AllSolutions,
    Analysis,
    Check,
    Count,
    Counterexample,
    Edge,
    MadeLevel,
    MadePack,
    Node,
    Replay,
    Run,
    Solution,
    Stats,
    Suggestion,
    Test,
    Tree,
    Verdict,
)
from ._states import Labels, Move, Moves, State, States

__all__ = [
    "AllSolutions",
    "Analysis",
    "Check",
    "Count",
    "Counterexample",
    "Diagnostic",
    "Edge",
    "Error",
    "Labels",
    "Level",
    "MadeLevel",
    "MadePack",
    "Move",
    "Moves",
    "Node",
    "Options",
    "Puzzle",
    "Replay",
    "Run",
    "Solution",
    "State",
    "States",
    "Stats",
    "Suggestion",
    "Test",
    "Tree",
    "Verdict",
]
