"""Each trigger, condition and effect of the ability language, through the real kernel."""

import pytest

from sim.loading.prepare import prepare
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
from tests.helpers import CASES

BEERS, LUCKS, ONE_CHAIR = [1, 1, 1, 5, 5, 5], [6, 6, 6, 5, 5, 5], [2, 5, 5, 5, 5, 5]
# What happens on a's turn, with x serving b.
TURNS = {
    "miss b": [*CHAIRS, MISS],
    "hit b": [*CHAIRS, WEAK, FAILS],
    "b's force defence": [*CHAIRS, WEAK, FORCE_DEFENCE],
    "b's luck defence": [*CHAIRS, WEAK, LUCK_DEFENCE],
    "knock x out": [*ONE_CHAIR, WEAK, FAILS],
    "x's defence": [*ONE_CHAIR, WEAK, LUCK_DEFENCE],
    "punch d": [*PUNCHES, WEAK],
    "beer": [*BEERS, *FORCES],
    "luck": [*LUCKS, *FORCES],
}
AT_B = {"miss b", "hit b", "b's force defence", "b's luck defence"}
AT_X = {"knock x out", "x's defence"}
ATTACKS = AT_B | AT_X | {"punch d"}


@pytest.mark.parametrize(
    ("owner", "trigger", "turns"),
    [
        ("a", "on turn start", set(TURNS)),
        ("b", "on turn start", set()),
        ("b", "on rival turn start", set(TURNS)),
        ("a", "on attack", ATTACKS),
        ("a", "on punch", {"punch d"}),
        ("a", "after chair", AT_B | AT_X),
        ("a", "on rival attack", set()),
        ("c", "on rival chair", AT_B | AT_X),
        ("c", "after any attack", ATTACKS),
        ("a", "on hit", {"hit b", "knock x out", "punch d"}),
        ("a", "on knock-out", {"knock x out"}),
        ("c", "on rival knockout", {"knock x out"}),
        ("b", "when attacked", AT_B),
        ("x", "when attacked", AT_X),
        ("x", "when leader attacked", AT_B),
        ("b", "when henchman attacked", AT_X),
        ("b", "when gang attacked", AT_B | AT_X),
        ("b", "when hit", {"hit b"}),
        ("b", "when hurt", {"hit b"}),
        ("x", "when hit", set()),
        ("x", "when knocked out", {"knock x out"}),
        ("b", "when henchman knocked out", {"knock x out"}),
        ("b", "on defence", {"b's force defence", "b's luck defence"}),
        ("b", "on force defense", {"b's force defence"}),
        ("b", "on luck defence", {"b's luck defence"}),
        ("x", "on luck defence", {"x's defence"}),
        ("x", "on leader force defence", {"b's force defence"}),
        ("a", "on beer", {"beer"}),
        ("a", "on luck", {"luck"}),
        ("x", "on any beer", {"beer"}),
        ("x", "on luck", set()),
    ],
)
def test_a_trigger_fires_on_these_turns_and_no_others(owner, trigger, turns):
    cards = {"x": ""} | {owner: f"{trigger}: heal everyone 0"}
    t = stage(henchmen={"x": cards.pop("x")}, gangs={"b": "x"}, **cards)
    fired = set()
    for name, rolls in TURNS.items():
        if t.rewound().turn(rolls).s.fired[0]:
            fired.add(name)
    assert fired == turns


def test_joining():
    t = stage(
        a="when henchman joins: gain 1 mana", henchmen={"x": "on joining: gain 4 mana", "y": {}}, gangs={"a": "x"}
    )
    assert t.mana[0] == 5
    assert t.turn(LUCKS, *FORCES, deal=["y"]).mana[0] == 6


def test_when_leader_joins_answers_only_a_new_one():
    t = stage(henchmen={"x": "when leader joins: gain 4 mana"}, gangs={"b": "x"}, e={})
    assert t.wound(b=1).turn(CHAIRS, WEAK, FAILS).mana[1] == 0
    assert t.turn(deal=["e"]).mana[1] == 4


