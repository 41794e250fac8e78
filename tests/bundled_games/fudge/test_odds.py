from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import sim
from tests.bundled_games.fudge.stage import write_sides
from tests.helpers import assert_rate, complaint, write_strategy

pytestmark = pytest.mark.slow

DICE = {total: Fraction(n, 81) for total, n in Counter(map(sum, product((-1, 0, 1), repeat=4))).items()}
SCENARIOS = ("duel", "ambush", "encircled", "squad-and-dragon", "football")
BOTS = ("balanced", "all-out", "opportunist", "rescuer", "dug-in")


def by_hand(levels, caps, pure, rounds):
    """The two wins, the draws and the unfinished, for `balanced` or `all-out` on both sides."""
    going, ends = {caps: 1.0}, Counter()
    for _ in range(rounds):
        going, before = Counter(), going
        for ((a, b), chance), (x, p), (y, q) in product(before.items(), DICE.items(), DICE.items()):
            x, y = x + levels[0], y + levels[1]
            a, b = (a - 2 * y, b - 2 * x) if pure else (a + x - y, b + y - x)
            if min(a, b) > -3:
                going[min(a, caps[0]), min(b, caps[1])] += chance * p * q
            else:
                ends[a > -3, b > -3] += chance * p * q
    return [ends[True, False], ends[False, True], ends[False, False], sum(going.values())]


def test_the_known_duel():
    assert round(sim.exact("fudge").players.win_rate[0], 4) == 0.7941
    assert_rate(sim.run("fudge", "1M").players.wins[0], 10**6, 0.7941)


@pytest.mark.parametrize(("bot", "rounds"), [("balanced", 3), ("all-out", 1), ("all-out", 9)])
def test_exact_equals_a_calculation_by_hand(bot, rounds):
    odds = sim.exact("fudge", players=[bot] * 2, set={"max_rounds": rounds})
    found = [*odds.players.win_rate, odds.endings["draw"], odds.endings["unfinished"]]
    assert found == pytest.approx(by_hand((1, 0), (1, 2), bot == "all-out", rounds), abs=1e-12)


@pytest.mark.parametrize(
    "rules",
    [{}, {"terrible": -2}, {"negative_results": "ignore"}, {"spend": "either"}, {"will_rolls": True}, {"dice": 2}],
    ids=str,
)
def test_the_simulation_agrees_with_exact(rules):
    curious = write_strategy(
        'action = ["if round = 2 or target_result < 0: attack", "if target_aims_at_me: on 1 in 3: defend"]'
    )
    write_sides({"a": {"level": 1, "standing": 0, "cover": 1, "ratings": "0 0 -1"}, "b": {"initiative": 0, "will": -2}})
    for bots in (["dug-in", "all-out"], ["opportunist", "balanced"], [curious, "balanced"])[
        : 1 if "will_rolls" in rules else 3
    ]:
        options = {"cards": "deck", "players": bots, "set": rules}
        odds, result = sim.exact("fudge", **options), sim.run("fudge", 200_000, **options)
        assert sum(odds.endings.values()) == pytest.approx(1)
        for wins, rate in zip(result.players.wins, odds.players.win_rate, strict=True):
            assert_rate(wins, 200_000, rate)
        assert abs(result.mean_rounds - odds.mean_rounds) < 2 * (result.mean_rounds_high - result.mean_rounds)


def test_rounds_that_no_line_tells_apart_have_the_odds_of_rounds_that_are_counted():
    tested, counted = (
        sim.exact(
            "fudge", players=[write_strategy(f'action = ["if {when}: defend"]'), "all-out"], set={"max_rounds": 9}
        )
        for when in ("round = 2 or round > 4", "round + level = 2 + level or round + level > 4 + level")
    )
    assert tested.endings == pytest.approx(counted.endings)
    assert tested.mean_rounds == pytest.approx(counted.mean_rounds)


