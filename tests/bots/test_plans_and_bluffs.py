"""What `expert` and `search` must find, in games whose best play is known."""

import shutil

import numpy as np
import pytest
from scipy.optimize import linprog

import sim
from sim.bots.learning.plans import Planner
from tests.helpers import CASES

pytestmark = [pytest.mark.slow, pytest.mark.trains]
GAMES = 40_000


@pytest.fixture(autouse=True)
def games():
    shutil.copytree(CASES / "games", ".", dirs_exist_ok=True)


def best_mix(payoffs):
    """Solve a game of two players for the one who picks a row. Returns his chances and the game's value."""
    rows, columns = np.shape(payoffs)
    worst_case = np.column_stack([-np.transpose(payoffs), np.ones(columns)])
    bounds = [(0, 1)] * rows + [(None, None)]
    *chances, value = linprog([0] * rows + [-1], worst_case, [0] * columns, [[1] * rows + [0]], [1], bounds).x
    return chances, value


def self_play(game):
    trained = sim.train(game, 6_000_000)
    assert trained.best_reply["low"] < 0.53
    return sim.run(game, GAMES, players=["expert"] * 2, seed=7)


@pytest.mark.long
def test_an_even_guessing_game_comes_out_even():
    assert self_play("feint.py").players.win_rate[0] == pytest.approx(0.5, abs=0.03)


@pytest.mark.long
def test_it_mixes_an_uneven_game_as_the_equilibrium_does():
    (rock, paper, _), _ = best_mix([[0, -1, 2], [1, 0, -1], [-2, 1, 0]])
    assert self_play("uneven.py").tables["feel"].value.tolist() == pytest.approx([rock, paper], abs=0.05)


@pytest.mark.long
def test_it_bluffs_and_calls_as_the_equilibrium_does():
    chips = np.array([[0, 1], [0.5, 0]])  # He bluffs or not, and is called or not. With a good hand he always bets.
    (bluffs, _), value = best_mix(chips)
    (calls, _), _ = best_mix(-chips.T)
    result = self_play("bluff.py")
    assert result.tables["feel"].value.tolist() == pytest.approx([bluffs, calls], abs=0.06)
    assert result.players.win_rate[0] == pytest.approx(0.5 + value / 4, abs=0.01)


@pytest.mark.long
def test_it_finds_another_way_to_win_and_says_how():
    result = sim.train("shrine.py", 100_000)
    assert sim.run("shrine.py", 1000, players=["expert", "pilgrim"]).players.win_rate[0] > 0.9
    assert sim.run("shrine.py", 1000, players=["smith", "expert"]).players.win_rate[1] > 0.9
    assert any("pray" in note for note in result.notes)


def test_search_imagines_no_card_that_a_rival_has_shown_he_lacks():
    """After a blue card the other is blue, and after a red one it is blue three times in four: 12 of 15 hands."""
    result = sim.run("void.py", 2000, players=["random", "search"])
    assert result.tables["feel"].value[0] == 1
    assert result.players.win_rate[1] == pytest.approx(12 / 15, abs=4 * (0.16 / 2000) ** 0.5)
    assert not result.warnings


@pytest.mark.parametrize(("score", "is_kept"), [(0.9, True), (0.4, False)])
def test_a_plan_is_kept_only_if_it_wins(score, is_kept):
    planner = Planner(0, 0.5)
    planner.survey({1: 1.0, 2: 1.0, 3: 1.0}, 10)
    rng = np.random.default_rng(0)
    for _ in range(100):
        trials = planner.trials(8)
        planner.record(trials, [float(rng.random() < (score if 2 in one.plan.rows else 0.3)) for one in trials])
    assert bool(planner.found) == is_kept and all(2 in one.plan.rows for one in planner.found)
