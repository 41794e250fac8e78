"""Q15 to Q20. Attackers roll in the order that they were named, then defenders."""

import pytest

import sim
from tests.bundled_games.qi.bouts import AREA, ATTACK, DEFEND, FLEE, SENIOR, bout
from tests.bundled_games.scripted import NO, YES, Die
from tests.helpers import complaint

MANY = ("a+b+c", "x")
NAMES_A = 'declare = ["attack"]\ntarget = ["-other_defence"]'
DEFENCES = {"b": {"defence": 1}, "c": {"defence": 2}}


def test_q15_a_roll_counts_only_against_the_one_who_was_named():
    picks = 'declare = ["attack"]\ntarget = ["other_defence = defence"]'
    t = bout((picks, picks), ("a+b", "x+y"), b={"defence": 1}, y={"defence": 1}).round([6, 2, 5, 3])
    assert (t.scores, t.each("hits")) == ("1:0 0:1 0:1 1:0", [0, 1, 1, 0])


@pytest.mark.parametrize(("dice", "first"), [([1, 2, 3, 6], 0), ([1, 2, 6, 3], 1)])
def test_q15_the_side_that_scored_fewer_declares_first(dice, first):
    assert bout((ATTACK, DEFEND), MANY).round(dice).s.first == first


def test_q16_a_lone_defender_rolls_once_against_the_highest_and_only_that_can_hit():
    t = bout((ATTACK, DEFEND), MANY).round([4, 6, 5, 1])
    assert (t.scores, t.each("hit_by")[3], t.each("hits")[3]) == ("0:0 1:0 0:0 0:1", 0b010, 1)
    assert bout((ATTACK, DEFEND), MANY).round([4, 6, 5, 6]).scores == "0:0 0:1 0:0 1:0"


def test_q16_of_equal_highest_attacks_one_is_picked_evenly():
    # The second takes over on 1 in 2, and the third on 1 in 3.
    picks = [(Die(second, 2), Die(third, 3)) for second, third in ((2, 3), (1, 2), (2, 1))]
    hitters = [bout((ATTACK, DEFEND), MANY).round([5, 5, 5, *dice, 1]).each("hit_by")[3] for dice in picks]
    assert hitters == [0b001, 0b010, 0b100]


def test_q17_q20_a_lone_attacker_meets_his_target_takes_the_rest_and_has_the_worst_outcome():
    t = bout((ATTACK, NAMES_A), MANY, **DEFENCES).round([1, 1, 1, 6])
    assert (t.scores, t.each("hits")) == ("0:1 1:0 1:0 0:1", [1, 0, 0, 2])


def area(juniors, dice):
    return bout((AREA, juniors), ("x", "a+b+c"), x=SENIOR, **DEFENCES).round(dice)


def test_q18_an_area_attack_rolls_once_and_meets_each_defence():
    t = area(DEFEND, [2, 3, 4, 4, 1])
    assert (t.scores, t.each("hits")) == ("0:1 0:1 1:0 0:1", [0, 1, 0, 1])


def test_q18_only_the_highest_counter_attack_can_hit_him():
    t = area(ATTACK, [1, 2, 5, 6, 2])
    assert (t.each("hit_by"), t.each("hits")) == ([0b0100, 0, 0, 0b0001], [1, 0, 0, 1])


@pytest.mark.parametrize(("last", "barred"), [(4, False), (5, True), (6, True)])
def test_q18_he_may_repeat_it_only_if_he_beat_every_roll(last, barred):
    t = area(ATTACK, [2, 3, 1, 2, last])
    assert t.round([1, 2, 3, 6, 6] if barred else [6, 6, 1, 2, 3]).each("hits")[1] == (1 if barred else 2)


def test_q18_juniors_have_no_area_attack():
    assert sum(bout((AREA, DEFEND), ("x", "a+b")).round([6, 1]).each("hits")) == 1


def test_q19_fleeing_from_several_means_taking_all_their_attacks_and_escaping_each():
    t = bout((ATTACK, FLEE), MANY).play([1, 1, 1, NO, NO, NO])
    assert (t.result, t.each("hits")[3], t.scores) == (("flight", 0), 3, "1:0 1:0 1:0 0:1")
    assert bout((ATTACK, FLEE), MANY).round([1, 1, 1, NO, NO, YES]).result is None


def test_q20_a_tie_counts_both_ways():
    t = bout((NAMES_A, 'declare = ["if defence = 0: attack", "defend"]'), ("x", "a+b"), **DEFENCES).round([3, 3])
    assert t.scores == "1:1 1:1 0:0"


def test_q20_the_higher_mean_wins_and_not_the_higher_sum():
    # a and x each land an unopposed hit and take one, as do b and y. c defends alone. Both sums are -2.
    ours = 'declare = ["if attack < 0: defend", "attack"]\ntarget = ["other_defence = defence"]'
    theirs = 'declare = ["attack"]\ntarget = ["other_defence = 1 - defence"]'
    fighters = {"b": {"defence": 1}, "y": {"defence": 1}, "c": {"attack": -1, "kind": "okami", "form": "beast"}}
    t = bout((ours, theirs), ("a+b+c", "x+y"), rules={"rounds": 1}, **fighters).play([1, 1, 1, 1], coin=[Die(1, 2)])
    assert (t.scores, t.result) == ("0:1 0:1 0:0 0:1 0:1", ("decision", 0))


def test_q13_in_a_group_a_concession_makes_a_bout_and_scores_for_whoever_aimed_at_him():
    yielding = 'declare = ["if defence = 0: concede", "defend"]'
    assert bout((NAMES_A, yielding), ("x", "a+b"), **DEFENCES).round([1]).scores == "1:0 0:3 0:0"
    t = bout((DEFEND, yielding), ("x", "a+b"), {"initiator_shield_percent": 100}, **DEFENCES).play([])
    assert t.result == ("decision", 0)


def test_groups_have_no_exact_answer_and_no_optimal_play():
    assert "Use `brawlsim run qi`" in complaint(sim.exact, "qi", players=["hothead+warden:pack", "reader"])
    assert "there is no optimal play" in complaint(sim.check, "qi", players=["hothead+warden:pack", "optimal"])


def test_a_side_has_up_to_eight():
    eight = "+".join(["pack-mother"] * 8)
    assert sum(sim.run("qi", 50, players=[f"{eight}:pack"] * 2).endings.values()) == 50
    assert "at most 8" in complaint(sim.run, "qi", players=[f"{eight}+warden:pack", "pack"])
