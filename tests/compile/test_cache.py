"""A toy kernel in three files, compiled by fresh interpreters that share a cache."""

import os
from pathlib import Path

import pytest

from tests.helpers import python

pytestmark = pytest.mark.slow

FILES = {
    "numbers_.py": "BONUS = 1\n",
    "rules_.py": """
import numbers_
from sim.compile.jit import rule

@rule
def score(s, game):
    return s.cells[game] + 10 + numbers_.BONUS
""",
    "toy.py": """
import sys
import numpy as np
from rules_ import score
from sim.core.state import Outcome
from sim.contract.machine import Machine
from sim.core.state import BaseState
from sim.compile.layout import array, blank

class State(BaseState):
    cells = array(np.int16, 4)

def play(states, outcomes, first):
    outcomes[0].rounds = score(states[0], first)

outcomes = blank(Outcome)
Machine("toy", play, State).compiled()(blank(State), outcomes, int(sys.argv[1]))
print(outcomes[0].rounds)
""",
}


@pytest.fixture(autouse=True)
def toy():
    for name, text in FILES.items():
        Path(name).write_text(text)


def play(index="0", cache="cache"):
    done = python("-B", "toy.py", index, BRAWLSIM_CACHE=cache)
    return done.stdout.strip() or done.stderr, "Compiling" in done.stderr


def edit(name, old, new):
    """Leaves the file's size and time as they were."""
    before = Path(name).stat()
    Path(name).write_text(FILES[name].replace(old, new))
    os.utime(name, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_an_edit_in_another_file_is_never_stale_and_a_comment_costs_no_compile():
    assert play() == ("11", True)
    edit("rules_.py", "@rule", "# A comment.\n@rule")
    assert play() == ("11", False)
    edit("rules_.py", "+ 10", "+ 20")
    assert play() == ("21", True)
    edit("numbers_.py", "1", "5")
    assert play() == ("25", True)


def test_a_damaged_cache_file_is_replaced():
    play()
    (path,) = Path("cache").glob("*.kernel")
    path.write_bytes(path.read_bytes()[:-9])
    assert [play(), play()] == [("11", True), ("11", False)]


def test_it_runs_with_nowhere_to_keep_the_kernel():
    assert play(cache="toy.py/cache") == ("11", True)


def test_tests_catch_an_index_past_either_end():
    assert all("index out of bounds for 'cells'" in play(index)[0] for index in ("4", "-1"))
