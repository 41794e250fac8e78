"""Q21 to Q23. Here the sides cross paths every minute, and modifiers settle the bouts, so no die matters."""

import pytest

import sim
from sim.compile.layout import blank
from tests.bundled_games.qi.bouts import ATTACK, FLEE, match_of
from tests.bundled_games.scripted import at_stage
from tests.helpers import SIGMAS, complaint, steps

STRONG, OKAMI = {"attack": 50, "defence": 50}, {"kind": "okami"}
STOPS = 'declare = ["attack"]\nstop = ["stop"]'
FIELDS = {"qi": "store", "wound": "hurt", "bouts": "bouts"}
BUSY = {"scenario": "day", "day_hours": 1, "encounters": 60, "rest_minutes": 1000, "healing_minutes": 1000}


def day(bots=(ATTACK, ATTACK), teams=("a", "b"), rules=None, **fighters):
    """The state after each bout, and the finished record."""
    match = match_of(bots, teams, BUSY | (rules or {}), **{"a": STRONG} | fighters)
    after = []
    for s in steps(match, match.seeded(0), 0, blank(match.machine.outcome)):
        s.log_count = 0
        if at_stage("waiting")(s) and not s.over:
            after.append({name: s[field][: s.fighters].tolist() for name, field in FIELDS.items()})
            after[-1]["minute"] = s.minute
    return after, s


def column(after, name):
    return [state[name] for state in after]


def test_q21_three_rounds_empty_full_qi_and_then_nobody_can_begin():
    after, s = day()
    assert (column(after, "qi"), s.winner, s.round_number) == ([[0, 0]], 0, 3)


def test_q21_bouts_cut_to_one_round_allow_three():
    assert column(day((STOPS, STOPS))[0], "qi") == [[2, 2], [1, 1], [0, 0]]


def test_q21_any_qi_is_enough_for_a_whole_bout():
    after, s = day(a=STRONG | {"qi_spent": 2})
    assert (after[0]["qi"], s.round_number) == ([0, 0], 3)


def test_q21_fleeing_uses_none():
    after, _ = day((ATTACK, FLEE + '\nengage = ["avoid"]'), rules={"catch_percent": 0})
    assert column(after, "qi") == [[2, 3], [1, 3], [0, 3]]


def test_q22_at_most_six_bouts_at_least_five_minutes_apart():
    after, s = day((STOPS, STOPS), rules={"full_qi": 9})
    assert column(after, "minute") == [1, 6, 11, 16, 21, 26]
    assert s.meetings.tolist() == [6, 0, 0, 30, 24, 0, 0]


def test_q22_settings_max_bouts_and_minutes_apart():
    assert column(day((STOPS, STOPS), rules={"max_bouts": 2, "minutes_apart": 20})[0], "minute") == [1, 21]


def test_q22_a_bout_against_several_counts_once_for_each_opponent():
    after, _ = day((STOPS, STOPS), ("a", "b+c+d"), {"company_percent": 100, "full_qi": 9})
    assert column(after, "bouts") == [[3, 1, 1, 1], [6, 2, 2, 2]]


def test_q22_sparring_costs_qi_but_does_no_harm_and_wins_nothing():
    after, s = day(rules={"sparring_percent": 100})
    assert (after[0]["qi"], after[0]["wound"], s.winner) == ([0, 0], [0, 0], -1)


def test_q22_a_surprise_or_a_shield_that_nobody_attacks_is_no_bout():
    _, s = day(rules={"surprise_percent": 100, "answer_percent": 0})
    assert (s.meetings[[0, 5]].tolist(), s.bouts[:2].tolist()) == ([0, 6], [0, 0])
    _, s = day((ATTACK, 'engage = ["avoid"]'), rules={"initiator_shield_percent": 100})
    assert (s.meetings[[0, 6]].tolist(), s.scores.sum()) == ([0, 3], 0)


def test_q23_hunters_regain_qi_by_resting():
    after, s = day(rules={"rest_minutes": 20, "max_bouts": 1})
    assert (after[0]["minute"], s.store[:2].tolist()) == (1, [2, 2])


def test_q23_an_okami_never_does_and_feeds_in_the_canteen_only_once_empty():
    _, s = day((STOPS, STOPS), rules={"rest_minutes": 1, "max_bouts": 1, "canteen_minutes": 5}, b=OKAMI)
    assert s.store[:2].tolist() == [3, 2]
    after, _ = day(rules={"rest_minutes": 1, "canteen_minutes": 25}, b=OKAMI)
    assert column(after, "minute") == [1, 26, 51]


@pytest.mark.parametrize(
    ("bots", "b", "fed"),
    [
        ((ATTACK, ATTACK), {}, True),
        ((ATTACK, ATTACK), OKAMI, False),
        (('declare = ["defend"]\nengage = ["avoid"]', ATTACK), {}, False),
        ((STOPS, STOPS), {}, False),
    ],
    ids=["3:0 on a hunter", "on an okami", "with no hit", "1:0"],
)
def test_q23_feeding_takes_a_3_to_0_on_a_hunter_with_a_hit(bots, b, fed):
    assert (day(bots, a=STRONG | OKAMI, b=b)[0][0]["qi"][0] == 3) == fed


@pytest.mark.parametrize(
    ("harm", "wound", "back"), [("minimal", 1, 6), ("significant", 2, 6), ("light", 3, 6), ("unconscious", 3, 31)]
)
def test_q23_setting_feeding_harm(harm, wound, back):
    after, _ = day(rules={"feeding_harm": harm}, a=STRONG | OKAMI | {"path": "mind"})
    assert (after[0]["wound"], after[1]["minute"]) == ([0, wound], back)


def test_q8_q23_bodily_wounds_are_carried_over_and_heal():
    after, s = day(rules={"healing_minutes": 25, "max_bouts": 1})
    assert (after[0]["wound"], s.hurt[:2].tolist()) == ([0, 3], [0, 1])
    assert day(a=STRONG | {"path": "laughter"})[0][0]["wound"] == [0, 0]


def test_the_sides_meet_as_often_as_the_setting_says():
    days, chance = 4000, 10 / 720
    meetings = sim.run("qi", days, set={"scenario": "day"}).tables["meetings"].per_day.sum()
    assert meetings == pytest.approx(10, abs=SIGMAS * (720 * chance * (1 - chance) / days) ** 0.5)


def test_with_no_encounters_the_qi_curve_is_flat_but_for_rest():
    rules = {"scenario": "day", "encounters": 0, "rest_minutes": 60, "junior-okami.qi_spent": 1}
    curve = sim.run("qi", 5, players=["spent-scout:reader", "junior-okami:reader"], set=rules).tables["qi_curve"]
    means = curve.groupby("group")["mean"].agg(list)
    assert means["player 1"] == pytest.approx([0, 1 / 3, 2 / 3] + [1] * 10)
    assert means["player 2"] == pytest.approx([2 / 3] * 13)


def test_a_day_has_no_exact_answer():
    assert "Use `brawlsim run qi`" in complaint(sim.exact, "qi", set={"scenario": "day"})
