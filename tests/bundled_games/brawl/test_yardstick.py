"""Against what the C yardstick found in 1,000,000 games. `make agreement` runs both at full size."""

import json

import pytest

import sim
from benchmarks.agreement import CASES, RECORDED, bound, gaps
from benchmarks.harness import PLAIN_DECK

pytestmark = pytest.mark.slow

RESULTS = [json.loads(line) for line in RECORDED.read_text().splitlines()]


@pytest.mark.parametrize(("players", "switches"), CASES, ids=str)
def test_the_plain_deck_plays_as_it_does_in_c(players, switches):
    (theirs,) = (r for r in RESULTS if (r["players"], r["switches"]) == (players, switches))
    found = gaps(sim.run("brawl", 40_000, players=players, cards=PLAIN_DECK, set=switches, seed=99), theirs)
    limit = bound(len(found) * len(CASES), false_alarms=0.001)
    assert {name: gap for name, gap in found.items() if abs(gap) > limit} == {}


def test_the_comparison_can_tell_a_wrong_rule():
    theirs = next(r for r in RESULTS if (r["players"], r["switches"]) == (["hit-hardest"] * 4, {}))
    wrong = sim.run("brawl", 40_000, cards=PLAIN_DECK, set={"critical_bonus": 3})
    assert abs(gaps(wrong, theirs)["mean rounds"]) > bound(60 * len(CASES), false_alarms=0.001)
