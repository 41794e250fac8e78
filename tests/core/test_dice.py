import json

import numpy as np
from scipy.stats import chisquare

import sim
from sim.compile.bits import mix
from sim.compile.cache import compiled
from sim.compile.layout import array, blank
from sim.compile.native import kernel_at
from sim.core.dice import Dice, below, key_game, restart
from tests.helpers import python, untimed


class Rolls:
    mixed = array(np.int64)
    faces = array(np.int64, 4)


def roll_four(states, outcomes, first):
    s = states[0]
    for i in range(len(outcomes)):
        outcomes[i].mixed = mix(first)
        key_game(s, first + i)
        for die, (stream, point) in enumerate(((0, 0), (1, 0), (0, 1))):
            restart(s, stream, point)
            outcomes[i].faces[die] = below(s, stream, 6)
        outcomes[i].faces[3] = below(s, 0, 6)


def rolled(first, games):
    outcomes = blank(Rolls, games)
    kernel_at(compiled("dice-test", roll_four, (Dice, Rolls), "scalar"))(blank(Dice), outcomes, first)
    return outcomes


def test_the_mixer_gives_splitmix64s_first_word_for_seed_0():
    assert int(rolled(0x9E3779B97F4A7C15 - 2**64, 1).mixed[0]) % 2**64 == 0xE220A8397B1DCDAF


def test_dice_are_even_and_independent_across_streams_points_and_games():
    faces = rolled(0, 300_000).faces
    together = np.column_stack([faces[:-1], faces[1:, 0]]) @ 6 ** np.arange(5)
    assert chisquare(np.bincount(together[::2], minlength=6**5)).pvalue > 1e-4


def test_with_the_jit_off_the_games_are_the_same():
    players = ["hit-hardest", "random", "hoarder", "claim-stopper"]
    arguments = [word for player in players for word in ("--player", player)]
    document = json.loads(
        python("-m", "sim", "run", "brawl", "-n", "8", "--json", *arguments, NUMBA_DISABLE_JIT="1").stdout
    )
    del document["timing"]
    assert document == untimed(sim.run("brawl", 8, players=players))
