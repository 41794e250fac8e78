"""Counters, effects that last, and skipped turns. A weak chair of a's takes 3 from b, after a block roll."""

import pytest

import sim
from sim.bundled_games.brawl.kernel.codes import MAX_LASTING, WASTED_TURNS
from tests.bundled_games.brawl.stage import CHAIRS, FAILS, MISS, PUNCHES, STRONG, WEAK, stage
from tests.helpers import complaint, write_deck

HIT = (CHAIRS, WEAK, FAILS)
ON_HENCHMEN = 'attack = ["target is henchman"]'


def test_counters_are_gathered_and_spent():
    t = stage(a="on turn start: gain 2 counters; on attack if counters >= 3: attack +3, lose 3 counters")
    assert (t.turn(*HIT).health("b"), t.counters("a")) == (7, 2)
    assert (t.end_round().turn(*HIT).health("b"), t.counters("a")) == (1, 1)


def test_counters_stay_between_0_and_999():
    t = stage(a="on turn start: gain 999 counters, gain 5 counters, left gains a counter, left loses 2 counters")
    assert t.idle().counters("a", "d") == [999, 0]


def test_each_character_has_his_own_counters_and_an_influence_uses_the_leaders():
    t = stage(
        henchmen={"x": "on joining: gain 2 counters; chair +counters"},
        influences={"i": "on turn start: gain 5 counters"},
        gangs={"a": "x i"},
    )
    assert (t.turn(*HIT).health("b"), t.counters("a", "x")) == (5, [5, 2])


def test_a_henchman_keeps_what_is_on_him_between_gangs():
    t = stage(players=2, henchmen={"x": "on turn start: once: gain 2 counters, poison self 1 for 2 turns, desert"},
              gangs={"a": "x"})  # fmt: skip
    t.turn(PUNCHES, MISS, exactly=False).idle()
    assert (t.henchmen, t.counters("x"), t.health("x")) == ([[], ["x"]], 2, 2)


def test_he_falls_with_his_counters_and_comes_from_the_deck_clean():
    x = "when hit: gain 4 counters, poison self 9 for 9 turns; when knocked out: gain counters + poison mana"
    t = stage(players=2, b="on turn start: draw 1", henchmen={"x": x}, deal=["a", "b"], rules={"opening_cards": 0},
              bots={"a": ON_HENCHMEN})  # fmt: skip
    t.idle().turn(PUNCHES, MISS, deal=["x"]).end_round().turn(PUNCHES, WEAK)
    t.turn(PUNCHES, MISS, deal=["x"])
    assert (t.mana, t.counters("x"), t.health("x"), t.s.lasting_count) == ([1, 13], 0, 3, 0)


@pytest.mark.parametrize("text", ["poison target 2 for 2 turns", "hurt target 2 for 2 turns"])
def test_poison_acts_before_each_of_the_victims_next_turns(text):
    t = stage(a=f"on hit: {text}").turn(*HIT)
    assert [t.health("b"), t.idle().health("b"), t.end_round().idle().health("b")] == [7, 5, 5]
    assert [t.idle().health("b"), t.end_round().idle(2).health("b")] == [3, 3]
    assert (t.mana[0], t.tally("damage", "a"), t.s.fired[0]) == (3, 7, 1)


def test_a_card_renews_its_own_poison_and_another_card_adds_to_it():
    x = {"abilities": "on turn start: poison right round for 3 turns", "copies": 2}
    t = stage(henchmen={"x": x}, gangs={"a": "x x"})
    assert [t.idle(2).health("b"), t.end_round().idle(2).health("b")] == [10 - 2 * 1, 8 - 2 * 2]


def test_a_knock_out_by_poison_pays_the_gang_that_laid_it_and_costs_the_turn():
    t = stage(influences={"i": "on turn start: poison right 4 for 2 turns"}, gangs={"a": "i"}, mana={"b": 5},
              a="on knockout: if target is poisoned: gain 10 mana", e={"wisdom": 9})  # fmt: skip
    t.wound(b=2).idle().skipped()
    assert (t.leaders[1], t.mana[:2], t.tally("damage", "i"), t.tally("mana_brought", "i")) == (None, [15, 2], 2, 5)
    t.end_round().idle().turn(deal=["e"], exactly=False)
    assert (t.health("e"), t.s.lasting_count) == (10, 0)