def test_round_end_comes_before_a_claim_falls_due():
    t = stage(mana={"a": 20}, c="on round end: if round = 2 and champion is claiming: hurt champion 10")
    assert t.turn(PUNCHES, WEAK).end_round().end_round().result is None


def test_claims():
    t = stage(mana={"a": 20}, a="on claim: heal 2", c="on rival claim: hurt rival 3").wound(a=5)
    assert t.turn(PUNCHES, WEAK).health("a") == 4


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("health", 7), ("vigor", 10), ("wounds", 3), ("wisdom", 1), ("prize", 3), ("mana", 6), ("lead + 5", 2),
        ("hand", 1), ("henchmen", 2), ("beer", 1), ("luck", 2), ("round", 1), ("standing", 4), ("mana_to_win", 20),
        ("target's health", 4), ("target mana", 9), ("left's wisdom", 4), ("right's wisdom", 2), ("rival's wisdom", 2),
        ("weakest's wisdom", 2), ("champion's mana", 9), ("attacker's wisdom", 1), ("leader's health", 7),
        ("dice", 3), ("roll", 15), ("damage", 4), ("count beast", 2), ("with x", 1), ("with b", 0), ("with a", 0),
        ("target is evil", 1), ("target is not evil", 0), ("target is b", 1), ("self is evil", 0),
        ("target is leader", 1), ("target is henchman", 0), ("target is friend", 1), ("left is friend", 0),
        ("target is rival", 1), ("self is rival", 0), ("target is wounded", 1), ("left is wounded", 0), ("wounded", 1),
        ("champion", 0), ("target is champion", 1), ("target is sole champion", 1), ("sole champion", 0),
        ("attacker is with beast", 1), ("claiming", 0), ("can_claim", 0), ("chair", 1), ("punch", 0), ("miss", 0),
        ("strong", 1), ("weak", 0), ("lethal", 1), ("dangerous", 1), ("unblockable", 0), ("blocked", 0),
        ("health / 2", 3), ("1 + 2 * luck", 5), ("(1 + 2) * luck", 6), ("max(beer, luck)", 2), ("9 + mana / 0.5", 21),
        ("3 * (beer and luck)", 3), ("(not beer or luck > 1)", 1), ("5 + beer / (luck - 2)", 5), ("mana * 1000", 999),
    ],
)  # fmt: skip
def test_values(value, expected):
    t = stage(
        a={"abilities": f"on attack: left gains ({value}) mana", "friends": "b"},
        b={"tags": "evil"},
        mana={"a": 6, "b": 9},
        henchmen={"x": {"tags": "beast"}, "y": {"tags": "beast"}},
        influences={"i": "on beer: heal 1"},
        gangs={"a": "x y i"},
    )
    assert t.wound(a=7, b=4).bank(beer=1, luck=2).turn([2, 2, 2], STRONG, FORCE_DEFENCE).mana[3] == expected


def test_damage_after_the_blow_is_the_health_taken_and_mugs_the_beer_drunk():
    t = stage(a="on hit: left gains damage mana").wound(b=2).turn(CHAIRS, STRONG, FAILS)
    assert t.mana[3] == 2
    assert stage(a="on beer: left gains mugs mana").turn(BEERS, *PUNCHES, MISS).mana[3] == 3


@pytest.mark.parametrize(("face", "mana"), [(2, 1), (3, 0)])
def test_chance(face, mana):
    assert stage(a="on turn start: on 2 in 6: gain 1 mana").turn(PUNCHES, MISS, chance=[face]).mana[0] == mana


def test_once():
    assert stage(a="on turn start: once: gain 1 mana").end_round().end_round().mana[0] == 1


