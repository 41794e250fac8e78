import pytest

from tests.bundled_games.uprising.stage import Stage, mage

SPELLS = dict(zip(
    ("fire", "ice", "wind", "earth", "water", "lightning", "light", "dark"),
    ("flare", "frost", "gale", "quake", "torrent", "bolt", "radiance", "shadow"),
    strict=True,
))  # fmt: skip
TYPES = [
    "ice",
    "water",
    "furry",
    "fire",
    "cold-blooded",
    "flying",
    "ground",
    "swimming",
    "robot",
    "electric",
    "demon",
    "light",
]
# The rulebook's table, as what becomes of 5 damage.
U6 = {
    "fire": {"ice": 10, "water": 10, "furry": 10, "fire": 2},
    "ice": {"fire": 10, "cold-blooded": 10, "ice": 2, "furry": 2},
    "wind": {"flying": 10},
    "earth": {"ground": 10, "flying": 0},
    "water": {"swimming": 10, "fire": 10, "robot": 10, "ice": 2, "water": 2},
    "lightning": {"water": 10, "robot": 10, "electric": 2},
    "light": {"demon": 10, "light": 2},
    "dark": {"light": 10, "demon": 2},
}


def damage_of(element, **target):
    stage = Stage(a=mage(SPELLS[element], 3), x=target)
    stage.turn("a", "element", "+++ -")
    return 24 - stage.health("x")


def afflicted(status, teams="a x", margin=1, **fighters):
    """`a` lands it on `x`."""
    stage = Stage(teams, **{"a": mage(f"{status} gale quake", 3), **fighters})
    return stage.turn("a", status, ("+" * margin).ljust(3, "-") + " -", on="x")


@pytest.mark.parametrize("element", U6)
def test_u6_u16_every_cell_of_the_element_table(element):
    for kind in TYPES:
        if U6[element].get(kind) != 0:
            assert damage_of(element, types=kind) == U6[element].get(kind, 5), kind


def test_u6_u16_no_effect_overrides_all():
    stage = Stage("a x+y", a=mage("quake", 3), x={"types": "flying ground"})
    stage.turn("x", "defend_physical", guard="front").turn("x", "attack", "- -", guard="front")
    stage.turn("a", "element", "+++")
    assert (stage.health("x"), stage.health("y"), stage.count("attacks_taken_for_an_ally", 1)) == (24, 24, 1)


def test_u6_u16_several_types():
    assert damage_of("water", types="water swimming") == 10
    assert damage_of("fire", types="ice fire") == 5
    assert damage_of("fire", types="ice furry") == 10
    assert damage_of("dark", caster="magical-girl") == 10


def test_a_bot_picks_the_element_that_hurts_most():
    assert (
        Stage(a=mage("quake frost bolt gale", 3), x={"types": "robot ice"}).turn("a", "attack", "+++ -").health("x")
        == 14
    )


def test_a_bot_leaves_the_immune_out_of_its_targets():
    stage = Stage("a x+y", a=mage("quake", 3), y={"types": "flying"})
    assert stage.turn("a", "attack 2", "+++ -", on="x").health("x") == 19


def test_a_bot_drinks_its_stronger_potion_first():
    stage = Stage(a={"potions": "heal", "strong_potions": "heal"}).turn("x", "melee", "+ -")
    assert stage.turn("a", "if dice >= 7: heal", "-------").health("a") == 23


def test_u7_u17_sleep_lasts_one_more_than_the_difference():
    stage = afflicted("sleep", margin=2).turn("x").turn("x")
    assert stage.conditions("x") == {"asleep"}
    assert stage.turn("x").turn("x", dice="+ -").health("a") == 21


def test_u7_any_attack_wakes_a_sleeper():
    assert afflicted("sleep").turn("a", "melee", "- -").conditions("x") == set()


def test_u7_silence_stops_spells_but_not_potions():
    stage = afflicted("silence", x=mage("flare", 5, potions="flare"))
    assert stage.turn("x", ["element", "melee"], "+ -").health("a") == 21
    assert stage.turn("x", ["element", "throw"], "++-- -").health("a") == 17


def test_u7_the_blind_choose_their_action_but_not_its_target():
    stage = afflicted("blind", "a x+y").turn("x", "melee", "+ -", fate=[2]).turn("x", "melee", "+ +", fate=[1])
    assert (stage.health("y"), stage.health("a")) == (21, 22)


