"""Whether skill matters, and whether one strategy beats all the others."""

from pathlib import Path

import pytest

import sim
from tests.helpers import SIGMAS, complaint

pytestmark = pytest.mark.slow


def test_an_entrant_meets_a_field_of_any_size():
    entrants = ["claim-stopper", "hit-hardest"]
    result = sim.tournament("brawl", 12_000, players=entrants, field="hit-hardest", set={"players": 6})
    table = result.tables["field"].set_index("name")
    assert table.fair.tolist() == pytest.approx([1 / 6] * 2) and table.beats.tolist() == [True, False]
    assert abs(table.score["hit-hardest"] - 1 / 6) < SIGMAS * (1 / 6 * 5 / 6 / 6000) ** 0.5
    assert result.finding.startswith("claim-stopper beats a field of hit-hardest in a game of 6")
    assert "also names a card" in complaint(sim.tournament, "brawl", field="thor:random")


def test_the_ladder_runs_from_random_to_expert():
    result = sim.tournament("brawl", 9000, field="influence-asap")
    assert result.tables["field"].name.iloc[[0, -1]].tolist() == ["expert", "random"]
    assert result.skill.startswith("Skill matters")


def test_a_near_copy_does_not_hide_a_dominant_strategy():
    sim.init(".", from_="fudge")
    Path("strategies/fudge/nearly.toml").write_text(
        'action = ["if round = 9: ordinary", "attack"]\ntarget = ["-target_standing"]'
    )
    result = sim.tournament("fudge", 200_000)
    assert result.dominant in ("all-out", "nearly") and "but its near copy" in result.finding
    Path("reports/balance.toml").write_text("[fudge]\nbudget = 400000\ndominance = 55")
    assert {one["check"] for one in sim.gate().checks if one["status"] == "failed"} == {
        "dominance.all-out",
        "dominance.nearly",
    }
