"""A Gymnasium environment for any script. Importing this registers it as `gridply/Puzzle-v0`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import Level, Move, Puzzle, State

Observation = NDArray[np.int16]

_SAMPLED_STATES = 300


def _most_moves(starts: list[State]) -> int:
    """In some random games, the same each time."""
    random, most, moves = Random(0), 1, list[Move]()
    for step in range(_SAMPLED_STATES):
        moves = (random.choice(moves).state if moves and step % 30 else random.choice(starts)).successors()
        most = max(most, len(moves))
    return most


class PuzzleEnv(gymnasium.Env[Observation, int]):
    """Each episode is one of `levels`, by default the script's own; `options={"level": i}` picks one, from 0.

    An observation is `State.array`, padded with -1 to the largest level. The reward is a move's score, or minus its
    cost. An episode that ends with no solution adds `loss_reward`. An action that is not legal changes nothing, and
    gives `illegal_reward`. `info` has the `action_mask`, and whether the level is `solved`.

    If `actions` is a list of moves, such as `["u", "d", "l", "r"]`, action `i` plays its item `i`, in either letter
    case. Otherwise action `i` plays the `i`th legal move, and `actions` says how many there may be: by default, twice
    the most in some random games.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        puzzle: Puzzle | str | os.PathLike[str],
        levels: Iterable[Level] | str | os.PathLike[str] | None = None,
        *,
        actions: Sequence[str] | int | None = None,
        set: Mapping[str, object] | None = None,
        loss_reward: float = -100,
        illegal_reward: float = -1,
        render_mode: str | None = None,
    ) -> None:
        self.puzzle = puzzle if isinstance(puzzle, Puzzle) else Puzzle(puzzle)
        given = self.puzzle.read_levels(levels) if isinstance(levels, str | os.PathLike) else levels
        self.starts = [
            self.puzzle.start(each, set=set or {}) for each in (self.puzzle.levels if given is None else given)
        ]
        if not self.starts:
            raise ValueError("there is no level to play")
        self.loss_reward, self.illegal_reward, self.render_mode = loss_reward, illegal_reward, render_mode
        actions = 2 * _most_moves(self.starts) if actions is None else actions
        self._names = None if isinstance(actions, int) else list(actions)
        self._count = actions if isinstance(actions, int) else len(actions)
        self._shape = tuple(int(side) for side in np.max([start.array.shape for start in self.starts], axis=0))
        self.action_space = spaces.Discrete(self._count)  # type: ignore[assignment]
        self.observation_space = spaces.Box(-1, len(self.puzzle.glyphs) - 1, self._shape, np.int16)
        self._enter(self.starts[0])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts a level."""
        super().reset(seed=seed)
        place = (options or {}).get("level", self.np_random.integers(len(self.starts)))
        if place not in range(len(self.starts)):
            raise IndexError(f"there is no level {place}: they count from 0 to {len(self.starts) - 1}")
        self._enter(self.starts[place])
        return self._observation(), self._info()

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Plays a move. No episode is truncated here: `gymnasium.make` takes `max_episode_steps` for that."""
        reward = self.illegal_reward
        if move := self._legal.get(int(action)):
            self._enter(move.state)
            reward = move.gain if self.puzzle.maximize else -move.gain
            reward += self.loss_reward if self._is_over and not self.state.solved else 0
        return self._observation(), float(reward), self._is_over, False, self._info()

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each action that is legal now."""
        mask = np.zeros(self._count, np.int8)
        mask[list(self._legal)] = 1
        return mask

    def render(self) -> Any:
        """The board as text."""
        return f"{self.state}\n" if self.render_mode == "ansi" else None

    def _enter(self, state: State) -> None:
        moves = state.successors()
        if self._names is not None:
            named = {move.notation.lower(): move for move in moves} | {move.notation: move for move in moves}
            found = (named.get(name) or named.get(name.lower()) for name in self._names)
            self._legal = {action: move for action, move in enumerate(found) if move}
        elif len(moves) > self._count:
            raise ValueError(f"a state has {len(moves)} moves, so `actions` must be more than {self._count}")
        else:
            self._legal = dict(enumerate(moves))
        self.state, self._is_over = state, not moves

    def _observation(self) -> Observation:
        board, padded = self.state.array, np.full(self._shape, -1, np.int16)
        padded[:, : board.shape[1], : board.shape[2]] = board
        return padded

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks(), "solved": self.state.solved}


gymnasium.register("gridply/Puzzle-v0", entry_point="gridply.gym:PuzzleEnv")
