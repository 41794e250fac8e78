"""B12 to B20: whom an attack reaches, what it does, and what it earns."""

import pytest

from tests.bundled_games.brawl.stage import (
    CHAIRS,
    FAILS,
    FORCE_DEFENCE,
    FORCES,
    LUCK_DEFENCE,
    MISS,
    NATURAL_20,
    PUNCHES,
    STRONG,
    WEAK,
    stage,
)

CREW = {"henchmen": {key: {} for key in "wxyz"}, "gangs": {"a": "w", "b": "x", "c": "y", "d": "z"}}
ONE_CHAIR = [2, 5, 5, 5, 5, 5]


def test_b12_a_chair_goes_right_and_a_punch_left_round_the_ring():
    t = stage()
    assert t.turn([2, 2, 2, 3, 3, 4], MISS).options == {"chair b", "punch d"}
    assert t.idle(2).turn([2, 2, 2, 3, 3, 4], MISS).options == {"chair a", "punch c"}


def test_b12_one_die_reaches_only_henchmen_and_two_the_leader_too():
    t = stage(**CREW, mana={"c": 1}).turn([2, 3, 4, 5, 1, 6], MISS)
    assert t.options == {"chair x", "punch z", "punch d", "force y"}


def test_b12_force_reaches_any_champion_but_oneself():
    assert stage(mana={"a": 2, "b": 2, "c": 2, "d": 1}).turn(FORCES, MISS).options == {"force b", "force c"}
    assert stage(mana={"a": 2, "b": 1}).turn(FORCES).options == set()
    assert stage().turn(FORCES).options == set()


def test_b12_a_large_gang_is_all_in_reach():
    crowd = {f"h{i}": {} for i in range(12)}
    t = stage(b="on joining: draw 12", henchmen=crowd).turn(CHAIRS, MISS)
    assert t.options == {f"chair {card}" for card in ("b", *crowd)}


def test_setting_dice_for_leader():
    assert stage(rules={"dice_for_leader": 1}).turn(ONE_CHAIR, MISS).options == {"chair b"}


@pytest.mark.parametrize(("empty_gang", "options"), [("skip", {"punch d", "punch z"}), ("blocks", set())])
def test_b13_switch_empty_gang(empty_gang, options):
    t = stage(**CREW, rules={"empty_gang": empty_gang}).idle().wound(a=1).turn(PUNCHES, WEAK, FAILS).wound(b=1)
    t.turn(PUNCHES, WEAK, FAILS)
    assert t.leaders == [None, None, "c", "d"]
    t.s.turn = 2
    assert t.turn(PUNCHES, *[MISS] * bool(options)).options == options


def test_b14_a_friend_is_spared_while_there_is_any_other_target():
    t = stage(a={"friends": "b"}).turn([2, 2, 2, 2, 3, 3], MISS)
    assert t.options == {"punch d"}


def test_b14_a_friend_is_attacked_when_there_is_no_other():
    assert stage(a={"friends": "b d"}).turn([2, 2, 2, 2, 3, 3], MISS).options == {"chair b", "punch d"}


def test_b14_friendship_is_one_way():
    assert stage(b={"friends": "a"}).turn([2, 2, 2, 2, 3, 3], MISS).options == {"chair b", "punch d"}


def test_b14_a_friends_henchmen_are_fair_game():
    assert stage(**CREW, a={"friends": "b"}).turn(CHAIRS, MISS).options == {"chair x"}


def test_b14_a_friend_in_a_gang_shelters_its_leader_but_not_its_other_henchmen():
    t = stage(henchmen={"x": {}, "y": {}}, gangs={"b": "x y"}, a={"friends": "x"})
    assert t.turn(CHAIRS, MISS).options == {"chair y"}


