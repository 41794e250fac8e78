"""After an edit only a part of a designer's game is compiled again. It must play as if all of it had been."""

import json
from pathlib import Path

import pytest

from tests.helpers import python

pytestmark = pytest.mark.slow

RULES = """
import numpy as np
from sim.kit import *

PLAYERS = seats(2)
STEP = 1
LARGE = np.full(300_000, 1)


class State:
    total = number()


def stride():
    return STEP


def gain(s):
    s.total += stride()


def turn(s, p):
    gain(s)
    if s.total >= 24:
        win(s, p)
"""
# Prints the rounds of a game, and the functions that numba was given.
PLAY = """
import json, sim
from numba.core import event
with event.install_recorder("numba:compile") as seen:
    rounds = sim.run("count.py", 1).mean_rounds
print(json.dumps([rounds, sorted({one.data["dispatcher"].py_func.__name__ for _, one in seen.buffer})]))
"""


def played(rules):
    Path("count.py").write_text(rules)
    done = python("-c", PLAY, BRAWLSIM_CACHE="cache")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_an_edit_compiles_what_it_touches_and_its_callers():
    rounds, compiled = played(RULES)
    assert rounds == 12 and {"stride", "gain", "turn", "key_game"} <= set(compiled)
    rounds, compiled = played(RULES.replace(">= 24", ">= 12"))
    assert rounds == 6 and "turn" in compiled and not {"stride", "gain", "key_game"} & set(compiled)
    rounds, compiled = played(RULES.replace("STEP = 1", "STEP = 3"))
    assert rounds == 4 and {"stride", "gain", "turn"} <= set(compiled) and "key_game" not in compiled


def test_code_that_holds_the_address_of_a_large_array_is_not_used_by_another_process():
    rules = RULES.replace("s.total += stride()", "s.total += LARGE[s.total]")
    assert [played(rules)[0] for _ in range(2)] == [12, 12]
