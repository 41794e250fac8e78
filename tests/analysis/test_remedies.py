"""The fixes that a report offers."""

from pathlib import Path

import pytest

import sim
from sim.analysis.rating.rating import Rating
from sim.analysis.tuning.rounds import Rounds
from sim.loading.matches import varied
from sim.loading.prepare import prepare
from sim.running.runner import Threads
from sim.running.sampler import Sampler
from tests.helpers import SIGMAS

pytestmark = pytest.mark.slow

PLAYERS = ["influence-asap"] * 4


def problems(games, spoilt):
    report = sim.report("brawl", games, players=PLAYERS, set=spoilt, out="page")
    return {one["card"]: one for one in report.to_dict()["findings"] if "card" in one}


@pytest.mark.long
def test_a_problem_card_has_a_fix_that_holds_on_other_games_or_the_reason_for_none():
    spoilt = {"heracles.vigor": 15, "desperate-dodge.abilities": "on turn start: heal 5, draw 4, gain 12 mana"}
    found = problems(10_000, spoilt)
    fix = found["heracles"]["fix"]
    assert all(key.startswith("heracles.") for key in fix["set"]) and fix["low"] < fix["effect"] < fix["high"]
    assert "On fresh games" in found["heracles"]["advice"]
    again = sim.run("brawl", 100_000, players=PLAYERS, set=spoilt | fix["set"], seed=77).tables["cards"].set_index("id")
    error = (0.25 * 0.75 / 8000 + 0.25 * 0.75 / 1500) ** 0.5  # He is dealt in 8% of these, and in half of the fix's.
    assert abs(again.win_rate["heracles"] - 0.25 - fix["effect"]) < SIGMAS * error and abs(fix["effect"]) <= 0.02
    assert found["desperate-dodge"]["fix"] is None and "locked abilities" in found["desperate-dodge"]["advice"]


def test_fighters_get_fixes_too_and_a_training_is_asked_for_only_with_all_of_them_made(monkeypatch):
    adapted, ways = [], Rounds.ways

    def spy(self, deck, games, sampler, only=(), trainings=0, known=None):
        adapted.extend([set(only)] * trainings)
        return ways(self, deck, games, sampler, only, trainings, known)

    monkeypatch.setattr(Rounds, "ways", spy)
    Path("duel").mkdir()
    Path("duel/fighters.csv").write_text("id,name,modifier\na,A,0\nb,B,0\nc,C,0\ngiant,Giant,3\ndwarf,Dwarf,-2\n")
    report = sim.report("pillar", 10_000, cards="duel", players=["thrower"] * 2)
    found = {one.get("card"): one for one in report.to_dict()["findings"]}
    assert found["giant"]["fix"]["set"] == {"giant.modifier": 0} and "from 3 to 0" in found["giant"]["advice"]
    assert found["dwarf"]["fix"]["set"] == {"dwarf.modifier": 0}
    assert adapted and all(cards == {"giant", "dwarf"} for cards in adapted)


def test_lineups_that_an_edit_does_not_touch_are_not_played_again_and_give_the_same_figures():
    match, played, known = prepare("fudge"), [], {}
    edited, sampler = varied(match, {"knight.level": 2}), Sampler(3, Threads(1), played.append)

    def rated(table, known):
        (rating := Rating([table], sampler, ["knight"], known=known)).extend(range(2000))
        games, played[:] = sum(played), []
        return rating.together(0.05), games

    (before, _), (kept, few), (plain, all_) = rated(match, known), rated(edited, known), rated(edited, None)
    assert kept.equals(plain) and not kept.equals(before) and 0 < few < all_ / 4


@pytest.mark.long
def test_a_deck_that_beats_the_others_is_a_problem_and_findings_go_by_size():
    """Thirty copies of the example's worst card."""
    sim.init(".", from_="barrow")
    with Path("cards/barrow/decks.csv").open("a", encoding="utf-8") as file:
        file.write("snails,Sleepy Snail,30\n")
    findings = sim.report("barrow.py", 200, out="page").to_dict()["findings"]
    assert findings[0]["sentence"] == "The deck “snails” is too weak." and "--among decks" in findings[0]["command"]
