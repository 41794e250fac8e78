"""P1 to P15."""

from itertools import product

import pytest

import sim
from sim.loading.prepare import prepare
from tests.bundled_games.scripted import Die, Scripted, at_stage, specs, write_fighters
from tests.helpers import complaint

PIPE, FIST, TOMAHAWK, KNIVES, BOTH, SIXTH = range(1, 7)
FIRST, SECOND = Die(1, 2), Die(2, 2)
KILL, MISS = [6, 1], [1, 6]

# Worked from P7 to P14. Rows are the attacker's face and columns the other's, each in the order pipe, fist,
# tomahawk, knives, both. P: peace. =: tie. W, w: the attacker or the other wins by weapon. B, b: without blood.
# T, t: throws first.
GRIDS = {
    ("winnetou", "winnetou"): "PPPPP P=www PWTTw PWt=w PWWW=",
    ("shatterhand", "winnetou"): "PPPPP BBBBw PWTTw PWt=w PWWW=",
    ("blade", "winnetou"): "PWWW= P=www PWTTw PWWWW PWWW=",
    ("winnetou", "shatterhand"): "PbPPP Pbwww PbTTw Pbt=w PWWW=",
    ("shatterhand", "shatterhand"): "PbPPP B=BBw PbTTw Pbt=w PWWW=",
    ("blade", "shatterhand"): "PWWW= Pbwww PbTTw PbWWW PWWW=",
    ("winnetou", "blade"): "PPPPP w=www wWTww wWtww =WWw=",
    ("shatterhand", "blade"): "PPPPP wBBBw wWTww wWtww =WWw=",
    ("blade", "blade"): "=WWw= w=www wWTww WWW=W =WWw=",
}


def duel(fighters=("winnetou", "winnetou"), bots=("thrower", "thrower"), first=FIRST, **rules):
    return Scripted(prepare("pillar", None, rules, specs(fighters, bots)), [first])


def at_the_clash(fighters=("winnetou", "winnetou"), **rules):
    """Player 1 attacks."""
    return duel(fighters, ("closer", "closer"), SECOND, **rules).play([], at_stage("clash"))


def one_step(s):
    return True


def outcome_of(t, faces):
    t.play(faces, one_step)
    if t.result:
        ending, winner = t.result
        return {"peace": "P", "weapon": "Ww"[winner], "bloodless": "Bb"[winner]}[ending]
    return "Tt"[t.s.thrower] if at_stage("throw")(t.s) else "="


def grid_of(t):
    start, cells = t.states.copy(), []
    for faces in product(range(PIPE, SIXTH), repeat=2):
        t.states[:] = start
        cells.append(outcome_of(t, faces))
    return " ".join("".join(cells[row : row + 5]) for row in range(0, 25, 5))


@pytest.mark.parametrize(("fighters", "grid"), GRIDS.items(), ids=str)
def test_p7_to_p14_every_pair_of_faces(fighters, grid):
    assert grid_of(at_the_clash(fighters)) == grid


@pytest.mark.parametrize(
    ("face", "outcome"), {"pipe": "P", "fist": "w", "tomahawk": "T", "knives": "=", "both": "W"}.items()
)
def test_p1_switch_sixth_face(face, outcome):
    assert outcome_of(at_the_clash(sixth_face=face), [SIXTH, KNIVES]) == outcome


def test_p2_either_may_move_first_and_the_roll_has_no_modifiers():
    assert [duel(first=face).s.first for face in (FIRST, SECOND)] == [0, 1]
    odds = sim.exact("pillar", players=["winnetou:evader", "blade:evader"], set={"winnetou.modifier": 99, "laps": 1})
    # Blade can never kill, so Winnetou wins on his 1 in 6 whoever moves first.
    assert odds.tables["first_move"].rate.tolist() == pytest.approx([1 / 12, 1 / 12, 5 / 6])


@pytest.mark.parametrize("laps", [1, 3, 5])
def test_p3_p4_each_may_declare_once_a_lap_and_nobody_attacks_before_the_last(laps):
    t = duel(laps=laps).play([FIST] * 2 * laps, at_stage("circling"))
    assert t.s.round_number == laps


def test_p4_the_first_mover_throws_first():
    assert duel(first=SECOND).play([TOMAHAWK, *KILL]).result == ("dance_throw", 1)


def test_p4_a_missed_tomahawk_is_gone_for_the_dance():
    duel().play([TOMAHAWK, *MISS, FIST, FIST, FIST], at_stage("circling"))


def having_missed(fighter, **rules):
    """Player 1 has missed in the dance, and attacks a plain fighter."""
    t = duel((fighter, "winnetou"), ("thrower", "closer"), SECOND, **rules)
    return t.play([TOMAHAWK, *MISS], at_stage("clash"))


