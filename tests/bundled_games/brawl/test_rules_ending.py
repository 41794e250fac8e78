"""B21 to B26: new leaders, empty decks, and how a game ends."""

import pytest

import sim
from tests.bundled_games.brawl.stage import CHAIRS, FAILS, FORCE_DEFENCE, MISS, PUNCHES, STRONG, WEAK, stage

LUCKS = [6, 6, 6, 5, 5, 5]


def b_falls(**options):
    return stage(**options).wound(b=1).turn(CHAIRS, WEAK, FAILS)


def test_b21_a_leaderless_gang_keeps_its_things_and_spends_its_turn_on_a_new_leader_and_a_card():
    cards = {"henchmen": {"x": {}, "y": {}}, "influences": {"i": "on beer: heal 1"}}
    t = b_falls(**cards, gangs={"b": "x i"}, mana={"b": 9}, e={"vigor": 7})
    assert (t.leaders[1], t.mana[1], t.henchmen[1], t.hands[1]) == (None, 6, ["x"], ["i"])
    t.turn(deal=["e", "y"])
    assert (t.leaders[1], t.health("e"), t.henchmen[1], t.s.turn) == ("e", 7, ["x", "y"], 2)


def test_b21_a_leader_who_falls_after_his_turn_is_replaced_in_the_next_round():
    t = stage(e={}).idle(3).wound(a=1).turn(CHAIRS, WEAK, FAILS).end_round()
    assert t.leaders[0] is None
    assert t.turn(deal=["e"]).leaders[0] == "e"


def test_b21_henchmen_at_odds_with_the_new_leader_go_elsewhere_with_their_wounds_and_no_further_card():
    cards = {"x": {"refuses": "e a c"}, "y": {"refuses": "e a c d"}, "z": {}, "left": {}}
    t = b_falls(henchmen=cards, gangs={"b": "x y"}, e={}).wound(x=1).turn(deal=["e", "z"])
    assert (t.henchmen, t.health("x"), t.deck) == ([[], ["z"], [], ["x"]], 1, ["left", "y"])


def test_b21_they_leave_before_the_card_is_drawn_and_come_from_the_deck_unhurt():
    t = b_falls(henchmen={"x": {"refuses": "e a c d"}}, gangs={"b": "x"}, e={}, rules={"extra_tries": 0})
    assert t.wound(x=1).turn(deal=["e", "x"]).health("x") == 3


def test_setting_replacement_cards():
    assert b_falls(henchmen={"x": {}}, e={}, rules={"replacement_cards": 0}).turn(deal=["e"]).deck == ["x"]


def test_b22_an_empty_deck_is_refilled_from_the_discards():
    t = stage(henchmen={"x": {}}, gangs={"b": "x"}).turn([2, 5, 5, 5, 5, 5], WEAK, FAILS)
    assert (t.deck, t.discards) == ([], ["x"])
    t.turn(LUCKS, *PUNCHES, MISS, deal=["x"])
    assert (t.henchmen[1], t.health("x"), t.discards) == (["x"], 3, [])


def test_b22_with_no_discards_nothing_is_drawn():
    assert stage().turn(LUCKS, *PUNCHES, MISS).henchmen == [[], [], [], []]


def test_b21_b22_the_fallen_are_out_for_good_so_with_no_adventurer_left_a_gang_stays_leaderless():
    t = b_falls(henchmen={"x": {}}).turn().end_round().idle().turn()
    assert (t.leaders, t.deck) == (["a", None, "c", "d"], ["x"])


def test_b23_the_moment_one_adventurer_stands_he_wins():
    t = b_falls(players=2, b="when knocked out: hurt attacker 99", e={})
    assert t.result == ("last_standing", 0, 1)


def test_b23_a_defence_can_win_it():
    t = stage(players=2, b="on defence: hurt attacker 99").turn(CHAIRS, WEAK, FORCE_DEFENCE)
    assert t.result == ("last_standing", 1, 1)


