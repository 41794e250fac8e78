"""B1 to B6: the deal, the order of turns, the seats and the Champions."""

from collections import Counter

import pytest

import sim
from sim.compile.layout import blank
from sim.loading.prepare import prepare
from tests.bundled_games.brawl.stage import CHAIRS, FAILS, STRONG, WEAK, stage
from tests.helpers import assert_rate, steps, write_deck

PICKY = {"refuses": "evil"}
EVIL = {"tags": "evil"}


def records_after(count, match, games):
    states = match.seeded(0)
    for game in range(games):
        states["under_way"], states["log_count"] = False, 0
        played = steps(match, states, game, blank(match.machine.outcome))
        yield [next(played) for _ in range(count)][-1]


def assert_even(counts, choices):
    assert len(counts) == choices
    for count in counts.values():
        assert_rate(count, counts.total(), 1 / choices)


@pytest.mark.parametrize(("rule", "steps"), [("B1", 1), ("B5", 5)])
def test_b1_b5_every_seating_is_equally_likely(rule, steps):
    match = prepare("brawl", write_deck({"a": {"copies": 3, "vigor": 99}}), {"players": 3})
    assert_even(Counter(tuple(s.ring[:3]) for s in records_after(steps, match, 3000)), 6)


def test_b2_each_seat_draws_a_leader_and_two_cards():
    t = stage(
        players=2,
        henchmen={"x": {}, "y": {}, "left": {}},
        influences={"i": "on beer: heal 1", "j": "on beer: heal 1"},
        deal=["b", "x", "i", "a", "j", "y"],
    )
    assert (t.leaders, t.henchmen, t.hands, t.deck) == (["b", "a"], [["x"], ["y"]], [["i"], ["j"]], ["left"])
    assert (t.health("a", "b", "x"), t.mana) == ([10, 10, 3], [0, 0])


@pytest.mark.parametrize(
    ("leader", "henchman"),
    [(EVIL, PICKY), (PICKY, EVIL), ({}, {"refuses": "a"}), ({"refuses": "x"}, {})],
    ids=["he refuses a tag", "the leader refuses a tag", "he refuses a name", "the leader refuses a name"],
)
def test_b2_b3_a_refusal_sends_him_to_a_leader_who_comes_later(leader, henchman):
    assert stage(players=2, a=leader, henchmen={"x": henchman}, gangs={"a": "x"}).henchmen == [[], ["x"]]


def test_b3_of_several_compatible_leaders_one_is_drawn_evenly():
    deck = write_deck({"a": EVIL, "b": {"copies": 3}}, {"x": PICKY})
    match = prepare("brawl", deck, None, ["a:random", "random", "random", "random"])
    homes = Counter(int(s.gang[4]) for s in records_after(1, match, 3000) if s.ring[0] == 0)
    assert_even(homes, 3)


def homeless(*more, rules=None, **henchmen):
    cards = {"x": PICKY, "y": {}, "z": {}, **henchmen}
    deal = ["a", "x", "b", "y", *more]
    return stage(players=2, a=EVIL, b=EVIL, henchmen=cards, deal=deal, rules={"opening_cards": 1, **(rules or {})})


def test_b3_with_no_home_his_drawer_takes_one_more_card_and_he_is_shuffled_back():
    t = homeless("z")
    assert (t.henchmen, t.deck) == ([["z"], ["y"]], ["x"])


def test_b3_the_second_card_may_go_to_another_gang():
    assert homeless("z", z={"refuses": "a"}).henchmen == [[], ["y", "z"]]


def test_b3_there_is_no_third_try():
    t = homeless("w", w=PICKY)
    assert (t.henchmen, t.deck) == ([[], ["y"]], ["w", "x", "z"])


def test_setting_extra_tries():
    assert homeless(rules={"extra_tries": 0}).deck == ["x", "z"]
    assert homeless("w", "z", w=PICKY, rules={"extra_tries": 2}).henchmen == [["z"], ["y"]]


def test_setting_opening_cards_and_players():
    result = sim.run("brawl", 50, set={"opening_cards": 5, "players": 3})
    dealt = result.tables["cards"].groupby("kind").dealt.sum()
    assert (dealt["adventurer"], dealt["henchman"] + dealt["influence"]) == (50 * 3, 50 * 3 * 5)


def test_b4_turns_go_by_rising_wisdom_and_not_by_seat():
    assert stage(a={"wisdom": 9}, b={"wisdom": 7}, c={"wisdom": 8}, d={"wisdom": 1}).order == [3, 1, 2, 0]


def test_b4_ties_go_by_the_russian_alphabet_with_yo_after_ye():
    names = {"a": "Жук", "b": "ёж", "c": "Ея", "d": "Дед"}
    assert stage(**{key: {"wisdom": 5, "name_ru": name} for key, name in names.items()}).order == [3, 2, 1, 0]


def test_b4_without_a_russian_name_the_name_counts():
    assert stage(players=2, a={"wisdom": 5, "name": "Zed"}, b={"wisdom": 5, "name": "abe"}).order == [1, 0]


def test_b4_equal_cards_go_in_an_order_drawn_once_a_game():
    match = prepare("brawl", write_deck({"a": {"copies": 3, "vigor": 99}}), {"players": 3})
    first, third = ([tuple(s.order[:3]) for s in records_after(steps, match, 1200)] for steps in (1, 9))
    assert first == third
    assert_even(Counter(first), 6)


def test_b4_the_order_is_fixed_for_the_round_and_a_leaderless_gang_keeps_its_place():
    t = stage(e={"wisdom": 9}).wound(b=1).turn(CHAIRS, WEAK, FAILS).turn(deal=["e"])
    assert (t.leaders[1], t.order) == ("e", [0, 1, 2, 3])
    assert t.end_round().order == [0, 2, 3, 1]


def test_b5_leaderless_gangs_are_seated_anew_too():
    t = stage().idle(3).wound(a=1).turn(CHAIRS, WEAK, FAILS).end_round(seats=[1, 1, 1])
    assert t.leaders[0] is None
    assert t.ring == [3, 0, 1, 2]


@pytest.mark.parametrize(
    ("mana", "champions"), [({}, []), ({"b": 1}, [1]), ({"a": 4, "b": 5, "c": 2}, [1]), ({"a": 5, "d": 5}, [0, 3])]
)
def test_b6_champions_have_the_most_mana_above_0(mana, champions):
    assert stage(mana=mana).champions == champions


def test_b6_only_gangs_with_a_leader_count():
    t = stage(mana={"b": 15, "c": 6}, e={}).wound(b=1).turn(CHAIRS, STRONG, FAILS)
    assert (t.mana, t.champions) == ([4, 12, 6, 0], [2])
    assert t.turn(deal=["e"]).champions == [1]
