"""Q1 to Q14."""

from collections import Counter

import pytest

import sim
from sim.contract.totals import Totals
from tests.bundled_games.qi.bouts import A_HITS, ATTACK, B_HITS, CONCEDE, DEFEND, FLEE, SENIOR, TIE, bout, match_of
from tests.bundled_games.scripted import NO, YES, Die
from tests.helpers import complaint

EAGER = 'declare = ["attack"]\norder = ["first"]'


@pytest.mark.parametrize(
    ("a", "rules", "dice", "roll"),
    [
        ({"attack": 2, "defence": 9}, {}, [3], 5),
        ({"attack": -9}, {}, [3], 0),
        ({"wound": "minimal"}, {}, [3], 3),
        ({"wound": "significant"}, {}, [3], 2),
        ({"wound": "light"}, {}, [3], 1),
        ({"wound": "minimal"}, {"minimal_penalty": 2}, [3], 1),
        (SENIOR, {"two_dice": "sum"}, [3, 5], 8),
        (SENIOR, {"two_dice": "best"}, [3, 5], 5),
        (SENIOR, {"senior_dice": 3, "die_sides": 8}, [Die(3, 8), Die(5, 8), Die(8, 8)], 16),
    ],
)
def test_q1_a_roll_and_switch_two_dice(a, rules, dice, roll):
    """The other wins with one more, and only ties with as much."""
    lowest = Die(1, rules.get("die_sides", 6))
    scores = [bout(a=a, b={"attack": roll - 1 + more}, rules=rules).round([*dice, lowest]).scores for more in (0, 1)]
    assert scores == ["1:1 1:1", "0:1 1:0"]


@pytest.mark.parametrize("rounds", [1, 3, 5])
def test_q1_setting_rounds(rounds):
    t = bout(rules={"rounds": rounds}).play(A_HITS * rounds)
    assert (t.result, t.s.round_number) == (("decision", 0), rounds)


def test_q2_the_initiator_declares_first_and_must_attack():
    assert bout((DEFEND, 'declare = ["if other_attacks: defend", "flee"]')).round(A_HITS).each("hits") == [0, 1]


@pytest.mark.parametrize("a", [{"kind": "okami", "form": "beast"}, {"qi_spent": 3}])
def test_q2_a_beast_or_an_empty_fighter_cannot_initiate(a):
    assert "Name this side second" in complaint(match_of, a=a)


@pytest.mark.parametrize(("dice", "scores", "hits"), [(A_HITS, "1:0 0:1", [0, 1]), (TIE, "1:1 1:1", [1, 1])])
def test_q3_attack_against_attack(dice, scores, hits):
    t = bout().round(dice)
    assert (t.scores, t.each("hits")) == (scores, hits)


@pytest.mark.parametrize(("dice", "scores", "hits"), [([5, 3], "1:0 0:1", [0, 1]), ([4, 3], "0:1 1:0", [0, 0])])
def test_q4_the_defender_wins_on_an_equal_roll(dice, scores, hits):
    t = bout((ATTACK, DEFEND), b={"defence": 1, "attack": 9}).round(dice)
    assert (t.scores, t.each("hits")) == (scores, hits)


def test_q5_two_defences_score_nothing_and_spend_qi():
    t = bout((DEFEND, DEFEND)).play([*A_HITS, Die(1, 2)])
    assert (t.scores, t.each("spent")) == ("1:0 0:1", [3, 3])


@pytest.mark.parametrize(
    ("bots", "dice", "first"),
    [
        ((ATTACK, EAGER), A_HITS, 1),
        ((ATTACK, EAGER), B_HITS, 1),
        ((EAGER, ATTACK), A_HITS, 0),
        ((EAGER, ATTACK), B_HITS, 0),
    ],
)
def test_q6_the_winner_chooses_who_declares_first(bots, dice, first):
    t = bout(bots).round(dice)
    assert (t.s.holder, t.s.first) == (int(dice == B_HITS), first)


def test_q6_after_a_tie_the_choice_stays():
    assert bout().round(TIE).s.first == 1
    assert bout().round(B_HITS).round(TIE).s.first == 0


@pytest.mark.parametrize(("toss", "first"), [(1, 1), (2, 0)])
def test_q6_after_two_defences_a_roll_gives_the_choice(toss, first):
    assert bout((DEFEND, DEFEND)).round(A_HITS).round([Die(toss, 2)]).s.first == first