def test_u7_the_confused_act_at_random():
    # His moves are melee, the two full defences and the potion. It may go to any of the three fighters.
    stage = afflicted("confusion", "a x+y", x={"potions": "might", "limit": 3})
    stage.turn("x", "melee", "++--", fate=[4, 1], guard="front", limit="call")
    assert (stage.conditions("a"), stage.of("x", "calls"), stage.count("guards_at_the_front", 1)) == (
        {"raised in melee"},
        3,
        0,
    )
    assert stage.turn("x", "defend_magic", "+ -", fate=[1, 2]).health("y") == 21


def test_u7_u18_poison_costs_2_a_turn():
    assert afflicted("poison").idle("x", 3).health("x") == 20


def test_u7_u18_petrify():
    stage = afflicted("petrify").turn("x")
    assert stage.turn("a", "melee", "+ +---").health("x") == 22
    for element, damage in (("gale", 2), ("quake", 10)):
        stage = afflicted("petrify", a=mage(f"petrify {element}", 3))
        assert stage.turn("a", "element", "+++ -").health("x") == 24 - damage


def test_u7_u17_doom_needs_three_more_and_strikes_after_three_turns():
    assert afflicted("doom", margin=2).conditions("x") == set()
    stage = afflicted("doom", margin=3).idle("x", 2)
    assert stage.result is None
    assert stage.idle("x").result == ("wipeout", 0)


def test_u7_doom_ends_with_its_caster():
    stage = afflicted("doom", "a+b x", 3, x={"melee": 22})
    assert stage.turn("x", "melee", "+" * 22 + " -", on="a").conditions("x") == set()


def test_u17_a_status_needs_more_successes():
    assert Stage(a=mage("sleep")).turn("a", "sleep", "+ +").conditions("x") == set()


@pytest.mark.parametrize(("dice", "left"), [("--", {"doomed", "poisoned"}), ("+-", {"poisoned"}), ("++", set())])
def test_u18_a_cleanse_removes_a_status_for_each_success(dice, left):
    stage = afflicted("poison", "a x+y", a=mage("poison doom", 3), y=mage("cleanse", 2))
    assert stage.turn("a", "doom", "+++ -", on="x").turn("y", "cleanse", dice).conditions("x") == left


def test_u17_healing_restores_2_and_twice_the_successes_up_to_full_health():
    stage = Stage(a=mage("heal", 2), x={"melee": 7}).turn("x", "melee", "+++++++ -")
    assert [stage.turn("a", "heal", dice).health("a") for dice in ("--", "+-", "++")] == [17, 21, 24]


def test_u17_reviving_restores_1_and_the_successes():
    stage = Stage("a+b x", a=mage("revive", 3), x={"melee": 22}).turn("x", "melee", "+" * 22 + " -", on="b")
    assert stage.turn("a", "revive", "++-").health("b") == 3
    assert stage.turn("b", "melee", "+ -").health("x") == 21


def test_u3_u16_each_further_copy_adds_2_dice():
    assert Stage(a=mage("flare flare flare", 3)).turn("a", "element", "+++++++ -").health("x") == 15


def test_u5_u16_potions_roll_4_dice_or_7_and_are_used_up():
    stage = Stage(a={"potions": "flare", "strong_potions": "flare"})
    stage.turn("a", "throw", "+------ -", stance="offensive").turn("a", "throw", "+--- -").turn("a", "throw", "+ -")
    assert stage.health("x") == 15


def test_u18_a_raise_adds_2_for_one_more_turn_than_its_successes():
    stage = Stage(a=mage("might")).turn("a", "raise", "+")
    stage.turn("a", "melee", "--- -").turn("a", "melee", "--- -").turn("a", "melee", "- -")
    assert stage.conditions("a") == set()


@pytest.mark.parametrize(
    ("spell", "who", "action", "dice"),
    [
        ("weaken", "x", "melee", "--- -"),
        ("haze", "x", "ranged", "--- -"),
        ("sunder", "a", "melee", "- ---"),
        ("hex", "a", "element", "- ---"),
        ("slow", "a", "steal", "- ---"),
        ("dampen", "x", "element", "--- -"),
        ("dampen", "x", "raise", "---"),
    ],
)
def test_u3_u18_lowering_takes_2_and_the_magics_are_one_stat(spell, who, action, dice):
    fives = dict.fromkeys(("melee", "ranged", "physical_defence", "magic_defence", "initiative"), 5)
    stage = Stage(a=mage(f"{spell} flare", skills="steal 1"), x=mage("flare might", 5, **fives))
    assert stage.turn("a", "lower", "+ -----").turn(who, action, dice).count("actions", "ax".index(who))