def test_b23_if_none_stands_it_is_a_draw():
    assert stage(a="on turn start: hurt everyone 10").turn().result == ("draw", -1, 1)


def claimed(**options):
    return stage(**{"mana": {"a": 20}} | options).turn(PUNCHES, WEAK)


def test_b24_a_claimant_who_stands_at_the_end_of_the_next_round_wins():
    t = claimed().end_round()
    assert t.result is None
    assert t.end_round().result == ("claim", 0, 2)


@pytest.mark.parametrize(
    ("options", "rolls"),
    [
        ({"mana": {"a": 19}}, [*CHAIRS, STRONG, FAILS]),
        ({"mana": {"a": 19}, "a": "on turn start: gain 5 mana"}, [*PUNCHES, WEAK]),
        ({"mana": {"a": 20}, "bots": {"a": 'turn = ["drink 1"]'}}, [1, 1, 1, 5, 5, 5, *PUNCHES, WEAK]),
        ({"mana": {"a": 20}}, [*PUNCHES, MISS]),
        ({"mana": {"a": 20}}, [*CHAIRS, WEAK, FORCE_DEFENCE]),
        ({"mana": {"a": 20}, "henchmen": {"x": {}}, "gangs": {"d": "x"}}, [3, 5, 5, 5, 5, 5, WEAK]),
        ({"mana": {"a": 20}, "a": "on turn start: hurt left 1"}, [*PUNCHES, MISS]),
    ],
    ids=[
        "reaches it by the blow",
        "reaches it in the turn",
        "drinks it away",
        "miss",
        "block",
        "henchman",
        "no attack",
    ],
)
def test_b24_these_make_no_claim(options, rolls):
    assert not stage(**options).turn(rolls).s.claim.any()


def test_b24_a_gang_with_a_live_claim_makes_no_other():
    assert claimed().end_round().turn(PUNCHES, WEAK).end_round().result == ("claim", 0, 2)


def test_b24_the_earliest_claim_wins():
    t = stage(mana={"a": 30, "d": 20}, d={"wisdom": 0}).turn(PUNCHES, WEAK).turn(PUNCHES, WEAK)
    assert t.end_round().end_round().result == ("claim", 3, 2)


def test_b24_a_knockout_voids_it():
    t = claimed(e={"wisdom": 0}).wound(a=1).turn(PUNCHES, WEAK, FAILS).end_round().turn(deal=["e"])
    assert t.end_round().result is None


@pytest.mark.parametrize(("claim_needs_mana", "result"), [(False, ("claim", 0, 2)), (True, None)])
def test_b24_switch_claim_needs_mana(claim_needs_mana, result):
    t = claimed(rules={"claim_needs_mana": claim_needs_mana}).turn([1, 1, 1, 5, 5, 5], *CHAIRS, MISS)
    assert t.mana[0] == 18
    assert t.end_round().end_round().result == result
    assert t.s.claim[0] == (not claim_needs_mana)


def test_b24_settings_mana_to_win_and_claim_rounds():
    assert claimed(mana={"a": 5}, rules={"mana_to_win": 5, "claim_rounds": 0}).end_round().result == ("claim", 0, 1)


def test_b25_setting_max_rounds():
    t = stage(rules={"max_rounds": 2}).end_round()
    assert t.result is None
    assert t.end_round().result == ("unfinished", -1, 2)


def test_b25_a_claim_that_falls_due_in_the_last_round_still_wins():
    assert claimed(rules={"max_rounds": 2}).end_round().end_round().result == ("claim", 0, 2)


def test_b26_the_winner_is_arrested_or_teleports_home():
    run = sim.run("brawl", 12)
    fates = {run.replay(game).lines[-1].rpartition(". ")[2] for game in range(12)}
    assert fates == {"The watch arrives and makes an arrest.", "The winner teleports home."}
