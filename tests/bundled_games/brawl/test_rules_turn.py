"""B7 to B11: the dice, the bank, Luck and Beer."""

import pytest

from tests.bundled_games.brawl.stage import CHAIRS, FORCES, MISS, PUNCHES, stage

BEERS, LUCKS = [1, 1, 1, 1, 5, 5], [6, 6, 6, 5, 5, 5]
DRINKER = 'turn = ["drink all"]'
FIGHTER = 'turn = ["attack"]'


def test_b7_what_each_face_means():
    t = stage(mana={"c": 1}).turn([1, 2, 3, 4, 5, 6], MISS)
    assert (t.s.rolled.tolist(), t.banked) == ([2, 1, 1], (1, 1))


def test_b7_banked_dice_are_not_rolled_and_stay_from_round_to_round():
    t = stage().turn([1, 6, 3, 3, 3, 3], MISS).turn([1, 3, 3, 3], MISS).turn([6, 3, 3], MISS).end_round()
    assert t.banked == (2, 2)
    assert t.turn([3, 3], MISS).banked == (2, 2)


def test_b8_two_dice_are_not_enough_for_luck_or_beer():
    t = stage(henchmen={"x": {}}).wound(a=5).turn([1, 1, 6, 6, 3, 3], MISS)
    assert (t.health("a"), t.deck, t.banked) == (5, ["x"], (2, 2))


def test_b8_he_may_attack_instead_and_the_bank_stays():
    t = stage(bots={"a": FIGHTER}).turn([1, 1, 1, 1, 3, 3], MISS)
    assert (t.attacked, t.banked) == ("punch d", (4, 0))


@pytest.mark.parametrize("dice", [LUCKS, BEERS])
def test_b8_he_may_not_pass_while_luck_or_beer_is_legal(dice):
    assert stage(bots={"a": FIGHTER}).turn(dice, *PUNCHES, MISS).banked == (0, 0)


def test_b8_he_may_not_pass_while_an_attack_is_legal():
    t = stage(bots={"a": 'turn = ["if round > 9: luck"]'}).turn([6, 6, 6, 2, 2, 2], MISS)
    assert t.attacked == "chair b"


def test_b8_a_sole_champion_may_leave_the_beer():
    t = stage(mana={"a": 5}).turn(BEERS)
    assert (t.banked, t.mana) == ((4, 0), [5, 0, 0, 0])


def test_b8_with_nothing_legal_nothing_happens():
    assert stage().turn([5, 5, 5, 5, 2, 3]).options == set()


def test_b9_luck_draws_the_top_card():
    t = stage(henchmen={"x": {}}, influences={"i": "on beer: heal 1"})
    t.turn(LUCKS, *PUNCHES, MISS, deal=["x"]).turn(LUCKS, *PUNCHES, MISS, deal=["i"])
    assert (t.henchmen[0], t.hands[1]) == (["x"], ["i"])


def test_b9_luck_has_one_more_try():
    t = stage(players=2, henchmen={"x": {"refuses": "a b"}, "y": {}}).turn(LUCKS, *PUNCHES, MISS, deal=["x", "y"])
    assert (t.henchmen[0], t.deck) == (["y"], ["x"])


def drink(mana=None, bot=DRINKER, health=2, **scripts):
    t = stage(mana=mana, bots={"a": bot}).wound(a=health).turn(BEERS, *CHAIRS, MISS, **scripts)
    return t.health("a"), t.mana


def test_b10_the_drinker_heals_and_the_champion_pays():
    assert drink({"b": 9, "c": 3}) == (6, [0, 5, 3, 0])


def test_b10_healing_stops_at_vigor_but_the_champion_pays_for_all():
    assert drink({"b": 9}, health=9) == (10, [0, 5, 0, 0])


@pytest.mark.parametrize(("wanted", "drunk"), [(2, 2), (0, 1), (9, 4)])
def test_b10_he_drinks_from_one_up_to_the_beer_dice(wanted, drunk):
    assert drink({"b": 9}, f'turn = ["drink {wanted}"]') == (2 + drunk, [0, 9 - drunk, 0, 0])


def test_b10_a_sole_champion_pays_himself_and_drinks_no_more_than_he_can_pay():
    assert drink({"a": 9}) == (6, [5, 0, 0, 0])
    assert drink({"a": 3}) == (5, [0, 0, 0, 0])


def test_b10_another_champion_loses_at_most_what_he_has_while_the_drinker_heals_in_full():
    assert drink({"b": 1}) == (6, [0, 0, 0, 0])


def test_b10_a_joint_champion_drinks_from_another():
    assert drink({"a": 9, "c": 9}) == (6, [9, 0, 5, 0])


def test_b10_he_chooses_among_champions():
    assert drink({"b": 9, "d": 9}, coin=[2])[1] == [0, 9, 0, 5]
    assert drink({"b": 9, "d": 9}, DRINKER + '\npayer = ["-target\'s wisdom"]')[1] == [0, 5, 0, 9]


def test_b10_with_no_champion_the_drink_is_free():
    assert drink() == (6, [0, 0, 0, 0])


def test_b11_the_whole_bank_is_emptied_and_all_six_are_rolled_for_one_attack():
    t = stage().bank(beer=2, luck=2).turn([6, 5], 1, 6, 2, 2, 2, 2, MISS)
    assert (t.attacked, t.banked) == ("chair b", (1, 1))


def test_b11_there_is_no_second_luck_or_beer():
    t = stage(henchmen={"x": {}, "y": {}}).wound(a=1).turn(LUCKS, 1, 1, 1, 6, 6, 6, deal=["x"])
    assert (t.banked, t.deck, t.health("a")) == ((3, 3), ["y"], 1)


def test_settings_luck_needs_and_luck_cards():
    t = stage(henchmen={"x": {}, "y": {}}, rules={"luck_needs": 1, "luck_cards": 2})
    assert t.turn([6, 5, 5, 5, 5, 5], *FORCES, deal=["x", "y"]).henchmen[0] == ["x", "y"]


def test_setting_beer_needs():
    assert stage(rules={"beer_needs": 5}).turn(BEERS).banked == (4, 0)


def test_settings_dice_and_faces():
    t = stage(rules={"dice": 8, "faces": "chair chair chair luck beer punch"}).turn([1, 2, 3, 4, 5, 6, 1, 1], MISS)
    assert (t.s.rolled.tolist(), t.banked) == ([1, 5, 0], (1, 1))
