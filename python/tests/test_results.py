import json
import pickle
import subprocess
import sys
from dataclasses import asdict
from xml.etree import ElementTree

import pandas as pd
import pytest

import gridply

GEMS = """puzzle "<b>Gems"
tile gem = "1".."9"
move take(g in groups(gem, orthogonal)) { remove g; fall gem down }
goal none(gem)
level "one" expect moves 3
    |121
    |121
"""


def command(*words):
    return subprocess.run([sys.executable, "-m", "gridply", *words], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("name", gridply.Puzzle.bundled())
def test_solutions_are_those_of_the_command(name):
    rows = [json.loads(line) for line in command("solve", name, "--json", "--level", "1").stdout.splitlines()]
    puzzle = gridply.Puzzle(name)
    [solution] = puzzle.solve_many(puzzle.levels[:1])
    assert [(row["status"], row["value"], row["title"]) for row in rows] == [
        (solution.status, solution.value, solution.title)
    ]
    assert set(rows[0]) <= set(asdict(solution))
    assert set(rows[0]["stats"]) == set(asdict(solution.stats))


def test_the_command_has_its_exit_statuses():
    assert [command(*words).returncode for words in (["list"], ["--help"], ["solve", "nothing"], ["nonsense"])] == [
        0,
        0,
        2,
        2,
    ]


def test_results_go_into_pandas_and_through_pickle():
    puzzle = gridply.Puzzle("rush-hour")
    solutions = puzzle.solve_many()
    assert pd.DataFrame(solutions).value.tolist()[:2] == [12, 9]
    assert pickle.loads(pickle.dumps(solutions)) == solutions
    level = puzzle.levels[0]
    tree = puzzle.tree(level, "all")
    assert (len(pd.DataFrame(tree.nodes)), pd.DataFrame(tree.edges).query("source == 0").best.sum()) == (420, 2)
    analysis, every = puzzle.analyse(level), puzzle.solve_all(level, most=3)
    assert (analysis.states, analysis.count, analysis.idle, every.count, len(every.solutions)) == (
        420,
        8,
        ["r4c1"],
        8,
        3,
    )
    assert puzzle.count(level, depth=1).by_depth == [1, 4]
    assert puzzle.replay(level, solutions[0].moves).solved
    runs = pd.DataFrame(puzzle.compare([level]))
    assert (set(runs.value), runs.config.nunique() > 1) == ({12}, True)


def test_hints_are_audited_and_suggested():
    puzzle = gridply.Puzzle.from_text(GEMS)
    assert puzzle.check().passed
    [verdict] = puzzle.with_hint("bound rash = size(gem)").audit(puzzle.levels)
    assert verdict.verdict == "unsound"
    assert verdict.counterexample.claimed > verdict.counterexample.value
    levels = puzzle.random_levels(3, size=(5, 4), seed=1)
    suggestions = puzzle.suggest(levels, time_limit=60)
    assert all(verdict.sound for verdict in puzzle.with_hint(suggestions[0].text).audit(levels))


def test_levels_are_made_to_order():
    puzzle = gridply.Puzzle("lights-out")
    made = puzzle.generate(count=2, value=(3, 4)).levels
    assert [puzzle.solve(puzzle.level(each.text)).value in (3, 4) for each in made] == [True, True]


def test_options_reach_the_search():
    puzzle = gridply.Puzzle("sokoban")
    level = puzzle.level("#######\n#@  $.#\n#######")
    assert [puzzle.solve(level, set={"pushes": pushes}).value for pushes in (False, True)] == [3, 1]
    solution = puzzle.solve(level, algorithm="bfs", evaluator="reference", without_hints=["table"])
    assert (solution.algorithm, solution.evaluator, "table" in solution.hints) == ("bfs", "reference", False)


def test_boards_and_solutions_draw_themselves_with_text_as_text():
    puzzle = gridply.Puzzle.from_text(GEMS)
    [level] = puzzle.levels
    for thing, boards in [(level, 1), (puzzle.start(level), 1), (puzzle.solve(level), 4)]:
        picture = ElementTree.fromstring(thing._repr_svg_())
        assert picture[0].text.startswith("<b>Gems")
        assert sum(each.get("href") == "#ground" for each in picture.iter()) == boards