@pytest.mark.parametrize(
    ("abilities", "d20", "damage"),
    [
        ("punch = 0 to 2", WEAK, 0),
        ("punch = 2", WEAK, 2),
        ("punch +1; punch = 0 to 1", STRONG, 2),
        ("attack +1", WEAK, 2),
        ("chair +1", WEAK, 1),
        ("punch -1 + beer + 2", WEAK, 2),
        ("skill -2", WEAK, 2),
        ("skill +20", STRONG, 1),
        ("if round = 1: skill -2", WEAK, 2),
        ("if target's wisdom = 4: punch +1", WEAK, 2),
        ("if target's wisdom = 2: punch +1", WEAK, 1),
        ("punch +5, punch unblockable", STRONG, 7),
        ("on attack: if weak: attack +6, unblockable", WEAK, 7),
    ],
)
def test_changing_an_attack(abilities, d20, damage):
    assert stage(a=abilities).turn(PUNCHES, d20).health("d") == 10 - damage


def test_a_henchmans_values_replace_his_leaders_even_a_new_leaders():
    t = stage(henchmen={"x": "punch = 2"}, gangs={"b": "x"}, e={"abilities": "punch = 0", "wisdom": 0})
    t.wound(b=1).turn(CHAIRS, WEAK, FAILS).turn(deal=["e"]).end_round().turn(PUNCHES, WEAK)
    assert t.health("a") == 8


def test_a_bonus_leaves_with_its_henchman():
    t = stage(henchmen={"x": "punch +1; skill -9", "y": "if round: punch +4"}, gangs={"b": "x y"})
    t.wound(x=1, y=1).turn([2, 5, 5, 5, 5, 5], WEAK, FAILS, coin=[2])
    assert t.turn(PUNCHES, WEAK, FAILS).health("a") == 10 - 3
    assert t.turn([3, 1, 1, 6, 6, 2], WEAK, FAILS).henchmen[1] == []
    assert t.end_round().idle().turn([3, 3], WEAK).health("a") == 10 - 3 - 1


def test_weakening_an_attack_of_one_kind():
    t = stage(b="when attacked: chair -2", d="when attacked: chair -2")
    assert t.rewound().turn(CHAIRS, STRONG).health("b") == 8
    assert t.rewound().turn(PUNCHES, STRONG).health("d") == 8


def test_reroll():
    assert stage(a="on attack: if miss: reroll").turn(PUNCHES, MISS, chance=[STRONG]).health("d") == 8


@pytest.mark.parametrize(
    ("block", "bot", "mana"),
    [("block", "hit-hardest", 1), ("block", 'defence = ["luck"]', 2), ("block with luck defence", "random", 2)],
)
def test_block_stops_even_a_natural_20_with_the_chosen_defence(block, bot, mana):
    card = f"when attacked: {block}; on force defence: gain 1 mana; on luck defence: gain 2 mana"
    t = stage(b=card, bots={"b": bot}).turn(CHAIRS, NATURAL_20)
    assert (t.health("b"), t.mana[1]) == (10, mana)


def test_an_attacker_who_falls_first_does_not_strike():
    t = stage(b="when attacked: hurt attacker 10").turn(CHAIRS, STRONG)
    assert (t.leaders[0], t.health("b")) == (None, 10)


@pytest.mark.parametrize(
    ("whom", "hurt"),
    [
        ("self", "w"), ("leader", "a"), ("left", "d"), ("right", "b"), ("champion", "c"), ("weakest", "b"),
        ("rivals", "bcd"), ("neighbours", "bd"), ("everyone", "abcd"), ("henchmen", "w"), ("right's henchmen", "x"),
        ("rivals' henchmen", "xy"),
    ],
)  # fmt: skip
def test_whom_an_effect_reaches(whom, hurt):
    executor = {"w": f"on turn start: hurt {whom} 1", "x": {}, "y": {}}
    t = stage(henchmen=executor, gangs={"a": "w", "b": "x", "c": "y"}, mana={"c": 1, "a": 1}).idle()
    assert "".join(card for card in "abcdwxy" if t.health(card) in (9, 2)) == hurt


