import pickle
import signal
import threading
import time

import numpy as np
import pytest

import gridply

ENDLESS = """tile gem = "o"
move take(c in gem) {
    var n = 0
    for a in 1..999999 { for b in 1..999999 { n = (3 * n + a + b) % 7 } }
    if n < 9 { remove c }
}
goal none(gem)
level
    |oo
"""
SOKOBAN = gridply.Puzzle("sokoban")


def test_errors_have_file_and_line(tmp_path):
    script = tmp_path / "bad.puzzle"
    script.write_text('tile gem = "o"\nmove take(c in gem) { remove d }\ngoal none(gemm)\n')
    with pytest.raises(gridply.Error, match="unknown name `d`") as raised:
        gridply.Puzzle(script)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.kind, error.file, error.line, [each.line for each in error.diagnostics]) == (
        "script",
        str(script),
        2,
        [2, 3],
    )


def test_reading_goes_on_after_a_bad_level(tmp_path):
    pack = tmp_path / "pack.txt"
    pack.write_text("12\n34\n\n12\n3?\n\n56\n78\n")
    levels = gridply.Puzzle.from_text('tile gem = "1".."9"\nmove take(c in gem) { remove c }').read_levels(pack)
    assert next(levels).position == 1
    with pytest.raises(gridply.Error, match=r"pack\.txt:5"):
        next(levels)
    assert [level.text for level in levels] == ["56\n78\n"]


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: gridply.Puzzle("sokobn"), gridply.Error, "did you mean `sokoban`"),
        (lambda: SOKOBAN.read_levels("nowhere.xsb"), FileNotFoundError, "nowhere.xsb"),
        (lambda: SOKOBAN.level([["#", "#"], ["@"]]), gridply.Error, "<array>:2"),
        (lambda: SOKOBAN.level([[1, 2]]), gridply.Error, "no glyph `1`"),
        (lambda: SOKOBAN.level([]), gridply.Error, "from 1 to 64"),
        (lambda: SOKOBAN.level(np.full((2, 2, 2), 99)), gridply.Error, "cannot hold 99"),
        (lambda: SOKOBAN.level("#####\n#@$.#\n#####\n\n" * 2), gridply.Error, "has 2"),
        (lambda: SOKOBAN.solve("#@$.#"), TypeError, "Puzzle.level"),
        (lambda: SOKOBAN.solve(gridply.Puzzle("former").levels[0]), gridply.Error, "<text>"),
        (lambda: SOKOBAN.solve_many(timelimit=3), TypeError, "timelimit"),
        (lambda: SOKOBAN.solve_many(time_limit=-1), ValueError, "time_limit"),
        (lambda: SOKOBAN.solve_many(algorithm="magic"), gridply.Error, "astar"),
        (lambda: gridply.States([]), gridply.Error, "needs states"),
    ],
)
def test_a_bad_call_names_its_cause(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


@pytest.mark.parametrize("call", ["solve", "label", "moves"])
def test_a_long_call_lets_other_threads_run_and_heeds_ctrl_c(call):
    puzzle = gridply.Puzzle.from_text(ENDLESS)
    [level] = puzzle.levels
    # That thread could not send the signal if the call kept the interpreter's lock.
    threading.Thread(target=lambda: (time.sleep(0.3), signal.raise_signal(signal.SIGINT))).start()
    with pytest.raises(KeyboardInterrupt):
        puzzle.start(level).moves() if call == "moves" else getattr(puzzle, call)(level)
    assert SOKOBAN.solve(SOKOBAN.levels[0]).status == "optimal"
