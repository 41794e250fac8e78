"""Exact odds, optimal play and the lanes, for the games that have them."""

from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

import sim
from sim.bots.solving import lanes
from sim.compile.layout import blank
from sim.frontend.languages.players import strategy_files
from sim.kit.bot_support.optimal import Solver
from sim.kit.bot_support.tabulating import FEWEST_GAMES
from sim.loading.prepare import prepare
from sim.running import runner
from tests.helpers import PIG, SIGMAS, complaint, python, write_strategy
from tests.stored import released_odds

pytestmark = pytest.mark.slow

SPECIAL = {"surprise_percent": 30, "initiator_shield_percent": 20, "target_shield_percent": 30}
CASES = [
    ("pillar", ["shatterhand:thrower", "blade:thrower"], {}),
    ("pillar", ["winnetou:optimal", "blade:wary"], {"lost_tomahawk": "disarms", "sixth_face": "tomahawk"}),
    ("pillar", ["blade:evader", "shatterhand:closer"], {"places": 6, "max_exchanges": 2}),
    ("qi", ["always-attack", "always-attack"], {}),
    ("qi", ["trickster:optimal", "veteran:survivor"], SPECIAL | {"two_dice": "best"}),
    ("qi", ["hothead:survivor", "grey-beast:gentle"], {"after_a_hit": "hitter_first", "rounds": 5}),
    ("qi", ["pack-mother:reader", "spent-scout:reader"], SPECIAL),
]

HANDS = """
from sim.kit import *

ENDINGS = ("same", "different")


class State:
    pass


@step
def show_hands(s):
    first, second = decide_all(s, ["rock", "paper", "scissors"])
    edge = (first == "rock" and second == "scissors") * 3 - (second == "rock" and first == "scissors") * 3
    edge += (first == "paper" and second == "rock") - (second == "paper" and first == "rock")
    edge += (first == "scissors" and second == "paper") - (second == "scissors" and first == "paper")
    win(s, 0 if roll(s, 6) <= 3 + edge else 1, "same" if first == second else "different")


@bot
def rock(s, p):
    return "rock"
"""


def assert_drawn_from(outcomes, chances):
    """Each count lies within its exact binomial bounds, which all hold but once in 10,000 tries."""
    seen, counts = np.unique(
        np.column_stack([outcomes[n] for n in ("winner", "ending", "rounds")]), axis=0, return_counts=True
    )
    counted = dict(zip(map(tuple, seen.tolist()), counts, strict=True))
    assert counted.keys() <= chances.keys()
    for outcome, chance in chances.items():
        low, high = binom.interval(1 - 1e-4 / len(chances), len(outcomes), min(chance, 1))
        assert low <= counted.get(outcome, 0) <= high


def outcomes_of(job, games, convert=lambda chunk: chunk):
    return np.concatenate([convert(chunk).outcomes for chunk in runner.chunks(job, range(games), runner.Threads(2))])


@pytest.mark.parametrize(("game", "players", "rules"), [*CASES, (PIG, ["hold-at-20", "random"], {"goal": 30})])
def test_the_rules_and_the_lanes_agree_with_the_exact_odds(game, players, rules):
    match = prepare(game, None, rules, players)
    chances = Solver(match).solve().chances
    assert sum(chances.values()) == pytest.approx(1, abs=1e-9)
    assert_drawn_from(outcomes_of(match.job(0), 300_000), chances)
    table = match.table_for(1 << 26)
    assert_drawn_from(outcomes_of(table.job(0), 1_000_000, table.converter()), chances)


@pytest.mark.parametrize(("game", "players", "rules"), [*CASES[::2], (PIG, ["hold-at-20"] * 2, {"goal": 30})])
def test_a_game_from_the_table_is_the_same_in_its_replay_and_in_a_longer_run(game, players, rules):
    first = prepare(game, None, rules, players).table_for(1 << 26).first
    result, longer = (sim.run(game, games, players=players, set=rules) for games in (first + 100, 2 * first + 1))
    columns = ("winner", "ending", "rounds")
    records = result.records().collect()[columns]
    assert records.equals(longer.records().head(first + 100).collect()[columns])
    assert (records["winner"] == "player 1").sum() == result.players.wins[0]
    for number in range(first - 4, first + 100):
        told = result.replay(number)
        assert records.row(number) == (told.winner, told.ending, told.rounds)


def test_the_lanes_give_the_tallies_and_curves_that_the_rules_do():
    options = {"players": ["trickster:reader", "hothead:survivor"]}
    by_rules, by_lanes = (sim.run("qi", games, **options).tables for games in (FEWEST_GAMES, 8 * FEWEST_GAMES))
    error = SIGMAS / FEWEST_GAMES**0.5
    assert by_lanes["damage"].rate.to_numpy() == pytest.approx(by_rules["damage"].rate, abs=error / 2)
    by_rules, by_lanes = (sim.run(PIG, games, set={"goal": 30}).tables for games in (FEWEST_GAMES, 64 * FEWEST_GAMES))
    for name in (name for name in by_rules if "mean" in by_rules[name]):
        assert by_lanes[name]["mean"][:2].to_numpy() == pytest.approx(by_rules[name]["mean"][:2], abs=15 * error)