@pytest.mark.parametrize(
    ("bots", "dice", "first"),
    [
        ((ATTACK, ATTACK), A_HITS, 0),
        ((ATTACK, ATTACK), B_HITS, 1),
        ((ATTACK, ATTACK), TIE, 0),
        ((ATTACK, DEFEND), B_HITS, 0),
    ],
)
def test_q6_switch_after_a_hit(bots, dice, first):
    assert bout(bots, rules={"after_a_hit": "hitter_first"}).round(dice).s.first == first


def test_q7_rounds_decide_and_margins_do_not():
    assert bout().play([*A_HITS, 2, 3, 2, 3]).result == ("decision", 1)
    assert bout().play([*A_HITS, *TIE, *B_HITS]).result == ("draw", -1)


@pytest.mark.parametrize(
    ("bots", "dice", "levels"),
    [
        ((ATTACK, ATTACK), A_HITS * 3, ["unharmed", "light"]),
        ((ATTACK, ATTACK), A_HITS * 2 + B_HITS, ["minimal", "significant"]),
        ((ATTACK, ATTACK), A_HITS * 2 + TIE, ["minimal", "significant"]),
        ((DEFEND, DEFEND), [*A_HITS, Die(1, 2)], ["unharmed", "minimal"]),
        ((ATTACK, DEFEND), B_HITS * 3, ["unharmed", "unharmed"]),
    ],
)
def test_q8_damage_comes_from_hits_and_goes_by_the_score(bots, dice, levels):
    t = bout(bots).play(dice)
    assert [t.damage(side)[0] for side in (0, 1)] == levels


@pytest.mark.parametrize("path", ["mind", "feelings", "laughter", "steel", "death"])
def test_q8_unseen_paths_do_no_bodily_harm(path):
    assert bout(a={"path": path}).play(A_HITS * 3).damage(1) == ("light", path in ("steel", "death"))


def test_q9_a_shield_is_round_1s_defence_at_plus_2():
    t = bout(rules={"target_shield_percent": 100}).round([5, 3])
    assert t.scores == "0:1 1:0"
    assert t.round([5, 4]).scores == "1:1 1:1"


def test_q9_the_initiator_may_open_with_one_and_if_nobody_attacks_there_is_no_bout():
    rules = {"initiator_shield_percent": 50, "shield_bonus": 3}
    assert bout(rules=rules).round([YES, 5, 2]).scores == "1:0 0:1"
    t = bout((ATTACK, DEFEND), rules=rules).play([YES])
    assert (t.result, t.each("spent"), t.s.round_number) == (("no_bout", -1), [1, 0], 0)


def test_q10_an_unanswered_surprise_hits_with_no_roll():
    t = bout(rules={"surprise_percent": 100}).play([NO])
    assert (t.result, t.scores, t.each("spent"), t.damage(1)[0]) == (("surprise", 0), "1:0 0:1", [1, 0], "minimal")
    assert bout(rules={"surprise_percent": 100}).round([YES, *B_HITS]).scores == "0:1 1:0"


@pytest.mark.parametrize(("fighter", "unanswered"), [("junior-hunter", 0.3), ("trickster", 0.6)])
def test_q10_it_is_harder_to_answer_an_unseen_path(fighter, unanswered):
    odds = sim.exact("qi", players=[f"{fighter}:reader", "reader"], set={"surprise_percent": 50})
    assert odds.endings["surprise"] == pytest.approx(0.5 * unanswered)


@pytest.mark.parametrize(("form", "hits"), [("beast", 0), ("part-changed", 1)])
def test_q11_a_beast_can_only_defend(form, hits):
    assert bout(b={"kind": "okami", "form": form}).round(B_HITS).each("hits") == [hits, 0]


def test_q12_a_runaway_takes_the_attack_and_the_bout_is_scored_as_it_stands():
    t = bout((ATTACK, FLEE)).play([1, NO])
    assert (t.result, t.scores, t.each("hits"), t.each("spent")) == (("flight", 0), "1:0 0:1", [0, 1], [1, 0])


def test_q12_if_caught_he_has_lost_that_round_and_the_catcher_declares_first():
    t = bout((DEFEND, FLEE)).round([1, YES])
    assert (t.result, t.scores, t.s.first) == (None, "1:0 0:1", 0)
    assert (t.round([YES]).scores, t.each("hits")) == ("2:0 0:2", [0, 1])


