import numpy as np
import pytest

import sim
from sim.loading.prepare import prepare
from sim.running import runner
from tests.helpers import ROOT, complaint, untimed, write_deck, write_strategy

pytestmark = pytest.mark.slow

LINES = (ROOT / "strategies" / "brawl" / "lookahead.toml").read_text(encoding="utf-8")


@pytest.mark.long
def test_it_beats_three_hit_hardest():
    assert sim.run("brawl", 2500, players=["lookahead", *["hit-hardest"] * 3]).players.low[0] > 0.3


def test_rollouts_leave_no_trace():
    """With nothing to gain it follows its lines, so the games must be those of its lines alone."""
    cards = write_deck({f"hero-{i}": {} for i in range(8)}, {"thug": {"copies": 6}}, {"charm": "on turn start: heal 1"})
    options = {
        "cards": cards,
        "set": {
            "faces": "luck punch punch punch punch punch",
            "luck_needs": 12,
            "opening_cards": 0,
            "replacement_cards": 0,
        },
    }
    thinking, plain = (
        untimed(sim.run("brawl", 300, players=[bot] * 3, **options)) for bot in ("lookahead", "influence-asap")
    )
    assert (
        thinking["tables"]["cards"] == plain["tables"]["cards"]
        and thinking["tables"]["feel"] == plain["tables"]["feel"]
    )


def test_its_counts_are_those_of_the_games_that_were_played():
    match = prepare("brawl", players=["lookahead"] * 3)
    totals = runner.play(match.job(0), range(40), runner.Threads(2), size=7)
    np.testing.assert_equal(vars(totals), vars(runner.play(match.job(0), range(40), runner.Threads(1), size=1)))
    result = sim.run("brawl", 40, players=["lookahead"] * 3)
    told = "\n".join(repr(result.replay(game)) for game in range(40))
    assert totals.tallies["attacks_with"][:50].sum() == told.count("    Attacks ")
    assert totals.tallies["entered"][:50].sum() == told.count(" leads for ")


def test_its_numbers_are_checked():
    bot = write_strategy(LINES.replace("rollouts = 16", "rollouts = 5000"))
    assert "rollouts: 5000 is out of range" in complaint(sim.check, "brawl", players=[bot] * 2)