@pytest.mark.parametrize("game", ["pillar", "qi", "fudge"])
def test_the_odds_are_those_of_the_last_release(game):
    """`make agreement` checks all of them."""
    cases = [case for case in released_odds.CASES if case["game"] == game]
    assert max(map(released_odds.gap_in, cases[:: len(cases) // 12])) < 1e-9


def test_best_play_mixes_where_players_choose_at_once():
    """Rock wins 3 where the others win 1, so the mix is (1, 3, 1) / 5, and two such players tie 11 times in 25."""
    Path("hands.py").write_text(HANDS)
    odds = sim.exact("hands.py", players=["optimal", "optimal"])
    assert odds.players.win_rate.tolist() == pytest.approx([0.5, 0.5])
    assert odds.endings["same"] == pytest.approx(11 / 25)
    for bot in ("rock", "random"):
        assert sim.exact("hands.py", players=["optimal", bot]).players.win_rate[0] == pytest.approx(0.5)


def test_known_odds():
    qi = sim.exact("qi", players=["junior-hunter:always-attack", "junior-okami:always-attack"])
    # A draw is three ties, or a tie and a hit each way in any order.
    draw = (1 / 6) ** 3 + 6 * (1 / 6) * (5 / 12) ** 2
    assert [*qi.players.win_rate, qi.endings["draw"]] == pytest.approx([(1 - draw) / 2, (1 - draw) / 2, draw])
    assert (round(draw, 4), qi.mean_rounds) == (0.1782, pytest.approx(3))
    duel = sim.exact("pillar", players=["shatterhand:thrower", "blade:thrower"])
    assert [*duel.players.win_rate, duel.endings["peace"]] == pytest.approx([0.4008, 0.4841, 0.1151], abs=5e-5)


def test_a_strategys_coin_is_worked_into_the_odds():
    bot = write_strategy('dance = ["on 1 in 4: throw"]')
    odds = sim.exact("pillar", players=[f"blade:{bot}", "blade:closer"], set={"laps": 1, "max_moves": 1})
    assert odds.players.win_rate[0] == pytest.approx(1 / 4 * 1 / 6 * 21 / 36)


def test_the_tables_of_a_run_agree_with_those_of_exact():
    options = {"players": ["trickster:reader", "hothead:survivor"]}
    run, odds = sim.run("qi", "1M", **options), sim.exact("qi", **options)
    for name in ("scores", "damage"):
        assert run.tables[name].rate.to_numpy() == pytest.approx(odds.tables[name].rate, abs=4 * 0.5 / 1000)
    assert run.tables["worth"].equals(odds.tables["worth"])


def test_the_worth_of_an_advantage_is_the_change_in_the_exact_odds():
    def rate(p, players=("warden:reader", "hothead:reader"), **changes):
        return sim.exact("qi", players=players, set=changes).players.win_rate[p]

    worth = sim.exact("qi", players=["warden:reader", "hothead:reader"]).tables["worth"].set_index(["player", "change"])
    assert worth.gain["player 2", "+1 attack"] == pytest.approx(rate(1, **{"hothead.attack": 3}) - rate(1))
    assert worth.gain["player 1", "a second die"] == pytest.approx(rate(0, **{"warden.rank": "senior"}) - rate(0))
    assert worth.gain["player 1", "initiating"] == pytest.approx(rate(0) - rate(1, ["hothead:reader", "warden:reader"]))


def test_one_junior_against_a_senior_in_the_study_has_the_exact_odds():
    row = sim.run("qi", 10_000).tables["juniors"].query("senior == 'defends' and juniors == 1").iloc[0]
    exact = sim.exact("qi", players=["junior-hunter:always-attack", "senior-hunter:always-defend"]).players.win_rate[1]
    assert row.win_rate == pytest.approx(exact, abs=4 * (exact * (1 - exact) / 10_000) ** 0.5)


def minimax_of_a_bout(attack, defence):
    """Two juniors, solved straight from Q1 to Q7 with fractions."""

    @cache
    def value(number, lead, first, holder):
        if number > 3:
            return (lead > 0) - (lead < 0)

        def ordered(lead, holder):
            return (max, min)[holder](value(number + 1, lead, side, holder) for side in (0, 1))

        def rolled(attacks):
            if not any(attacks):
                return Fraction(ordered(lead, 0) + ordered(lead, 1), 2)
            total = 0
            for dice in product(range(1, 7), repeat=2):
                a, b = (max(0, dice[p] + (attack if attacks[p] else defence)[p]) for p in (0, 1))
                winner = None if a == b and all(attacks) else int(b > a if a != b else attacks[0])
                total += ordered(lead, holder) if winner is None else ordered(lead + 1 - 2 * winner, winner)
            return Fraction(total, 36)

        def answered(said):
            return (min, max)[first](rolled((said, reply)[:: 1 - 2 * first]) for reply in (False, True))

        return (max, min)[first](answered(said) for said in ([True] if number == 1 else [False, True]))

    return value(1, 0, 0, 0)


@pytest.mark.parametrize(
    ("fighters", "attack", "defence"),
    [(("junior-hunter", "junior-okami"), (0, 0), (0, 0)), (("hothead", "warden"), (2, 0), (-1, 2)),
     (("trickster", "half-wolf"), (1, 2), (1, 0))],
)  # fmt: skip
def test_optimal_qi_has_the_value_that_an_independent_minimax_gives(fighters, attack, defence):
    first, second = Solver(prepare("qi", players=[f"{who}:optimal" for who in fighters])).solve().wins
    assert first - second == pytest.approx(float(minimax_of_a_bout(attack, defence)), abs=1e-12)


@pytest.mark.parametrize(
    ("game", "fighters", "rules"),
    [
        *(("pillar", pair, {}) for pair in product(["shatterhand", "winnetou", "blade"], repeat=2)),
        ("pillar", ("blade", "winnetou"), {"lost_tomahawk": "disarms"}),
        ("qi", ("junior-hunter", "junior-okami"), {}),
        ("qi", ("hothead", "senior-okami"), {"after_a_hit": "hitter_first"}),
        ("qi", ("veteran", "grey-beast"), SPECIAL),
        ("qi", ("hothead", "spent-scout"), SPECIAL),
    ],
)
def test_no_bundled_strategy_does_better_than_optimal_against_optimal(game, fighters, rules):
    def edge(*bots):
        match = prepare(game, None, rules, [f"{f}:{b}" for f, b in zip(fighters, bots, strict=True)])
        first, second = Solver(match).solve().wins
        return first - second

    value = edge("optimal", "optimal")
    for bot in strategy_files(game):
        assert edge(bot, "optimal") - 1e-12 <= value <= edge("optimal", bot) + 1e-12


def test_optimal_strikes_a_runaway():
    runaway = write_strategy('declare = ["if round = 3 and lead = 0: flee", "attack"]\norder = ["first"]')
    odds = sim.exact("qi", players=[f"junior-hunter:{runaway}", "optimal"], set={"catch_percent": 0})
    # Optimal defends twice, so it is 1:1 with chance 2 * 21/36 * 15/36. Then the free hit wins, where a defence draws.
    assert odds.endings["flight"] == pytest.approx(2 * 21 / 36 * 15 / 36)


def test_optimal_play_is_a_table_that_a_player_could_learn():
    lessons = sim.exact("qi").tables["optimal"].set_index(["when", "situation"])
    # Level in the last round against an attack: a defence wins 21 in 36 and loses 15, where an attack is even.
    line = lessons.loc["round 3", "at 1:1, the other attacks"]
    assert (line.player, line.choice, line.value, line.margin) == ("either", "defend", *[pytest.approx(1 / 6)] * 2)
    assert lessons.loc["round 3", "at 2:0, declaring first"].choice == "defend"
    assert set(lessons.choice) == {"attack", "defend", "declare second"}


def test_where_there_is_no_exact_answer_it_points_to_run():
    assert "Use `brawlsim run brawl`" in complaint(sim.exact, "brawl")


def test_with_the_jit_off_nothing_is_solved():
    assert "cannot be solved in plain Python" in python("-m", "sim", "exact", "pillar", NUMBA_DISABLE_JIT="1").stderr


def test_mistakes_in_a_strategy_of_words():
    bot = write_strategy('declare = ["if led > 0: defend", "defnd", "flee if okami"]\noptimal = true')
    assert complaint(sim.check, "qi", players=[bot, "reader"]).splitlines() == [
        "bot.toml, line 1, declare: in 'if led > 0: defend', 'led' is not a word of this list. Did you mean 'lead'?",
        "bot.toml, line 1, declare: in 'defnd', 'defnd' does not belong in this list. Did you mean 'defend'?",
        "bot.toml, line 1, declare: in 'flee if okami', 'if' is not understood. The line should end before it; "
        "a condition goes first, as in 'if round = 1: ...'.",
        "bot.toml, line 2, optimal: can only be true, in a file with no lists. "
        "Take it out, or let it be the only line.",
    ]


@given(st.lists(st.floats(1e-9, 1), min_size=1, max_size=8))
def test_alias_cells_keep_the_odds(weights):
    chances = np.array(weights) / sum(weights)
    width = len(weights)
    stops = np.arange(width)
    states = blank(lanes.Lanes)
    s = states[0]
    s.rows[0] = width
    s.chances_at = chances.ctypes.data
    s.stops_at = stops.ctypes.data
    lanes.MACHINE.compiled()(states, blank(lanes.Walk), 1)
    found = np.zeros(width)
    for cell in s.cells[:width]:
        share = (cell >> 32) / 2**31
        found[cell >> 16 & 0xFFFF] += share / width
        found[cell & 0xFFFF] += (1 - share) / width
    assert found == pytest.approx(chances, abs=8 / 2**31)