def test_knocking_out_ones_own_earns_nothing():
    t = stage(a="on turn start: hurt henchmen 3 for mana", henchmen={"x": {}}, gangs={"a": "x"}).idle()
    assert (t.discards, t.mana[0]) == (["x"], 0)


def test_healing_stops_at_vigor_and_does_not_raise_the_fallen():
    assert stage(a="on turn start: heal 5").wound(a=7).idle().health("a") == 10
    assert stage(b="when knocked out: heal 5").wound(b=1).turn(CHAIRS, WEAK, FAILS).health("b") == 0


@pytest.mark.parametrize(
    ("effect", "mana"),
    [
        ("gain 2 mana", [5, 4, 0, 0]),
        ("lose 9 mana", [0, 4, 0, 0]),
        ("right loses 1 mana", [3, 3, 0, 0]),
        ("steal 9 mana from right", [7, 0, 0, 0]),
        ("rivals gain 1 mana", [3, 5, 1, 1]),
        ("gain 1 - mana mana", [3, 4, 0, 0]),
    ],
)
def test_mana_effects(effect, mana):
    assert stage(a=f"on turn start: {effect}", mana={"a": 3, "b": 4}).idle().mana == mana


def test_draw_discard_and_steal_influence():
    cards = dict.fromkeys("ijk", "on beer: heal 1")
    t = stage(
        a="on turn start: draw 3", b="on turn start: left discards 1, steal influence from left", influences=cards
    )
    assert t.turn(PUNCHES, MISS, deal=["i", "j", "k"]).hands[0] == ["i", "j", "k"]
    t.turn(PUNCHES, MISS, chance=[2, 2])
    assert (t.hands[:2], t.discards) == ([["i"], ["k"]], ["j"])


def test_desert_goes_to_another_gang_that_will_have_him():
    bruiser = {"abilities": "chair +2; after chair: on 1 in 3: desert", "refuses": "b"}
    t = stage(henchmen={"x": bruiser}, gangs={"a": "x"}).turn(CHAIRS, WEAK, FAILS, chance=[1, 2])
    assert (t.health("b"), t.henchmen) == (5, [[], [], [], ["x"]])
    assert stage(players=2, henchmen={"x": bruiser}, gangs={"a": "x"}).turn(CHAIRS, MISS, chance=[1]).henchmen[0] == [
        "x"
    ]


def test_steal_henchman_takes_only_one_who_will_serve():
    t = stage(
        a="on turn start: steal henchman from right", henchmen={"x": {"refuses": "a"}, "y": {}}, gangs={"b": "x y"}
    )
    assert t.idle().henchmen[:2] == [["y"], ["x"]]


def test_swap_seats_changes_whom_he_reaches():
    t = stage(a="on turn start: swap seats with right").turn([2, 2, 2, 3, 3, 3], MISS)
    assert (t.ring, t.options) == ([1, 0, 2, 3], {"punch b", "chair c"})


def test_spill_the_bank():
    assert stage(a="on turn start: spill the bank").bank(2, 2).turn(PUNCHES, MISS).banked == (0, 0)


@pytest.mark.parametrize(("gangs", "mana"), [({"b": "no"}, 0), ({"b": "no", "c": "nay"}, 5)])
def test_cancel_and_cancelling_a_cancel(gangs, mana):
    cards = {"gift": "on turn start: gain 5 mana"} | dict.fromkeys(("no", "nay"), "on rival influence: cancel")
    t = stage(influences=cards, gangs={"a": "gift", **gangs}).idle()
    assert (t.mana[0], t.hands, len(t.discards)) == (mana, [[], [], [], []], 1 + len(gangs))


def test_an_influence_has_one_use_among_its_abilities():
    t = stage(
        influences={"i": "on beer: gain 1 mana; on attack: gain 2 mana; on attack: gain 4 mana"}, gangs={"a": "i"}
    )
    assert t.idle().mana[0] == 2


