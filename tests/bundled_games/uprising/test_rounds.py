import pytest

from tests.bundled_games.uprising.stage import Stage, mage

KILL = "+" * 22 + " -"
KILLER = {"melee": 22}


def test_u2_u18_steal_takes_an_item_or_with_3_more_a_weapon():
    stage = Stage(a={"skills": "steal 4"}, x={"potions": "flare", "melee": 3, "initiative": 2})
    assert stage.turn("a", "steal", "+--- +-").of("a", "potions") == 0
    assert (stage.turn("a", "steal", "+++- +-").of("a", "potions"), stage.of("x", "potions")) == (1, 0)
    assert stage.turn("a", "throw", "+--- -").health("x") == 21
    assert stage.turn("a", "steal", "+++- --").turn("x", "melee", "+ -").count("weapons_stolen") == 1


@pytest.mark.parametrize(
    ("skill", "kind", "state"), [("hack", "robot", "disabled"), ("tame", "animal", "calm"), ("tame", "genomon", "calm")]
)
def test_u2_u18_hack_and_tame_stop_a_foe_or_with_3_more_win_him_over(skill, kind, state):
    def stage():
        return Stage("a x+y", a={"skills": f"{skill} 4"}, x={"types": kind, "magic_defence": 2})

    assert stage().turn("a", skill, "+++- +-", on="y").turn("x").turn("x").conditions("x") == {state}
    assert stage().turn("a", skill, "++++ +-").turn("x", "melee", "+ -", on="a").health("y") == 21


def test_u2_an_attack_rouses_a_calmed_beast_but_not_a_disabled_robot():
    stage = Stage("a x+y", a={"skills": "hack 1, tame 1"}, x={"types": "robot"}, y={"types": "animal"})
    stage.turn("a", "hack", "+ -").turn("a", "tame", "+ -").turn("a", "melee 2", "- -", stance="none")
    assert (stage.conditions("x"), stage.conditions("y")) == ({"disabled"}, set())


def test_u2_u8_from_behind_attacks_have_2_more_dice():
    stage = Stage("a x+y", a=mage("flare", skills="vanish 2"), y={"initiative": 3}).turn("a", "vanish", "++ +--")
    stage.turn("a", "melee", "+++ -", on="x").turn("a", "element", "+++ -", on="x").turn("a", "melee", "- -", on="x")
    assert stage.health("x") == 14


def test_u2_u13_a_side_loses_when_all_are_dead_fled_or_won_over():
    stage = Stage("a x+y+z", a={"skills": "hack 3", **KILLER}, y={"types": "robot"}, z={"skills": "vanish 1"})
    assert stage.turn("a", "melee", KILL, on="x").turn("a", "hack", "+++ -").turn("z", "flee", "+ +").result is None
    assert stage.turn("z", "flee", "+ -").result == ("rout", 0)


def test_u13_one_who_was_won_over_does_not_keep_his_new_side_in_the_fight():
    stage = Stage("a x+y", a={"skills": "hack 3"}, x=KILLER, y={"types": "robot"}).turn("a", "hack", "+++ -")
    assert stage.turn("x", "melee", KILL, on="a").result == ("wipeout", 1)


def test_u8_turns_go_by_falling_initiative_as_it_is_when_the_round_begins():
    stage = Stage("a+b x", a=mage("haste", initiative=2), b={"initiative": 0}, x={"initiative": 3})
    assert stage.s.order[:3].tolist() == [2, 0, 1]
    stage.turn("a", "raise", "+", on="a")
    stage.s.turn, stage.s.order[2] = 2, 1
    assert stage.step("- -").s.order[:3].tolist() == [0, 2, 1]


def test_u8_ranged_attacks_lose_2_while_engaged():
    stage = Stage(a={"ranged": 3}).turn("a", "ranged", "--- -").turn("x", "melee", "- -").turn("a", "ranged", "- -")
    assert stage.turn("a", "withdraw").turn("a", "ranged", "+++ -").health("x") == 19


def test_u8_escaping_melee_and_closing_in_each_cost_an_action():
    stage = Stage().turn("x", "melee", "- -").turn("a", "withdraw").turn("x", "melee")
    assert stage.turn("x", "melee", "+ -").health("a") == 21