def test_q12_a_runaway_who_is_ahead_draws():
    t = bout(('declare = ["if round = 3: flee", "attack"]', ATTACK)).play([*A_HITS * 2, 1, NO])
    assert (t.scores, t.result) == ("2:1 1:2", ("draw", -1))


def test_q12_setting_catch_percent():
    players = ["always-attack", "spent-scout:reader"]
    assert sim.exact("qi", players=players, set={"catch_percent": 20}).endings["flight"] == pytest.approx(0.8)


@pytest.mark.parametrize(("bot", "b"), [(ATTACK, {"qi_spent": 3}), (CONCEDE, {})])
def test_q13_conceding_is_0_to_3_with_three_hits(bot, b):
    t = bout((ATTACK, bot), b=b).play([])
    assert (t.result, t.scores, t.each("hits"), t.damage(1)) == (("concession", 0), "3:0 0:3", [0, 3], ("light", True))


def test_q13_with_no_qi_he_may_flee_and_takes_the_first_hit():
    assert bout((ATTACK, FLEE), b={"qi_spent": 3}).play([1, NO]).each("hits") == [0, 1]


def test_q14_it_takes_both_to_stop():
    willing = 'declare = ["attack"]\nstop = ["stop"]'
    t = bout((willing, willing)).play(A_HITS)
    assert (t.result, t.s.round_number, t.damage(1)[0]) == (("agreement", 0), 1, "minimal")
    assert bout((willing, ATTACK)).play(A_HITS * 3).result == ("decision", 0)


@pytest.mark.parametrize(
    ("word", "value"),
    [
        ("attack", 1), ("defence", 2), ("other_attack", 3), ("other_defence", 4), ("senior", 0), ("other_senior", 1),
        ("okami", 1), ("other_okami", 0), ("wound", 2), ("other_wound", 0), ("qi", 1), ("other_qi", 2), ("score", 0),
        ("against", 1), ("other_score", 1), ("hits", 1), ("other_hits", 0), ("lead", -1), ("round", 2),
        ("rounds_left", 1), ("initiator", 0), ("other_attacks", 1), ("other_defends", 0), ("other_flees", 0),
        ("attacks", 0), ("attackers", 1), ("other_attackers", 0), ("attacked_by_other", 1), ("allies", 0),
        ("opponents", 1), ("other_shielded", 0), ("bouts", 0), ("hour", 0),
    ],
)  # fmt: skip
def test_what_a_bot_sees_when_it_answers_in_round_2(word, value):
    bot = f'declare = ["if round = 2 and {word} = {value}: concede", "attack"]'
    b = {"kind": "okami", "attack": 1, "defence": 2, "wound": "significant", "qi_spent": 1}
    assert bout((EAGER, bot), a={"attack": 3, "defence": 4, **SENIOR}, b=b).play([6, 6, 1]).result == ("concession", 0)


def test_q14_an_interrupted_bout_is_scored_as_it_stands():
    def odds(percent):
        return sim.exact("qi", players=[ATTACK] * 2, set={"interruption_percent": percent})

    assert odds(100).players.win_rate.tolist() == pytest.approx([15 / 36] * 2)  # One d6 against another.
    assert odds(50).mean_rounds == pytest.approx(1 + 1 / 2 + 1 / 4)
    assert any("is interrupted" in line for line in sim.replay("qi", set={"interruption_percent": 100}).lines)


OKAMI_DEFENDS = 'declare = ["if okami: defend", "attack"]'


@pytest.mark.parametrize(
    ("bots", "second", "alike"),
    [
        ((ATTACK, ATTACK), {"kind": "okami", "form": "part-changed", "path": "mind"}, True),
        (("optimal", "optimal"), {}, True),
        (("random", "optimal"), {}, False),
        ((ATTACK, ATTACK), {"kind": "okami", "form": "beast"}, False),
        ((OKAMI_DEFENDS, OKAMI_DEFENDS), {"kind": "okami"}, False),
    ],
)
def test_wins_are_put_down_to_initiating_only_if_nothing_else_tells_the_sides_apart(bots, second, alike):
    totals = Totals(seed=0, wins=Counter({0: 3, 1: 5}))
    assert match_of(bots, b=second).wins_by_order(totals) == ([3, 5] if alike else [])
