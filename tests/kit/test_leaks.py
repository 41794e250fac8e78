"""Leaks, which every command that seats a strong bot must report."""

from pathlib import Path

import pytest

import sim
from sim.kit.bot_support import leaks
from sim.loading.prepare import prepare
from tests.helpers import CASES, EXAMPLES, LARGE, all_but

pytestmark = pytest.mark.slow
GUESS = str(CASES / "mistakes/guess.py")
FIELD, MOVES = "The field 'strength' is a leak", "The list of legal moves at 'turn' is a leak"


def found(warnings):
    return [text.partition(":")[0] for text in warnings if "is a leak" in text]


@pytest.mark.parametrize("bot", ["expert", "search@rollouts=10"])
@pytest.mark.parametrize(("leak", "right"), [(0, []), (1, [FIELD]), (2, [MOVES])])
def test_a_run_says_what_check_does(bot, leak, right):
    assert found(sim.run(GUESS, 20, players=["random", bot], set={"leak": leak}).warnings) == right
    assert found(sim.check(GUESS, set={"leak": leak}).warnings) == right


def test_scripts_are_not_troubled_with_it():
    assert found(sim.run(GUESS, 20).warnings) == []


def test_so_do_the_other_commands(capsys):
    seats = ["random", "expert"]
    Path("targets.toml").write_text(f'["{Path(GUESS).as_posix()}"]\nunfinished = 1\nplayers = {seats}')
    for result in (
        sim.power(GUESS, 200),
        sim.compare(GUESS, 200, change={"high.copies": 6}),
        sim.tournament(GUESS, 200, players=seats),
        sim.train(GUESS, 200, out="bot.toml"),
    ):
        assert found(result.warnings) == [FIELD]
    assert FIELD in " ".join(sim.gate(games=200, targets="targets.toml").warnings)
    swept = sim.sweep(GUESS, 100, vary={"leak": [0, 1, 2]}, players=seats, set={"leak": 0})
    assert sorted(found(swept.warnings)) == [FIELD, MOVES]
    sim.replay(GUESS, players=seats)
    sim.play(GUESS, players=["human", "search"])
    assert capsys.readouterr().err.count(FIELD) == 2


def test_it_costs_time_once(monkeypatch):
    first = prepare(GUESS).leaks()
    monkeypatch.setattr(leaks, "_audited", None)
    assert prepare(GUESS).leaks() == first


SECRET = """from sim.kit import *
class State:
    secret = number(seen_by="nobody")
def start(s):
    s.secret = roll(s, 2)
def turn(s, p):
    {}
    win(s, int(decide(s, p, range(most + 1)) == s.secret))
"""


@pytest.mark.parametrize(
    ("line", "right"),
    [("most = s.secret", [MOVES]), ("most = roll(s, 2)", []), ("most = s.secret; say(most, to=p)", [])],
)
def test_moves_that_go_by_a_hidden_number(line, right):
    Path("secret.py").write_text(SECRET.format(line))
    assert found(prepare("secret.py").leaks()) == right


@pytest.mark.parametrize("game", all_but(EXAMPLES, *LARGE))
def test_no_example_has_one(game):
    assert prepare(game).leaks() == []
