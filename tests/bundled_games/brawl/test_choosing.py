"""A target that the player chooses, and whole games with counters, lasting effects, choices and skips."""

from dataclasses import replace
from itertools import islice

import pytest

import sim
from sim import kit
from sim.loading.matches import varied
from sim.loading.prepare import prepare
from sim.running.runner import Threads
from sim.running.sampler import Sampler
from sim.stepping.positions import Playthrough
from tests.bundled_games.brawl.stage import CHAIRS, FAILS, PUNCHES, WEAK, stage
from tests.contract.test_decisions import along, as_the_bot, at_random, seen
from tests.helpers import write_deck, write_strategy

BOLT = "on turn start: hurt chosen rival 2"
SERVED = {"henchmen": {"x": {}, "y": {}}, "gangs": {"a": "x", "c": "y"}}


def test_a_bot_harms_the_richest_then_the_weakest_but_first_one_who_would_fall():
    assert stage(a=BOLT, mana={"c": 1}).wound(b=5).idle().health("b", "c", "d") == [5, 8, 10]
    assert stage(a=BOLT).wound(d=5).idle().health("b", "c", "d") == [10, 10, 3]
    assert stage(a=BOLT, mana={"c": 9}).wound(b=2).idle().leaders == ["a", None, "c", "d"]


def test_a_tie_goes_by_the_bots_coin():
    assert stage(a=BOLT).turn(PUNCHES, 1, coin=[3], exactly=False).health("b", "c", "d") == [10, 10, 8]


def test_a_bot_helps_its_own_where_it_matters_and_rivals_as_little_as_it_can():
    assert stage(a="on turn start: heal chosen character 1", **SERVED).wound(x=1, b=1).idle().health("x", "b") == [2, 1]
    assert stage(a="on turn start: chosen rival gains 1 mana", mana={"b": 5, "d": 5}).idle().mana == [0, 5, 1, 5]
    assert stage(a="on turn start: hurt chosen rival's henchmen 1", mana={"b": 5}, **SERVED).idle().health("y") == 2


def test_one_choice_serves_the_whole_ability():
    t = stage(a="on turn start: steal 4 mana from chosen rival, hurt chosen rival 1", mana={"b": 3, "c": 4}).idle()
    assert (t.mana, t.health("b", "c")) == ([4, 3, 0, 0], [10, 9])


def test_with_nobody_to_choose_the_other_effects_still_happen():
    assert stage(a="on turn start: hurt chosen henchman 1, gain 1 mana").idle().mana[0] == 1


def test_a_strategy_scores_the_candidates():
    bot = """chosen = ["(card hurts) * target's wisdom - (card drains) * target's wisdom"]"""
    t = stage(a=f"{BOLT}; on turn start: chosen rival loses 1 mana", bots={"a": bot}, mana={"b": 1, "c": 5}).idle()
    assert (t.health("b", "c", "d"), t.mana) == ([10, 10, 8], [0, 0, 5, 0])


@pytest.mark.parametrize("effect", ["hurt chosen rival 2", "heal chosen character 2"])
def test_a_choice_that_can_save_the_leader_escapes_and_is_made(effect):
    t = stage(influences={"i": f"when attacked: {effect}"}, gangs={"b": "i"}, bots={"b": "hit-hardest"}, mana={"c": 9})
    t.wound(a=2, b=3, c=1).turn(CHAIRS, WEAK, FAILS, exactly=False)
    assert (t.hands[1], t.leaders[1:]) == ([], ["b", "c", "d"])


@pytest.mark.parametrize(("health", "kept"), [(2, []), (3, ["no"])])
def test_a_bot_cancels_a_choice_that_could_fell_its_leader(health, kept):
    cards = {"i": BOLT, "no": "on rival influence: cancel"}
    t = stage(influences=cards, gangs={"a": "i", "b": "no"}, bots={"b": "hit-hardest"}).wound(b=health).idle()
    assert (t.hands[1], t.leaders[1]) == (kept, "b")


@pytest.mark.parametrize(
    ("choice", "names"),
    [
        ("rival", "BC"), ("leader", "ABC"), ("henchman", "XXYY"), ("rival henchman", "YY"), ("own henchman", "XX"),
        ("ally", "AXX"), ("enemy", "BCYY"), ("character", "ABCXXYY"),
    ],
)  # fmt: skip
def test_a_person_is_offered_everyone_of_the_kind(choice, names):
    heroes = {"a": {"wisdom": 1, "refuses": "y", "abilities": f"on turn start: hurt chosen {choice} 1"}}
    heroes |= {"b": {"wisdom": 2, "refuses": "x"}, "c": {"wisdom": 3, "refuses": "x"}}
    cards = write_deck(heroes, {"x": {"copies": 2}, "y": {"copies": 2}})
    position = sim.play("brawl", players=["a:human", "b:random", "c:random"], cards=cards)
    assert (position.question, len(set(position.moves))) == ("target", len(names))
    assert "".join(sorted(move.split()[1] for move in position.moves)) == names