def test_teams_have_no_exact_answer():
    assert "it is not one against one. Use `brawlsim run fudge`" in complaint(
        sim.exact, "fudge", set={"scenario": "ambush"}
    )


def test_the_worth_of_each_change_is_that_of_making_it():
    worth = sim.exact("fudge").tables["worth"].set_index(["player", "change"]).after
    for change, (level, standing) in {
        "+1 level": (1, 0),
        "+1 standing": (0, 1),
        "a second front to face": (-1, -1),
    }.items():
        assert worth["player 2", change] == pytest.approx(
            by_hand((1, level), (1, 2 + standing), False, 70)[1], abs=1e-6
        )
    sampled = sim.run("fudge", 20_000).tables
    for row in sampled["worth"].itertuples():
        assert_rate(row.after * row.games, row.games, worth[row.player, row.change])
    middle = sampled["odds"].query("level == 1 and standing == 1").iloc[0]
    assert_rate(middle.win_rate * middle.games, middle.games, 0.7941)


def test_acting_last_is_worth_something_only_to_a_bot_that_looks():
    def gain(bot):
        worth = sim.exact("fudge", players=[bot, "balanced"]).tables["worth"]
        return worth.gain[worth.change == "acting last, not first"].iloc[0]

    assert gain("balanced") == pytest.approx(0, abs=1e-12)
    assert gain("opportunist") > 0.01


def test_a_standing_that_never_changes_gives_a_flat_curve():
    cards = write_sides({"a": {"level": 0, "standing": 2}, "b": {"level": -20}})
    curve = sim.run("fudge", 2000, cards=cards, set={"negative_results": "ignore"}).tables["standing_curve"]
    mine = curve[curve.group == "A"]
    assert set(mine["mean"]) == {2} and mine.games.is_monotonic_decreasing and mine.games.iloc[-1] < 100


@pytest.mark.long
def test_in_the_bundled_scenarios_every_action_occurs_and_conflicts_end():
    actions = Counter()
    for scenario, bot in product(SCENARIOS, BOTS):
        result = sim.run("fudge", 2000, players=[bot] * 2, set={"scenario": scenario})
        assert result.endings["unfinished"] < 20
        actions.update(result.tables["sides"][["ordinary", "attack", "defend", "rescue"]].sum().to_dict())
    assert len(+actions) == 4


def best_by_hand(levels, caps):
    """The first player's chance to win less his chance to lose. He acts last, and a defence never raises the cap."""
    values = Counter()

    def changes(result):  # To his own standing and the other's: by an ordinary action, an attack and a defence.
        return (result, -result), (0, -2 * result), (2 * result, 0)

    def after_round(a, b):
        return values[min(a, caps[0]), min(b, caps[1])] if min(a, b) > -3 else (a > -3) - (b > -3)

    def best(pick, level, then):
        rolls = [(float(chance), changes(level + total)) for total, chance in DICE.items()]
        return pick(sum(chance * then(*moves[action]) for chance, moves in rolls) for action in range(3))

    for _ in range(60):
        last = cache(lambda a, b: best(max, levels[0], lambda own, other: after_round(a + own, b + other)))
        first = lambda a, b: best(min, levels[1], lambda own, other: last(a + other, b + own))  # noqa: B023, E731
        values = {(a, b): first(a, b) for a in range(-2, caps[0] + 1) for b in range(-2, caps[1] + 1)}
    return values[caps]


def test_best_play_equals_a_minimax_by_hand():
    tables = sim.exact("fudge", set={"improvement": 0}).tables
    first, second, nobody = tables["best_odds"].best
    assert first - second == pytest.approx(best_by_hand((1, 0), (1, 2)), abs=1e-7)
    assert first + second + nobody == pytest.approx(1) and tables["best_odds"].usual[0] == pytest.approx(
        0.7941, abs=5e-5
    )
    assert tables["optimal"].value[0] == pytest.approx(second - first, abs=1e-7)