@pytest.mark.parametrize(
    ("start", "action", "dice"), [("near", "melee", "- -"), ("distant", "melee", "--- -"), ("engaged", "ranged", "- -")]
)
def test_u8_the_encounter_or_the_switch_start_says_how_far_apart_they_begin(start, action, dice):
    """From afar melee is not legal, so he shoots."""
    for stage in (
        Stage("a den", encounters=f"den,Den,x,{start}", a={"ranged": 3}, x={}),
        Stage(set={"start": start}, a={"ranged": 3}),
    ):
        assert stage.turn("a", action, dice).count("actions") == 1


def guarded(side="front", **fighters):
    return Stage("a x+y+z", **fighters).turn("y", "melee", "- -", on="x", guard=side)


def test_u9_a_guard_takes_physical_and_magic_attacks_until_his_next_turn():
    stage = guarded(a=mage("flare poison"))
    stage.turn("a", "melee", "+ -", on="x").turn("a", "element", "+ -", on="x").turn("a", "poison", "+ -", on="x")
    assert (stage.health("x"), stage.health("y"), stage.conditions("y")) == (24, 18, {"poisoned"})
    assert stage.idle("y").turn("a", "melee", "+ -", on="x").health("x") == 21


@pytest.mark.parametrize(("side", "health"), [("front", [19, 21]), ("rear", [21, 19])])
def test_u9_one_guard_covers_the_front_or_the_rear(side, health):
    stage = guarded(side, a={"skills": "vanish 1"}).turn("a", "melee", "+ -", on="x")
    stage.turn("a", "vanish", "+ -").turn("a", "melee", "+++ -", on="x")
    assert [stage.health("x"), stage.health("y")] == health


def test_u9_several_guards_share_the_attacks_and_a_sleeping_one_takes_none():
    stage = guarded(a=mage("sleep")).turn("z", "melee", "- -", on="x", guard="front")
    stage.turn("a", "melee", "+ -", on="x").turn("a", "melee", "+ -", on="x")
    assert [stage.health(who) for who in "xyz"] == [24, 21, 21]
    stage.turn("a", "sleep", "+ -", on="y").turn("a", "sleep", "+ -", on="z")
    assert stage.turn("a", "melee", "+ -", on="x").health("x") == 21


@pytest.mark.parametrize(("stance", "mine", "physical", "magic"), [("physical 2", 1, 3, 1), ("magic 9", 0, 1, 4)])
def test_u10_a_defensive_stance_lasts_until_his_next_turn(stance, mine, physical, magic):
    stage = Stage(a={"melee": 3}, x=mage("flare")).turn("a", "melee", "-" * mine + " -", stance=stance)
    stage.turn("x", "melee", "- " + "-" * physical).turn("x", "element", "- " + "-" * magic)
    assert stage.turn("a", "melee", "--- -").turn("x", "element", "+ -").health("a") == 21


def test_u10_an_offensive_stance_is_at_most_the_higher_defence_and_takes_none_below_0():
    stage = Stage(a={"physical_defence": 3}, x=mage("flare")).turn("a", "melee", "---- -", stance="offensive 9")
    assert stage.turn("x", "melee", "+").turn("x", "element", "+").health("a") == 18


def test_u10_a_skill_takes_a_stance_too():
    assert Stage(a={"skills": "vanish 1"}).turn("a", "vanish", "++ -", stance="offensive").conditions("a") == {"behind"}


def test_u10_full_defence_gives_up_his_highest_attacking_stat_and_he_does_nothing_else():
    stage = Stage("a+b x", a={"melee": 2, "skills": "steal 4"}).turn("a", "defend_physical", guard="front")
    assert stage.turn("x", "melee", "+ ++---", on="a").turn("x", "melee", "+ -", on="b").health("b") == 21


@pytest.mark.parametrize(("targets", "dice"), [(1, 5), (2, 4), (3, 3), (4, 3), (5, 2), (8, 2), (9, 1)])
def test_u11_he_rolls_once_at_one_less_for_each_doubling(targets, dice):
    stage = Stage("a " + "+".join("x" * 9), a={"melee": 5})
    stage.turn("a", f"melee {targets}", "+" * dice + " +" + "-" * (targets - 1))
    assert sorted(24 - stage.s.health[1:10])[-targets:] == [1 + dice, *[2 + dice] * (targets - 1)]


