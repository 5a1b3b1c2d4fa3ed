"""Learns to guess how far an eight puzzle is from its goal, from exact labels, and compares that with a known bound."""

import numpy as np

import gridply

puzzle = gridply.Puzzle("sliding-tiles")
labels = puzzle.label(puzzle.level([[8, 0, 6], [5, 4, 7], [2, 3, 1]]))
boards = labels.states.array.reshape(-1, 9)
print(f"{len(boards):,} states, at most {labels.value.max():.0f} moves from the goal")

# One weight for each tile in each cell, fitted to a tenth of the states and judged on the rest.
features = np.eye(9, dtype=np.float32)[boards].reshape(-1, 81)
is_seen = np.random.default_rng(0).random(len(boards)) < 0.1
weights = np.linalg.lstsq(features[is_seen].astype(float), labels.value[is_seen], rcond=None)[0]
learnt = features @ weights

# In the goal, each tile lies in the cell of its number.
cells = np.arange(9)
manhattan = ((abs(cells // 3 - boards // 3) + abs(cells % 3 - boards % 3)) * (boards > 0)).sum(axis=1)

for name, guess in [("Manhattan distance", manhattan), ("learnt weights", learnt)]:
    error = (guess - labels.value)[~is_seen]
    print(
        f"{name}: off by {abs(error).mean():.1f} moves on average, and too high in {(error > 0).mean():.0%} of states"
    )