def test_poison_outlives_its_card_and_the_leader_then_answers_for_it():
    x = "on joining: poison right 1 for mana for 2 turns"
    t = stage(henchmen={"x": x}, gangs={"a": "x"}, b="when hurt: hurt attacker 3").idle(2)
    assert (t.henchmen[0], t.health("a", "b"), t.mana[0]) == ([], [10, 9], 1)
    assert (t.end_round().idle(2).health("a", "b"), t.mana[0]) == ([7, 8], 2)


def test_poison_can_end_the_game():
    t = stage(players=2, a="on turn start: poison left 10 for 1 turn").idle().skipped()
    assert t.result[1:] == (0, 1)


def test_conditions_read_poison():
    t = stage(a="on joining: poison right 2 for 1 turn; if target is poisoned: chair +target's poison")
    assert t.turn(*HIT).health("b") == 5
    assert t.end_round().wound(b=10).turn(*HIT).health("b") == 7


def test_a_tag_named_poisoned_keeps_its_meaning():
    text = "if target is poisoned: chair +2"
    assert stage(a=text, b={"tags": "poisoned"}).turn(*HIT).health("b") == 5
    cards = {"a": {"copies": 4, "tags": "poisoned", "abilities": text}}
    assert sim.check("brawl", cards=write_deck(cards)).warnings == []
    ambiguous = write_deck(cards, {"x": "on hit: poison target for 2 turns"})
    assert "'is poisoned' may ask who has this name" in complaint(sim.check, "brawl", cards=ambiguous)


@pytest.mark.parametrize(
    ("text", "mana"),
    [
        ("gain 2 mana", [4, 5]),
        ("right gains 2 mana", [0, 9]),
        ("right loses 2 mana", [0, 1]),
        ("steal 3 mana from right", [5, 0]),
    ],
)
def test_mana_that_lasts(text, mana):
    t = stage(a=f"on turn start: once: {text} for 2 turns", mana={"b": 5})
    assert t.idle().mana[:2] == [0, 5]
    assert t.end_round().end_round().end_round().end_round().mana[:2] == mana


def test_healing_and_cards_that_last():
    held = {"i": {"abilities": "on claim: heal 1", "copies": 3}}
    t = stage(a="on joining: heal 2 for 2 turns, draw 1 for 2 turns", influences=held,
              deal=list("abcd"), rules={"opening_cards": 0}).wound(a=1)  # fmt: skip
    t.turn(PUNCHES, MISS, exactly=False).end_round().turn(PUNCHES, MISS, exactly=False).end_round().idle()
    assert (t.health("a"), t.hands[0]) == (5, ["i", "i"])


def test_discarding_that_lasts():
    held = {"i": {"abilities": "on claim: heal 1", "copies": 3}}
    t = stage(a="on joining: right discards 1 for 2 turns", influences=held, gangs={"b": "i i i"})
    for left in (2, 1, 1):
        assert len(t.idle().turn(PUNCHES, MISS, exactly=False).end_round().hands[1]) == left


def test_what_a_gang_bears_outlasts_its_leader():
    t = stage(a="on hit: target loses 1 mana for 2 turns", b={"prize": 0}, mana={"b": 5}).wound(b=1)
    assert t.turn(*HIT).turn().mana[1] == 4


@pytest.mark.parametrize(
    ("trigger", "taken"), [("on turn start", [5, 5, 3]), ("on attack", [5, 5, 3]), ("on hit", [3, 5, 5, 3])]
)
def test_a_bonus_counts_the_present_turn_unless_its_attack_has_landed(trigger, taken):
    t = stage(a=f"{trigger}: once: chair +2 for 2 turns")
    assert [10 - t.wound(b=10).turn(*HIT).end_round().health("b") for _ in taken] == taken


