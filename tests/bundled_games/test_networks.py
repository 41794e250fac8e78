"""Positions in which a network's inputs might divide by 0. Plain Python raises there, and machine code goes on."""

import shutil

import numpy as np

from sim.bundled_games.uprising.kernel.codes import PLAIN_MOVES, Deed
from sim.compile.jit import no_jit
from sim.loading.prepare import prepare
from sim.running import runner
from tests.bundled_games.uprising.stage import mage, write_cards
from tests.helpers import ROOT, write_strategy


def network_of(game):
    """Under another name `expert` does not adapt."""
    return shutil.copy(ROOT / "strategies" / game / "trained" / "expert.toml", "network.toml")


def played_alike_in_plain_python(match, games):
    def played():
        return runner.play(match.job(0), games, runner.Threads(1))

    compiled = played()
    with no_jit():
        np.testing.assert_equal(vars(played()), vars(compiled))
    return compiled


def test_a_brawl_in_which_a_claim_needs_no_mana():
    match = prepare("brawl", None, {"mana_to_win": 0}, [network_of("brawl")] * 2)
    assert played_alike_in_plain_python(match, range(2)).games == 2


def test_a_blind_fighter_takes_a_stance_when_the_first_of_his_party_is_dead():
    """He names only a number of targets. X kills A and blinds B in one limit break, before B's first turn."""
    blinder = mage("blind", 30, melee=30, initiative=9, limit=1)
    cards = write_cards({"a": {"vitality": 1}, "b": {"melee": 30, "vitality": 50}, "x": blinder})
    foe = write_strategy('action = ["if foes = 2: melee", "blind"]\nfoe = ["-target_health"]\nlimit = ["call"]')
    match = prepare("uprising", cards, {"max_rounds": 2}, [f"a+b:{network_of('uprising')}", f"x:{foe}"])
    totals = played_alike_in_plain_python(match, range(3))
    assert totals.tallies["used"][0, PLAIN_MOVES.index(Deed.MELEE)] > 0
