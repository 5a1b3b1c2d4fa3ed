import doctest
import re
import runpy
from pathlib import Path

import pytest

import gridply

ROOT = Path(__file__).parents[2]


def test_the_worked_example_learns_a_closer_guess(capsys):
    runpy.run_path(str(ROOT / "python/examples/learn_distance.py"))
    out = capsys.readouterr().out
    manhattan, learnt = map(float, re.findall(r"off by ([\d.]+)", out))
    assert out.startswith("181,440 states, at most 31")
    assert learnt < manhattan / 2
    assert "too high in 0% of" in out.splitlines()[1]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_of_a_page_give_what_they_show(page):
    blocks = "\n".join(re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S))
    failed, attempted = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(blocks, {}, page, page, 0))
    assert (failed, attempted > 0) == (0, True)


def test_the_docstring_is_true():
    assert tuple(doctest.testmod(gridply)) == (0, 3)
