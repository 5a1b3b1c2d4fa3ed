"""A compiled script, and all that can be asked of it."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, Unpack

from . import _native
from ._errors import Error
from ._json import build
from ._options import Options, encode, settings, to_json
from ._results import (
    AllSolutions,
    Analysis,
    Check,
    Count,
    MadePack,
    Replay,
    Run,
    Solution,
    Suggestion,
    Tree,
    Verdict,
)
from ._states import Labels, State

Played = TypeVar("Played", bound=Solution | Replay)


@dataclass(frozen=True, eq=False, repr=False)
class Level:
    """A board with its settings, as one puzzle has read it."""

    puzzle: Puzzle
    _level: _native.Level

    @property
    def position(self) -> int:
        """Its place in its file, from 1."""
        return self._level.position()

    @property
    def title(self) -> str | None:
        """Its title, if it has one."""
        return self._level.title()

    @property
    def text(self) -> str:
        """As a file of its own, which `Puzzle.level` reads back."""
        return self.puzzle._puzzle.level_text(self._level)

    def _repr_svg_(self) -> str:
        return self.puzzle.start(self)._repr_svg_()

    def __repr__(self) -> str:
        return f"<Level {self.position}{f' {self.title!r}' if self.title else ''}>"


class Puzzle:
    """The rules of a puzzle: a bundled one by its name, or a script's file. Threads may share one.

    Where a method takes `levels`, they are by default the script's own. Keyword arguments are `Options`.
    """

    def __init__(self, script: str | os.PathLike[str] | _native.Puzzle) -> None:
        if isinstance(script, _native.Puzzle):
            self._puzzle = script
        elif isinstance(script, str) and (
            script in self.bundled() or not (set(script) & set("./\\") or os.path.exists(script))
        ):
            self._puzzle = _native.Puzzle.bundled(script)
        else:
            self._puzzle = _native.Puzzle.open(script)

    @classmethod
    def from_text(cls, script: str, name: str = "<script>") -> Puzzle:
        """Compiles a script. `name` is what errors call its file."""
        return cls(_native.Puzzle.compile(name, script))

    @staticmethod
    def bundled() -> list[str]:
        """The names of the scripts that come with gridply."""
        return _native.Puzzle.bundled_names()

    def with_hint(self, hint: str) -> Puzzle:
        """The same puzzle with one more hint, such as `bound mine = size(box)`. It takes this one's levels too."""
        return Puzzle(self._puzzle.with_hint(hint))

    @property
    def title(self) -> str:
        """The title that the script gives itself."""
        return self._puzzle.title()

    @property
    def script(self) -> str:
        """The script's text."""
        return self._puzzle.script()

    @property
    def maximize(self) -> bool:
        """Whether values are scores, of which more is better."""
        return self._puzzle.maximizes()

    @property
    def glyphs(self) -> list[str]:
        """The glyph for each number in `State.array`. The first is that of an empty cell."""
        return self._puzzle.glyphs()

    @property
    def levels(self) -> list[Level]:
        """The levels that stand in the script."""
        return [Level(self, level) for level in self._puzzle.levels()]

    def read_levels(self, path: str | os.PathLike[str]) -> Iterator[Level]:
        """The levels of a file, one at a time. A bad one raises `Error`, after which reading can go on."""
        return map(self._adopt, self._puzzle.read_file(path))

    def level(self, board: str | Iterable[Any]) -> Level:
        """One level: from its text, its rows as strings, a grid of glyphs, or an array as `State.array` gives it."""
        if isinstance(board, str):
            levels = [self._adopt(level) for level in self._puzzle.read_text(board)]
            if len(levels) != 1:
                raise Error(f"expected one level, and the text has {len(levels)}")
            return levels[0]
        rows: list[Any] = board.tolist() if hasattr(board, "tolist") else list(board)
        if rows and all(isinstance(row, str) for row in rows):
            return self.level("\n".join(rows))
        if getattr(board, "ndim", 2) == 3:
            codes = [code for layer in rows for row in layer for code in row]
            return Level(self, self._puzzle.level_of_codes(getattr(board, "shape", ()), codes))
        return Level(self, self._puzzle.level_of_glyphs([[str(glyph) for glyph in row] for row in rows]))

    def random_levels(
        self,
        count: int,
        levels: Iterable[Level] | None = None,
        *,
        size: tuple[int, int] | None = None,
        **options: Unpack[Options],
    ) -> list[Level]:
        """Levels with the tiles of the given ones, scattered. They may have no solution. `size` is (width, height)."""
        made = self._puzzle.random_levels(self._own(levels), count, size, encode(options))
        return [Level(self, level) for level in made]

    def start(self, level: Level, **options: Unpack[Options]) -> State:
        """The state in which a level starts."""
        return State(self._puzzle.start(self._own([level])[0], encode(options)))

    def label(self, level: Level, **options: Unpack[Options]) -> Labels:
        """Every state of a level, with its exact value and its optimal moves."""
        return self.start(level, **options).label(**options)

    def solve(self, level: Level, **options: Unpack[Options]) -> Solution:
        """The best solution that the limits allow."""
        return self._drawn(Solution, self._run("solve", [level], options), level, options)

    def solve_many(self, levels: Iterable[Level] | None = None, **options: Unpack[Options]) -> list[Solution]:
        """Solves levels side by side, on every core, and keeps their order. Limits are for each level."""
        levels = list(self.levels if levels is None else levels)
        rows = self._run("solve_many", levels, options)
        return [self._drawn(Solution, row, level, options) for row, level in zip(rows, levels, strict=True)]

    def solve_all(self, level: Level, most: int = 100, **options: Unpack[Options]) -> AllSolutions:
        """Counts the optimal solutions, and lists the first `most`."""
        return self._drawn(AllSolutions, self._run("solve_all", [level], options, most=most), level, options)

    def replay(self, level: Level, moves: str | Iterable[str], **options: Unpack[Options]) -> Replay:
        """Plays moves as far as they are legal."""
        written = moves if isinstance(moves, str) else " ".join(moves)
        return self._drawn(Replay, self._run("replay", [level], options, moves=written), level, options)

    def count(
        self,
        level: Level,
        depth: int | None = None,
        *,
        symmetry: bool = False,
        sequences: bool = False,
        **options: Unpack[Options],
    ) -> Count:
        """Counts states, their classes under `symmetry`, or `sequences` of moves, depth by depth."""
        return build(Count, self._run("count", [level], options, depth=depth, symmetry=symmetry, sequences=sequences))

    def tree(
        self,
        level: Level,
        view: Literal["all", "best", "search"] | None = None,
        *,
        depth: int | None = None,
        max_nodes: int | None = None,
        **options: Unpack[Options],
    ) -> Tree:
        """The move tree, with the value of each position. For a whole space, `label` is far faster."""
        return build(Tree, self._run("tree", [level], options, view=view, depth=depth, max_nodes=max_nodes))

    def analyse(self, level: Level, **options: Unpack[Options]) -> Analysis:
        """Measures a level: its states and solutions, idle pieces, unused cells and first mistake."""
        return self._drawn(Analysis, self._run("analyse", [level], options), level, options)

    def check(self, **options: Unpack[Options]) -> Check:
        """Tests the script's `expect` clauses, audits its hints, and looks for slips."""
        return build(Check, self._run("check", [], options))

    def audit(self, levels: Iterable[Level] | None = None, **options: Unpack[Options]) -> list[Verdict]:
        """Tests each hint against exact values."""
        return build(list[Verdict], self._run("audit", levels, options))

    def compare(self, levels: Iterable[Level] | None = None, **options: Unpack[Options]) -> list[Run]:
        """Solves each level with all the hints, and without each in turn."""
        return build(list[Run], self._run("compare", levels, options))

    def suggest(self, levels: Iterable[Level] | None = None, **options: Unpack[Options]) -> list[Suggestion]:
        """Hints that the script lacks, audited and measured. `time_limit` is for the whole run."""
        return build(list[Suggestion], self._run("suggest", levels, options))

    def generate(
        self,
        levels: Iterable[Level] | None = None,
        *,
        count: int = 10,
        size: tuple[int, int] | None = None,
        value: tuple[int | None, int | None] = (None, None),
        unique: bool = False,
        minimal: bool = False,
        needs: Mapping[str, object] | None = None,
        uses: Sequence[str] = (),
        hardest: bool = False,
        **options: Unpack[Options],
    ) -> MadePack:
        """Makes levels like the given ones, to order. `value` is the least and the greatest optimum."""
        order = {"count": count, "size": size, "value": value, "unique": unique, "minimal": minimal, "uses": uses}
        return build(
            MadePack, self._run("generate", levels, options, needs=settings(needs or {}), hardest=hardest, **order)
        )

    def __repr__(self) -> str:
        return f"<Puzzle {self.title!r}>"

    def _adopt(self, level: _native.Level) -> Level:
        for warning in level.warnings():
            warnings.warn(warning.removeprefix("warning: "), stacklevel=2)
        return Level(self, level)

    def _own(self, levels: Iterable[Level] | None) -> list[_native.Level]:
        """A level holds its puzzle's numbers for glyphs, so one of another script is read again from its text."""
        given, script = list(self.levels if levels is None else levels), self.script
        if not all(isinstance(level, Level) for level in given):
            raise TypeError("expected a Level; `Puzzle.level` makes one from a text or an array")
        strangers = {puzzle for puzzle in {level.puzzle for level in given} if puzzle.script != script}
        return [(self.level(level.text) if level.puzzle in strangers else level)._level for level in given]

    def _run(self, job: str, levels: Iterable[Level] | None, options: Options, **arguments: object) -> Any:
        return json.loads(self._puzzle.run(to_json({"job": job, **arguments}), self._own(levels), encode(options)))

    def _drawn(self, kind: type[Played], row: Any, level: Level, options: Options) -> Played:
        result, same_game = build(kind, row), Options(set=options.get("set", {}))
        result._drawn_by(lambda: self._run("draw", [level], same_game, moves=" ".join(row["moves"])))
        return result