def test_u12_a_limit_points_come_from_tested_virtues():
    hero = {"limit": 6, "courage": 2, "compassion": 3, "conviction": 1, "vitality": 1}
    stage = Stage("a+b x", a=hero, x=mage("poison", **KILLER))
    stage.turn("x", "melee", "+".ljust(22, "-") + " -", on="a")
    stage.turn("x", "melee", "+".ljust(22, "-") + " +", on="a", virtue="+-")
    stage.turn("x", "melee", KILL, on="b", virtue="++-").turn("x", "poison", "+ -", virtue="+")
    assert stage.of("a", "limit_points") == 4
    stage.turn("a", "melee", "+ - + -")
    assert (stage.health("x"), stage.of("a", "limit_points"), stage.count("breaks_by_virtue")) == (18, 0, 1)


def test_u12_b_wounds_bring_a_break_on_his_next_turn_and_are_then_reset():
    stage = Stage(a={"limit": 7}).turn("x", "melee", "+ -").turn("a", "melee", "- -").turn("x", "melee", "+ -")
    stage.turn("a", "melee", "- - - -").turn("a", "melee", "- -")
    assert stage.count("breaks_by_wounds") == 1


def test_u12_b_death_resets_wounds():
    stage = Stage("a+b x", a=mage("revive"), x=KILLER).turn("x", "melee", KILL, on="b").turn("a", "revive", "+")
    assert stage.turn("b", "melee", "- -").count("breaks_by_wounds") == 0


def test_u12_thresholds_are_at_least_1_and_a_turn_has_one_break():
    stage = Stage(a={"limit": 12, "conviction": 1}, x=mage("hex silence")).turn("a", "melee", "- -")
    stage.turn("x", "melee", "+ -").turn("x", "silence", "+ -", virtue="+")
    stage.turn("a", "melee", "- - - -", limit="call").turn("a", "melee", "- - - -", limit="call")
    assert [stage.count(f"breaks_{kind}") for kind in ("by_virtue", "by_wounds", "called")] == [1, 1, 0]


def test_u12_c_he_calls_a_break_up_to_limit_times_and_keeps_one_stance():
    stage = Stage(a={"limit": 1}).turn("a", "melee", "-- - -- -", limit="call", stance="offensive")
    assert stage.turn("a", "melee", "- -", limit="call").count("offensive_stances") == 1


def test_u12_u13_what_a_chapter_carries_over_and_story_tests():
    hero = {**KILLER, "limit": 2, "courage": 1, "conviction": 1, "potions": "might heal"}
    stage = Stage("a tale", encounters="den,Den,x,\nlair,Lair,x x,", chapters="tale,Tale,den lair", a=hero, x={})
    stage.turn("x", "melee", "+ -").turn("a", ["raise", "melee"], "---- ++" + KILL, limit="call", virtue="++ +-").step()
    carried = [stage.of("a", field) for field in ("health", "wounds", "conditions", "potions", "calls", "limit_points")]
    assert (carried, stage.s.slot_count, stage.s.rounds) == ([24, 0, 0, 1, 1, 3], 3, 2)


def test_u13_after_max_rounds_a_fight_is_unfinished():
    stage = Stage(set={"max_rounds": 2})
    assert [stage.step("- -").result for _ in range(4)] == [None, None, None, ("unfinished", -1)]


@pytest.mark.parametrize(("dice", "damage"), [("--- --", 0), ("+-- ++", 0), ("+-- +-", 2), ("+++ +-", 4)])
def test_u14_u15_a_hit_needs_a_success_and_no_fewer_than_the_defence(dice, damage):
    assert Stage(a={"melee": 3}, x={"physical_defence": 2}).turn("a", "melee", dice).health("x") == 24 - damage


def test_u15_the_switch_base_damage_and_health():
    assert Stage(x={"vitality": 2}, set={"base_damage": 5}).turn("a", "melee", "+ +").health("x") == 4 + 4 * 2 - 5