def test_a_card_does_not_answer_what_happened_before_it_came():
    t = stage(a="on turn start: draw 1", influences={"i": "on turn start: gain 5 mana"}).turn(PUNCHES, MISS, deal=["i"])
    assert (t.hands[0], t.mana[0]) == (["i"], 0)


def test_damage_and_mana_are_credited_to_the_cards_that_brought_them():
    cards = {"henchmen": {"x": "chair +2"}, "influences": {"i": "on attack: attack +3"}}
    t = stage(**cards, gangs={"a": "x i"}, mana={"b": 9}).wound(b=7).turn(CHAIRS, STRONG, FAILS)
    assert [t.tally("damage", card) for card in "axi"] == [4, 2, 1]
    assert [t.tally("mana_brought", card) for card in "axi"] == [4 + 3, 2, 1]
    assert (t.tally("knocked_out", "b"), t.tally("played", "i")) == (1, 1)


@pytest.mark.parametrize("refuses", ["", "a c d"])
def test_a_henchman_is_not_drawn_again_while_his_fall_is_being_answered(refuses):
    t = stage(a="on attack: hurt target 9, draw 1", henchmen={"x": {"refuses": refuses}}, gangs={"b": "x"})
    t.turn(ONE_CHAIR, WEAK)
    assert (t.mana[0], t.deck, t.discards, t.tally("knocked_out", "x")) == (3 + 2, [], ["x"], 1)


@pytest.mark.parametrize("trigger", ["when leader hit", "when gang hurt"])
def test_a_blow_that_knocks_out_is_no_hit_for_his_gang_to_answer(trigger):
    t = stage(henchmen={"x": f"{trigger}: gain 5 mana"}, gangs={"b": "x"}).rewound()
    assert [t.rewound().wound(b=health).turn(CHAIRS, WEAK, FAILS).mana[1] for health in (4, 3)] == [5, 0]


def test_a_fallen_leader_has_no_values_of_his_own():
    henchman = "on rival turn start: if leader is b or leader's wounds > 0: gain 7 mana"
    cards = {
        "i": "on rival turn start: if wounds >= 3: heal 5",
        "j": "on rival turn start: if standing = 3: gain 1 mana",
    }
    t = stage(a="on joining: hurt right 99", henchmen={"x": henchman}, influences=cards, gangs={"b": "x i j"}).idle()
    assert (t.mana[1], t.hands[1]) == (1, ["i"])


@pytest.mark.parametrize(("ask_again", "left"), [(False, 0), (True, 4)])
@pytest.mark.parametrize("bonus", ["an ability", "an influence"])
def test_if_lethal_is_asked_again_when_a_later_bonus_makes_the_blow_lethal(bonus, ask_again, left):
    raised = "on attack: attack +1"
    cards = {"a": raised} if bonus == "an ability" else {"influences": {"i": raised}, "gangs": {"a": "i"}}
    t = stage(b="when attacked: if lethal: block", rules={"ask_again": ask_again}, **cards).wound(b=4)
    t._step([*CHAIRS, WEAK, *[FAILS] * (not ask_again)], exactly=False)  # A weak chair is 3.
    assert t.health("b") == left


def test_a_deck_that_lacks_the_switch_asks_again_as_the_bundled_rules_do():
    assert prepare("brawl").settings()["ask_again"] is True
    assert prepare("brawl", CASES / "clones").settings()["ask_again"] is True


def test_a_card_that_is_asked_again_answers_only_once():
    b, raised = "when attacked: if damage >= 4: gain 1 mana", "on attack: attack +1"
    t = stage(a=raised, b=b, influences={"i": raised}, gangs={"a": "i"}, rules={"ask_again": True})
    assert t.turn(CHAIRS, WEAK, LUCK_DEFENCE).mana[1] == 1