def test_a_renewed_bonus_is_not_added_twice_and_earns_its_card_the_credit():
    t = stage(henchmen={"x": "on attack: attack +1 for 3 turns, punch +5 for 3 turns"}, gangs={"a": "x"})
    assert (t.turn(*HIT).end_round().turn(*HIT).health("b"), t.tally("damage", "x")) == (2, 2)


def test_a_bonus_does_not_count_the_turn_that_brings_a_leader():
    t = stage(e={"wisdom": 2, "abilities": "on joining: chair +2 for 1 turn"}).wound(b=1)
    t.turn(*HIT).turn(deal=["e"]).end_round().idle()
    assert t.turn(*HIT).health("c") == 5


def test_a_rival_is_weakened_though_his_gang_changes():
    t = stage(a="on hit: target's chair -1 for 1 turn, target's skill +20 for 1 turn",
              influences={"i": "on turn start: heal 1"}, gangs={"b": "i"})  # fmt: skip
    assert t.turn(*HIT).turn(CHAIRS, STRONG).health("c") == 8
    assert t.end_round().idle().turn(CHAIRS, STRONG, FAILS).health("c") == 4


def test_bots_weigh_a_lasting_bonus():
    t = stage(a="on joining: punch +3 for 1 turn", bots={"a": "hit-hardest"})
    assert t.turn([2, 2, 2, 3, 3, 3], MISS).attacked == "punch d"
    assert t.end_round().turn([2, 2, 2, 3, 3, 3], MISS).attacked == "chair b"


@pytest.mark.parametrize(
    ("text", "kept", "health"), [("attacker's attack -1 for 2 turns", [], 1), ("heal 5 for 2 turns", ["i"], 0)]
)
def test_only_what_acts_at_once_escapes(text, kept, health):
    t = stage(influences={"i": f"when attacked: {text}"}, gangs={"b": "i"}, bots={"b": "hit-hardest"}).wound(b=3)
    t.turn(*HIT, exactly=False)
    assert (t.hands[1], t.health("b")) == (kept, health)


def test_only_so_many_effects_last_at_once():
    x = {"abilities": "on turn start: gain 1 mana for 1 turn", "copies": MAX_LASTING + 1}
    t = stage(a=f"on joining: draw {MAX_LASTING + 1}", henchmen={"x": x})
    assert t.end_round().idle().mana[0] == MAX_LASTING


def test_a_skipped_turn_has_no_dice_and_no_turn_start_but_poison_acts():
    t = stage(a="on hit: target skips a turn, poison target 1 for 1 turn", b="on turn start: gain 1 mana")
    assert (t.turn(*HIT).skipped().mana[1], t.health("b"), t.s.feel[WASTED_TURNS]) == (0, 6, 1)
    assert t.end_round().idle(2).mana[1] == 1


def test_skips_do_not_add_up():
    t = stage(a="on hit: target skips 2 turns, target skips a turn; on round end: if right is skipping: gain 10 mana")
    assert t.turn(*HIT).skipped().end_round().idle().skipped().end_round().idle(2).mana[0] == 13


def test_ones_own_skip_is_of_the_next_turn():
    assert stage(a="on attack: attack +2, skip a turn").turn(*HIT).end_round().skipped().health("b") == 5


def test_the_turn_that_brings_a_leader_is_the_skipped_one():
    t = stage(a="on hit: target skips a turn", e={"wisdom": 2}).wound(b=1).turn(*HIT).turn(deal=["e"])
    assert t.end_round().idle(2).leaders[1] == "e"


def test_a_claim_holds_through_a_skipped_turn():
    t = stage(a="on claim: skip a turn", mana={"a": 20}).turn(*HIT).end_round().skipped().end_round()
    assert t.result == ("claim", 0, 2)


def test_mana_that_lasts_comes_in_time_for_a_claim():
    assert stage(a="on joining: gain 1 mana for 1 turn", mana={"a": 19}).turn(*HIT).s.claim[0] == 1
