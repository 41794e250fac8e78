"""Rating cards that come and go in a market."""

from pathlib import Path

import pytest

import sim

pytestmark = pytest.mark.slow

GAME = """
from sim.kit import *


class Cards:
    worth = column(-9, 20)


class State:
    stock = shared_zone(seen_by="nobody", cards="cards")
    row = shared_zone()
    kept = player_zone()
    points = array(2)


def turn(s, p):
    put_all(s, s.row, s.box)
    draw(s, s.stock, s.row, 2)
    card = decide(s, p, [*cards_in(s, s.row), "pass"])
    if card != "pass":
        s.points[p] += s.worth[card] + roll(s, 4)
        put(s, card, s.kept[p])
    if p == 1 and s.points[0] == s.points[1]:
        tie(s)
    elif p == 1:
        win(s, s.points.argmax())
"""


@pytest.fixture(autouse=True)
def market(monkeypatch, empty_folder):
    monkeypatch.setattr("sim.bots.learning.adapting._games_for", lambda header: (40_000, 0))
    Path("row.py").write_text(GAME)
    Path("cards/row").mkdir(parents=True)
    Path("cards/row/cards.csv").write_text("name,qty,worth,locked\nCoin,56,2,worth\nGem,2,9,worth\nCurse,2,-9,worth\n")


@pytest.mark.long
def test_a_card_is_dead_if_those_who_see_it_leave_it_and_not_because_it_is_rare():
    verdicts = sim.power("row.py", 8000, strategies=[]).tables["power"].set_index("id").verdict
    assert verdicts["curse"] == "dead" and verdicts["gem"] != "dead"


def test_tune_names_a_card_that_nobody_takes_and_that_it_cannot_mend():
    result = sim.tune("row.py", 8000)
    assert not result.met and any("Curse (only" in note and "of its offers are taken" in note for note in result.notes)
