import numpy as np
import pytest

import gridply

TILES = gridply.Puzzle("sliding-tiles")
SOKOBAN = gridply.Puzzle("sokoban")


def test_states_are_values():
    start = SOKOBAN.start(SOKOBAN.level(["######", "#@ $.#", "######"]))
    assert len({start, start.play("r l"), start.play(["r"])}) == 2
    assert [(move.notation, move.state.solved) for move in start.play("r").successors()] == [("l", False), ("R", True)]
    assert (start.moves(), start.play("r").solve().moves) == (["r"], ["R"])
    with pytest.raises(gridply.Error):
        start.play("u")
    with pytest.raises(AttributeError):
        start.board = []


@pytest.mark.parametrize("board", ["1 2 3\n4 0 5", [[1, 2, 3], [4, 0, 5]], np.array([[1, 2, 3], [4, 0, 5]])])
def test_a_level_comes_from_text_lists_or_arrays(board):
    assert TILES.start(TILES.level(board)).array.tolist() == [[[1, 2, 3], [4, 0, 5]]]


def test_an_array_of_several_layers_comes_back():
    start = SOKOBAN.start(SOKOBAN.levels[0])
    assert SOKOBAN.start(SOKOBAN.level(start.array)) == start
    assert (start.array == SOKOBAN.glyphs.index("@")).sum() == 1


def test_a_batch_is_expanded_and_indexed():
    level = TILES.level([[1, 2, 3], [4, 0, 5], [6, 7, 8]])
    states = gridply.States([TILES.start(level)]).expand().after
    moves = states.expand()
    assert (len(states), len(moves), len(moves.after.distinct()), moves.after.array.shape) == (4, 12, 9, (12, 1, 3, 3))
    for source, notation, after in zip(moves.source, moves.notation, moves.after, strict=True):
        assert states[source].play(notation) == after
    assert list(moves.after[moves.source == 3]) == list(moves.after[-3:]) == list(moves.after[[9, 10, 11]])
    assert moves.after[:0].array.shape == (0, 1, 3, 3)
    with pytest.raises(IndexError):
        states[4]


def test_the_eight_puzzle_is_labelled():
    labels = TILES.label(TILES.level([[8, 0, 6], [5, 4, 7], [2, 3, 1]]))
    assert (len(labels.states), labels.value[0], (labels.value == 31).sum()) == (181_440, 31, 2)
    assert np.array_equal(labels.optimal, labels.value[labels.target] == labels.value[labels.moves.source] - 1)
    assert labels.states[labels.states.solved].array.ravel().tolist() == list(range(9))


def test_lost_states_have_no_value_and_a_limit_gives_no_labels():
    level = SOKOBAN.level("#######\n#@$. ##\n#   $.#\n#######")
    labels = SOKOBAN.label(level)
    lost = labels.states[np.isnan(labels.value)]
    assert lost[0].solve().status == "unsolvable"
    with pytest.raises(gridply.Error, match="node limit"):
        SOKOBAN.label(level, node_limit=3)
