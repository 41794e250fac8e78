import pytest

import sim
from sim.loading.prepare import prepare
from tests.bundled_games.brawl.stage import CHAIRS, FAILS, MISS, NATURAL_20, STRONG, Stage, stage
from tests.helpers import assert_rate, complaint, write_deck


def test_a_thousand_cards_in_each_deck_are_all_dealt_evenly():
    adventurers = {f"a{i}": {"wisdom": i, "friends": f"h{i}", "refuses": f"h{999 - i}"} for i in range(1000)}
    henchmen = {f"h{i}": f"if with a{i}: punch +1; on joining: gain 1 mana" for i in range(1000)}
    deck = write_deck(adventurers, henchmen, {f"i{i}": "on attack: attack +1" for i in range(1000)})
    cards = sim.run("brawl", 20_000, cards=deck, set={"players": 8}).tables["cards"]
    assert cards.dealt.min() > 0
    assert cards.dealt.sum() == 20_000 * 8 * 3
    assert_rate(cards.dealt[-500:].sum(), 20_000 * 16, 500 / 2000)
    t = Stage(prepare("brawl", deck, {"players": 2, "opening_cards": 1}), ["a998", "h998", "a999", "h0"])
    assert (t.henchmen, t.turn([3] * 6, STRONG, FAILS).health("a999")) == ([["h998", "h0"], []], 10 - 3)


def test_one_gang_can_hold_a_whole_deck():
    henchmen, influences = (
        {"x": {"copies": 1000, "abilities": "chair +1"}},
        {"i": {"copies": 1000, "abilities": "on beer: heal 1"}},
    )
    t = stage(b="on joining: draw 999, draw 999, draw 2", henchmen=henchmen, influences=influences)
    assert (t.turn(CHAIRS, MISS).attacked, len(t.hands[1]), len(t.henchmen[1])) == ("chair b", 1000, 1000)
    assert t.turn(CHAIRS, STRONG, FAILS).health("c") == 10 - 10
    assert t.s.attack_bonus == 1000


def test_the_largest_values_do_not_overflow():
    giant = {"vigor": 999, "prize": 999, "chair_strong": 999, "abilities": "; ".join(["chair +999"] * 15)}
    t = stage(a=giant, b=giant, mana={"b": 999}, rules={"critical_bonus": 999}).turn(CHAIRS, NATURAL_20)
    assert t.mana == [1998, 0, 0, 0]


def test_the_longest_and_richest_game_is_counted_right():
    deck = write_deck({"a": {"copies": 2, "abilities": "attack -99; on turn start: gain 999 mana"}})
    rules = {"players": 2, "max_rounds": 10_000, "mana_to_win": 1_000_000, "beer_needs": 12}
    result = sim.run("brawl", 3, cards=deck, set=rules)
    assert (result.mean_rounds, result.tables["cards"].mana[0]) == (10_000, 3 * 2 * 10_000 * 999)
    last = result.tables["mana_curve"].query("group == 'all'").iloc[-1]
    assert (last["round"], last["mean"]) == (200, 200 * 999)
    assert last[["p10", "p50", "p90"]].isna().all()


@pytest.mark.parametrize(
    ("adventurers", "message"),
    [
        ({f"a{i}": {} for i in range(1001)}, "has 1001 rows, and the limit is 1000"),
        ({"a": {"copies": 1000}, "b": {}}, "has 1001 cards with their copies. The limit is 1000"),
        ({"a": {"copies": 4, "vigor": 1000}}, "1000 is out of range"),
        ({"a": {"copies": 4, "abilities": "punch +1000"}}, "1000 is not possible"),
        ({"a": {"copies": 4, "abilities": "punch +1;" * 17}}, "The limit is 16 a card"),
        ({"a": {"copies": 4, "abilities": "punch " + "+1" * 500}}, "longer than 1000 characters"),
        ({"a": {"copies": 4, "abilities": "punch +" + "(beer+" * 70 + "luck" + ")" * 70}}, "nests more than 64 deep"),
        ({f"a{i}": "punch +1;" * 9 for i in range(1000)}, "9000 abilities in all. The limit is 8192"),
        ({f"a{i}": f"punch +{i}" + "+beer" * 90 for i in range(400)}, "more than 65536 steps"),
    ],
)
def test_beyond_the_limits_a_deck_is_refused(adventurers, message):
    assert message in complaint(sim.check, "brawl", cards=write_deck(adventurers))


def test_the_deepest_expression_is_worked_out():
    t = stage(a="on turn start: gain " + "(round+" * 63 + "round" + ")" * 63 + " mana")
    assert t.idle().mana[0] == 64