def test_b14_luck_and_beer_are_not_targets_and_a_friend_pays_for_beer():
    t = stage(a={"friends": "b"}, bots={"a": 'turn = ["attack"]'}).turn([6, 6, 6, 2, 2, 2], MISS)
    assert t.attacked == "chair b"
    assert stage(a={"friends": "b"}, mana={"b": 5}).turn([1] * 3 + [5] * 3, *PUNCHES, MISS).mana[1] == 2


@pytest.mark.parametrize(("dice", "d20", "damage"), [(6, 1, 0), (6, 3, 1), (6, 4, 2), (2, 7, 1), (2, 8, 2), (2, 19, 2)])
def test_b15_the_d20_and_the_dice_against_the_skill(dice, d20, damage):
    assert stage().turn([3] * dice + [5] * (6 - dice), d20).health("d") == 10 - damage


def test_b15_a_natural_1_misses_even_if_it_reaches_the_skill():
    assert stage(a={"skill": 2}).turn(PUNCHES, MISS).health("d") == 10


def test_b15_a_natural_20_adds_one_and_cannot_be_blocked():
    assert stage().turn(CHAIRS, NATURAL_20).health("b") == 10 - 5
    assert stage(a={"skill": 30}).turn(CHAIRS, NATURAL_20).health("b") == 10 - 4


@pytest.mark.parametrize(("d20", "damage"), [(WEAK, 3 + 3), (STRONG, 4 + 3)])
def test_b15_bonuses_add_to_either_value(d20, damage):
    t = stage(a="chair +1", henchmen={"x": "chair +2; punch +5"}, gangs={"a": "x"})
    assert t.turn(CHAIRS, d20, FAILS).health("b") == 10 - damage


def test_b15_weak_may_exceed_strong():
    assert stage(a={"chair_weak": 7}).turn(CHAIRS, WEAK, FAILS).health("b") == 3


def test_b15_a_value_below_0_is_0_and_does_nothing():
    t = stage(a="punch -5", d="when hit: gain 1 mana").wound(d=1).turn(PUNCHES, STRONG)
    assert (t.health("d"), t.mana) == (1, [0, 0, 0, 0])


def test_settings_attack_die_miss_up_to_and_critical_bonus():
    rules = {"attack_die": 12, "miss_up_to": 3, "critical_bonus": 4}
    assert stage(rules=rules).turn(PUNCHES, 3).health("d") == 10
    assert stage(rules=rules).turn(PUNCHES, 12).health("d") == 10 - 6


@pytest.mark.parametrize("face", range(1, 7))
def test_b16_an_adventurer_blocks_on_5_or_6_and_a_henchman_on_6(face):
    assert stage().turn(CHAIRS, WEAK, face).health("b") == (10 if face >= 5 else 7)
    assert stage(**CREW).turn(ONE_CHAIR, WEAK, face).health("x") == (3 if face == 6 else 0)


def test_b16_a_small_attack_is_blocked_only_if_it_would_knock_out():
    assert stage().wound(d=3).turn(PUNCHES, STRONG).health("d") == 1
    assert stage().wound(d=2).turn(PUNCHES, STRONG, FORCE_DEFENCE).health("d") == 2


@pytest.mark.parametrize(("face", "mana"), [(FORCE_DEFENCE, 1), (LUCK_DEFENCE, 2), (FAILS, 0)])
def test_b16_each_defence_has_its_own_effect_and_the_roll_leaves_the_bank_alone(face, mana):
    t = stage(b="on force defence: gain 1 mana; on luck defence: gain 2 mana").turn(CHAIRS, WEAK, face)
    assert (t.mana[1], t.banked) == (mana, (0, 0))


def test_settings_block_from_adventurer_blocks_on_and_henchman_blocks_on():
    assert stage(rules={"block_from": 4}).turn(CHAIRS, WEAK).health("b") == 7
    assert stage(rules={"adventurer_blocks_on": 7}).turn(CHAIRS, WEAK, 6).health("b") == 7
    assert stage(**CREW, rules={"henchman_blocks_on": 2}).turn(ONE_CHAIR, WEAK, 2).health("x") == 3