@pytest.mark.parametrize(
    ("fighter", "lost_tomahawk", "grid"),
    [
        ("winnetou", "no_effect", GRIDS["winnetou", "winnetou"]),
        ("winnetou", "disarms", "PPPPP P=www P=www PWt=w PWt=w"),
        ("shatterhand", "disarms", "PPPPP BBBBw P=www PWt=w PWt=w"),
        ("blade", "disarms", "PWt=w P=www P=www PWWWW PWt=w"),
    ],
)
def test_p4_switch_lost_tomahawk(fighter, lost_tomahawk, grid):
    assert grid_of(having_missed(fighter, lost_tomahawk=lost_tomahawk)) == grid


def test_p4_a_disarmed_fighter_makes_no_return_throw():
    t = having_missed("winnetou", lost_tomahawk="disarms").play([KNIVES, TOMAHAWK, *MISS], lambda s: s.turns == 1)
    assert at_stage("clash")(t.s) and t.s.attacker == 1


@pytest.mark.parametrize(("rolls", "kills"), [([4, 3], True), ([3, 3], False)])
def test_p5_the_thrower_needs_to_equal_the_other_with_modifiers(rolls, kills):
    t = duel(("blade", "winnetou")).play([TOMAHAWK, *rolls], lambda s: s.turns == 1)
    assert t.result == (("dance_throw", 0) if kills else None)


def test_setting_throw_die():
    rules = {"laps": 1, "throw_die": 2, "max_moves": 1}
    odds = sim.exact("pillar", players=["blade:thrower", "blade:closer"], set=rules)
    assert odds.players.win_rate[0] == pytest.approx(1 / 6 * 3 / 4)


@pytest.mark.parametrize(("places", "attacker"), [(4, 1), (6, 0), (8, 1)])
def test_p6_who_gets_to_attack_follows_from_the_places(places, attacker):
    t = duel(bots=("closer", "closer"), places=places).play([], at_stage("clash"))
    assert t.s.attacker == attacker
    assert f"only the {('first', 'second')[attacker]} mover" in t.match.warnings({})[0]


def test_p6_setting_max_moves():
    players = ["winnetou:closer", "winnetou:evader"]
    assert duel(bots=("closer", "evader"), laps=0, max_moves=7).play([]).result == ("standoff", -1)
    assert sim.exact("pillar", players=players, set={"laps": 0}).endings["standoff"] == pytest.approx(1 / 2)
    assert sim.exact("pillar", players=players, set={"laps": 0, "max_moves": 1}).endings["standoff"] == 1


def test_p8_switch_pipe_vs_iron_fist():
    t = at_the_clash(("shatterhand", "shatterhand"), pipe_vs_iron_fist="peace")
    assert grid_of(t) == "PPPPP P=BBw PbTTw Pbt=w PWWW="


def test_p10_switch_master_knives_vs_both():
    assert grid_of(at_the_clash(("blade", "blade"), master_knives_vs_both="both")) == "=WWW= w=www wWTww wWW=w =WWW="


def test_p13_the_other_throws_back_and_then_the_first_thrower_is_the_attacker():
    assert at_the_clash().play([KNIVES, TOMAHAWK, *KILL]).result == ("clash_throw", 1)
    assert at_the_clash().play([KNIVES, TOMAHAWK, *MISS, *KILL]).result == ("clash_throw", 0)
    t = at_the_clash().play([KNIVES, TOMAHAWK, *MISS, *MISS, TOMAHAWK, TOMAHAWK, *KILL])
    assert (t.result, t.s.round_number) == (("clash_throw", 1), 3 + 2)


def test_p15_setting_max_exchanges():
    assert at_the_clash(max_exchanges=2).play([KNIVES, KNIVES, FIST, FIST]).result == ("standoff", -1)


def test_a_fourth_fighter_is_a_new_row():
    deck = write_fighters({"new": {"traits": "iron_fist, master_knives"}, "plain": {}}, modifier=0)
    t = Scripted(prepare("pillar", deck, None, ["new:closer", "plain:closer"]), [SECOND])
    assert grid_of(t.play([], at_stage("clash"))) == "PPPPP BBBBw PWTTw PWWWW PWWW="
    assert len(sim.exact("pillar", cards=deck).tables["matchups"]) == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"set": {"blade.traits": "iron_fsit"}}, "Did you mean 'iron_fist'?"),
        ({"set": {"places": 5}}, "Write an even number"),
        ({"players": ["blade+winnetou:thrower", "thrower"]}, "a player has at most 1"),
        ({"players": ["blad:thrower", "thrower"]}, "Did you mean 'blade'?"),
        ({"players": ["thrower"]}, "has 2 players, not 1"),
    ],
)
def test_bad_input(options, message):
    assert message in complaint(sim.run, "pillar", **options)
