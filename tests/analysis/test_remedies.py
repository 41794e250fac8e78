"""The fixes that a report offers."""

import pytest

import sim
from tests.helpers import SIGMAS

pytestmark = pytest.mark.slow

PLAYERS = ["influence-asap"] * 4


def problems(games, spoilt):
    report = sim.report("brawl", games, players=PLAYERS, set=spoilt, out="page")
    return {one["card"]: one for one in report.to_dict()["findings"] if "card" in one}


def test_a_problem_card_has_a_fix_that_holds_on_other_games_or_the_reason_for_none():
    spoilt = {"heracles.vigor": 15, "desperate-dodge.abilities": "on turn start: heal 5, draw 4, gain 12 mana"}
    found = problems(10_000, spoilt)
    fix = found["heracles"]["fix"]
    assert all(key.startswith("heracles.") for key in fix["set"]) and fix["low"] < fix["effect"] < fix["high"]
    assert "on fresh games" in found["heracles"]["evidence"]
    again = sim.run("brawl", 100_000, players=PLAYERS, set=spoilt | fix["set"], seed=77).tables["cards"].set_index("id")
    error = (0.25 * 0.75 / 8000 + 0.25 * 0.75 / 1500) ** 0.5  # He is dealt in 8% of these, and in half of the fix's.
    assert abs(again.win_rate["heracles"] - 0.25 - fix["effect"]) < SIGMAS * error and abs(fix["effect"]) <= 0.02
    assert found["desperate-dodge"]["fix"] is None and "no open number" in found["desperate-dodge"]["evidence"]