def test_b17_mana_is_the_health_really_taken():
    assert stage().turn(CHAIRS, STRONG, FAILS).mana == [4, 0, 0, 0]


@pytest.mark.parametrize(("rules", "prize"), [({}, 2), ({"henchman_prize": 5}, 5)])
def test_b17_a_henchman_brings_2_more_and_is_discarded(rules, prize):
    t = stage(**CREW, mana={"b": 1, "a": 1}, rules=rules).wound(x=2).turn([2, 1, 1, 6, 6, 3], STRONG, FAILS)
    assert (t.mana, t.discards, t.henchmen[1]) == ([1 + 2 + prize, 1, 0, 0], ["x"], [])


def knockout(victims_mana, **rules):
    return stage(mana={"b": victims_mana}, rules=rules).wound(b=2).turn(CHAIRS, STRONG, FAILS).mana[:2]


def test_b18_the_prize_comes_out_of_the_victims_mana():
    assert knockout(8) == [2 + 3, 5]


@pytest.mark.parametrize(("prize_shortfall", "mana"), [("lost", [2 + 1, 0]), ("paid", [2 + 3, 0])])
def test_b18_switch_prize_shortfall(prize_shortfall, mana):
    assert knockout(1, prize_shortfall=prize_shortfall) == mana


@pytest.mark.parametrize(("had", "mana"), [(8, [2 + 3, 3]), (3, [2 + 1, 0]), (1, [2, 0])])
def test_b18_switch_knockout_takes_the_damage_first_and_then_the_prize(had, mana):
    assert knockout(had, knockout_takes="prize_and_damage") == mana


def test_b19_damage_by_a_defence_cannot_be_blocked_and_earns_nothing():
    t = stage(b="on defence: hurt attacker 4").turn(CHAIRS, WEAK, LUCK_DEFENCE)
    assert (t.health("a", "b"), t.mana) == ([6, 10], [0, 0, 0, 0])


def test_b19_if_it_knocks_out_it_earns_as_an_attack_does():
    t = stage(b="on defence: hurt attacker 4", mana={"a": 9}).wound(a=2).turn(CHAIRS, WEAK, LUCK_DEFENCE)
    assert (t.leaders[0], t.mana) == (None, [6, 2 + 3, 0, 0])


@pytest.mark.parametrize("table", ["henchmen", "influences"])
@pytest.mark.parametrize(("ending", "mana"), [("", 0), (" for mana", 4)])
def test_b19_the_same_goes_for_other_cards_unless_they_say_otherwise(table, ending, mana):
    t = stage(**{table: {"x": f"on turn start: hurt right 4{ending}"}}, gangs={"a": "x"}).idle()
    assert (t.health("b"), t.mana[0]) == (6, mana)


def test_b20_an_influence_is_played_on_anyones_turn_and_then_discarded():
    t = stage(influences={"i": "on rival attack: attack -1"}, gangs={"c": "i"}).turn(PUNCHES, STRONG)
    assert (t.health("d"), t.hands[2], t.discards) == (9, [], ["i"])


def test_b20_the_target_responds_first_then_the_attacker_then_the_others_in_turn_order():
    cards = dict.fromkeys("ijkl", "on any attack: gain 1 mana")
    t = stage(influences=cards, gangs={"a": "i", "b": "j", "c": "k", "d": "l"}, a={"wisdom": 9}, b={"wisdom": 8})
    assert t.order == [2, 3, 1, 0]
    assert t.turn(PUNCHES, MISS).discards == ["j", "k", "l", "i"]


def test_b20_after_a_card_is_played_everyone_is_asked_again():
    cards = {"dodge": "when attacked: if dangerous: block", "sword": "on attack: attack +5"}
    t = stage(influences=cards, gangs={"a": "sword", "d": "dodge"}).turn(PUNCHES, STRONG)
    assert (t.discards, t.health("d")) == (["sword", "dodge"], 10)
