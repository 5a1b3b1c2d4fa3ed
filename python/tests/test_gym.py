import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import gridply
from gridply.gym import PuzzleEnv


@pytest.mark.parametrize("name", gridply.Puzzle.bundled())
def test_it_passes_the_checker_and_pays_the_optimum(name):
    env = gymnasium.make("gridply/Puzzle-v0", puzzle=name).unwrapped
    check_env(env)
    env.reset(options={"level": 0})
    solution, total = env.state.solve(), 0
    for move in solution.moves:
        _, reward, terminated, _, info = env.step(env.state.moves().index(move))
        total += reward
    assert (terminated, info["solved"], total) == (True, True, solution.value * (1 if env.puzzle.maximize else -1))


def test_named_actions_keep_their_places():
    puzzle = gridply.Puzzle("sokoban")
    env = PuzzleEnv(puzzle, [puzzle.level("######\n#@ $.#\n######")], actions="udlr", illegal_reward=-5)
    assert env.reset()[1]["action_mask"].tolist() == [0, 0, 0, 1]
    assert [env.step(action)[1:3] for action in (0, 3, 3)] == [(-5, False), (-1, False), (-1, True)]
    with pytest.raises(IndexError, match="from 0 to 0"):
        env.reset(options={"level": 1})


def test_a_lost_game_costs_more_than_its_moves():
    puzzle = gridply.Puzzle.from_text('tile gem = "o"\nmove take(c in gem) { remove c }\ngoal false\nlevel\n|o')
    assert PuzzleEnv(puzzle).step(0)[1:3] == (-101, True)
