import random
import shutil
from pathlib import Path

import pytest

import sim
from sim.loading.prepare import prepare
from tests.bundled_games.uprising.stage import write_cards
from tests.helpers import ROOT, complaint


def fault(**changes):
    return complaint(
        sim.check, "uprising", set={key.replace("__", ".").replace("star_", "star-"): v for key, v in changes.items()}
    )


def test_u1_a_build_has_27_points():
    assert fault(vanguard__melee=10) == (
        "--set vanguard.melee: 'vanguard' has 29 points in stats and skills (U1), and may have 27. "
        "Take 2 out, or raise build_points."
    )
    assert "28 points" in fault(slicer__skills="hack 4, steal 1")
    assert sim.check("uprising", set={"vanguard.melee": 7}).warnings == [
        "The build 'vanguard' uses only 26 of its 27 points in stats and skills (U1)."
    ]


@pytest.mark.parametrize("stat", ["melee", "physical_defence", "magic_defence", "vitality"])
def test_u1_four_stats_are_at_least_1(stat):
    assert "0 is out of range. Write a number from 1" in fault(**{f"vanguard__{stat}": 0})


def test_u1_magic_needs_a_caster():
    assert "magic needs a caster (U1)" in fault(elementalist__caster="no")
    assert sim.check("uprising", set={"elementalist.caster": "emulator"}).warnings == []


def test_u1_monsters_are_not_bound():
    assert sim.check("uprising", set={"trooper.melee": 50, "trooper.black_magic": 9}).warnings == []


def test_u2_a_designer_adds_a_skill_in_data():
    write_cards({"a": {"skills": "exorcise 50"}, "x": {"types": "demon", "vitality": 50}})
    with Path("deck/skills.csv").open("a") as file:
        file.write("exorcise,Exorcise,,tame,black_magic,demon,\n")
    assert sim.run("uprising", 100, cards="deck", players=["a:tactician", "x:plain"]).endings["rout"] == 100


def test_u2_skills_need_points_and_known_names():
    assert "Write it as in 'steal 3, vanish 2'" in fault(slicer__skills="hack")
    assert "there is no skill 'hakc'. Did you mean 'hack'?" in fault(slicer__skills="hakc 7")
    assert "names a skill twice" in fault(slicer__skills="hack 3 hack 4")


def test_u3_as_many_spells_as_magic_and_three_copies():
    assert "has 3 white spells (U3), and may have 2. Take 1 out, or raise its white_magic." in fault(
        chimera__spells="heal heal heal"
    )
    assert "has 2 black spells (U3), and may have 1" in fault(chimera__spells="doom quake")
    assert "'bolt' is there 4 times. Rule U3 allows 3." in fault(elementalist__spells="bolt bolt bolt bolt")
    assert "there is no spell 'blot'. Did you mean 'bolt'?" in fault(elementalist__spells="blot")


@pytest.mark.parametrize("stat", ["vitality", "limit", "white_magic"])
def test_u3_some_stats_cannot_be_raised_or_lowered(stat):
    assert f"U3 lets no spell raise {stat}" in fault(might__subject=stat)
    assert f"U3 lets no spell lower {stat}" in fault(hex__subject=stat)


def test_u4_three_points_of_virtue():
    assert "has 4 points in virtues (U4), and may have 3" in fault(vanguard__conviction=1)


def test_u5_five_potions_with_a_strong_one_as_two():
    assert "has 7 places for potions (U5), and may have 5" in fault(vanguard__strong_potions="heal bolt")


def test_a_type_that_nothing_names_is_doubted():
    assert sim.check("uprising", set={"roc.types": "flyng"}).warnings == [
        "No element and no skill names the type 'flyng', so it does nothing. Did you mean 'flying'?"
    ]


def test_what_would_be_passed_over_is_reported():
    assert "Join an exception up" in fault(fire__strong_against="water unless swimming")
    assert sim.check("uprising", set={"trooper.spells": "flare", "imp.copies": 3}).warnings == [
        "`copies` above 1 adds nobody here (imp). Name one twice, as in a+a.",
        "'trooper' cannot cast flare, having no magic of that colour.",
    ]


def test_who_may_be_named():
    assert "Name it by itself, as the second player" in complaint(
        sim.check, "uprising", players=["wilds:plain", "imp:plain"]
    )
    assert "Did you mean 'glacier'?" in complaint(sim.check, "uprising", players=["plain", "glacer:plain"])
    assert "at most 16" in complaint(sim.check, "uprising", players=["plain", "reef+reef+reef:plain"])
    assert "there is no monster or build 'rok'" in fault(rift__monsters="imp rok")
    assert "no fighter with any copies" in complaint(
        sim.check, "uprising", players=["plain", "rift:plain"], set={"imp.copies": 0, "archdemon.copies": 0}
    )
    result = sim.run(
        "uprising", 50, players=["+".join(["chimera"] * 8) + ":tactician", "+".join(["imp"] * 16) + ":saboteur"]
    )
    assert "Imp #16" in result.replay(0).lines[2]


def test_every_table_may_be_empty_but_the_fighters():
    shutil.copytree(ROOT / "cards" / "uprising", "deck")
    for path in Path("deck").glob("*.csv"):
        path.write_text(path.read_text(encoding="utf-8").splitlines()[0], encoding="utf-8")
    assert "deck: has no" in complaint(sim.check, "uprising", cards="deck")
    Path("deck/builds.csv").write_text("id,name,melee,physical_defence,magic_defence,vitality\na,A,9,6,6,6")
    assert sim.report("uprising", 20, cards="deck").result.games == 20


def test_a_search_for_a_build_offers_nothing_that_is_taken_out():
    def offered(changes):
        match, rng = prepare("uprising", changes=changes, players=["elementalist:tactician"] * 2), random.Random(0)
        return {word for _ in range(2000) for cell in match.refit(rng).values() for word in cell.split()}

    assert {"petrify", "hack"} <= offered({})
    assert not {"petrify", "hack"} & offered({"petrify.copies": 0, "hack.copies": 0})