def test_the_story_and_the_view_show_it_all():
    effects = "poison chosen rival 1 for 3 turns, chosen rival skips 2 turns, gain 2 counters, chair +1 for 1 turn"
    heroes = {"a": {"wisdom": 1, "abilities": f"on turn start: once: {effects}"}, "b": {"wisdom": 2}, "c": {}}
    position = sim.play("brawl", players=["a:human", "b:random", "c:random"], cards=write_deck(heroes))
    position = position.apply("choose B (leader of player 2, health 10)")
    gangs = {gang["player"]: (gang["leader"], gang["notes"]) for gang in position.view()["gangs"]}
    assert gangs["player 1"] == ("A 10/10 (2 counters)", ["has chair +1 for 1 turn"])
    assert gangs["player 2"] == ("B 10/10 (poison 1 for 3 turns)", ["must skip 2 turns"])
    *_, end = along(position, as_the_bot)
    story = "\n".join(end.story)
    for told in (
        "Player 1 chooses B (player 2).", "B has poison 1 for 3 turns.", "Player 2 must skip 2 turns.",
        "A gains 2 counters and has 2.", "Player 1 has chair +1 for 1 turn.", "The chair +1 from A wears off.",
        "From A: poison 1 (2 turns after this).", "From A: poison 1 (the last turn).", "Skips the turn.",
        "(poison 1 for 2 turns); must skip 1 turn.",
    ):  # fmt: skip
        assert told in story


def table(*players):
    heroes = {
        "brewer": "on hit: gain 1 counter; on attack if counters >= 2: attack +3, lose 2 counters",
        "viper": "on hit: poison target 1 for 3 turns; if target is poisoned: punch +1",
        "archer": "on turn start: hurt chosen enemy 1",
        "ogre": "on hit: on 1 in 2: target skips a turn; on beer: chair +2 for 2 turns",
    }
    henchmen = {
        "leech": "on joining: steal 1 mana from chosen rival for 3 turns",
        "nurse": "on hit: heal chosen ally 1",
    }
    influences = {
        "hex": "when attacked: attacker's attack -2 for 2 turns",
        "dart": "on turn start: poison chosen character 2 for 2 turns, draw 1 for 1 turn",
    }
    tables = (
        {key: {"abilities": text, "copies": 2} for key, text in t.items()} for t in (heroes, henchmen, influences)
    )
    picky = write_strategy("""chosen = ["target's counters - (target is poisoned)"]\ninfluences = ["play"]""", "picky")
    return prepare("brawl", write_deck(*tables), {"mana_to_win": 10}, [*players, picky])


def asking_everyone(match):
    return varied(match, players=[replace(player, is_human=True) for player in match.players], what_if=False)


@pytest.mark.parametrize("players", [("hit-hardest", "influence-asap", "random"), ("lookahead", "hit-hardest")])
def test_the_bots_answers_give_the_very_game_of_a_batch(players):
    match, asked = table(*players), set()
    people = asking_everyone(match)
    for number, outcome in enumerate(Sampler(4, Threads(1)).outcomes(match, range(8))):
        *before, end = along(Playthrough(people, 4, number).first_position(), as_the_bot)
        assert end._halt[:3] == (outcome["winner"], outcome["ending"], outcome["rounds"])
        asked |= {position.question for position in before}
    assert "target" in asked


def test_a_position_does_not_depend_on_what_else_was_tried():
    people = asking_everyone(table("hit-hardest", "random"))
    straight = list(islice(along(Playthrough(people, 3, 0).first_position(), at_random(5)), 30))
    position = Playthrough(people, 3, 0).first_position()
    for i, later in enumerate(straight[1:]):
        list(islice(along(position, at_random(i)), 6))
        position = position.apply(later._last[1])
        assert position._halt == later._halt and position.view() == later.view()


def test_it_is_the_same_in_plain_python():
    def played():
        match = table("hit-hardest", "random")
        positions = along(Playthrough(asking_everyone(match), 6, 0).first_position(), at_random(0))
        outcomes = Sampler(6, Threads(1)).outcomes(match, range(4))[["winner", "rounds", "turns", "wasted_turns"]]
        return outcomes.tolist(), list(map(seen, islice(positions, 6)))

    compiled = played()
    with kit.no_jit():
        assert played() == compiled
