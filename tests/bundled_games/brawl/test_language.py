"""Mistakes in abilities and strategies, and the arithmetic of both."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.base.errors import Mistake
from sim.bundled_games.brawl.abilities import read_ability
from sim.bundled_games.brawl.vocabulary import Labels
from tests.bundled_games.brawl.stage import stage
from tests.helpers import complaint, write_deck, write_strategy

LABELS = Labels(["goblin-spy", "evil", "007", "not-me"], ["dodge"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pnuch +2", "'pnuch' is not understood. Did you mean 'punch'?"),
        ("on tunr start: heal 1", "Did you mean 'on turn start'?"),
        ("on hit heal 1", "Did you mean 'on hit: heal'?"),
        ("on hit: hurt atacker 1", "Did you mean 'attacker'?"),
        ("if with goblin-spi: force +3", "no card has the tag or id 'goblin-spi'. Did you mean 'goblin-spy'?"),
        ("if target is champoin: force +3", "Did you mean 'champion'?"),
        ("if helth < 3: force +3", "Did you mean 'health'?"),
        ("if mana-beer > 3: force +3", "Did you mean 'mana - beer'?"),
        ("if target: force +3", "'target' needs more"),
        ("punch +", "it stops too soon"),
        ("punch 2", "Next could come"),
        ("punch +1.5", "1.5 is not possible"),
        ("punch = 1/3", "as '1 to 3'"),
        ("on hit: hurt target 1-3", "Write one whole number"),
        ("on attack: if roll = 19 or 20: attack +5", "tests nothing"),
        ("punch +1 / 0", "divides by 0"),
        ("on hit: heal self -1", "-1 is not possible"),
        ("on hit: on 3 in 2: heal 1", "is no chance"),
        ("heal 1", "with no trigger an ability can only change attacks"),
        ("on 1 in 2: punch +1", "needs a trigger"),
        ("on hit: on beer: heal 1", "more than one trigger"),
        ("on hit: attack +1", "only before it lands"),
        ("on chair: punch +1", "Make them agree"),
        ("on hit: cancel", "only an influence can be cancelled"),
        ("on hit: desert", "only henchmen desert"),
        ("on beer: hurt attacker 1", "'attacker' means nothing here"),
        ("if lethal: punch +1", "'lethal' means nothing here"),
        ("on attack: if mean_value > 1: punch +1", "It needs a strategy's"),
        ("on hit: steal 1 mana from self", "takes another gang"),
        ("on hit: henchmen gain 1 mana", "belong to a gang"),
        ("on hit: henchmen skip a turn", "belong to a gang"),
        ("on hit: gain 1 rage counter", "Counters have no names"),
        ("on hit: spend 3 counters", "lose 3 counters"),
        ("on hit: poison target 2", "must say how long"),
        ("on hit: hurt target 1 for three turns", "'three' is not understood. An effect that lasts ends in"),
        ("on hit: hurt target 1 for counters turns", "a plain number of turns"),
        ("on hit: for 3 turns: hurt target 1", "follows its effect"),
        ("on hit: hurt target 1 for 0 turns", "from 1 to 999"),
        ("on hit: hurt target 1 for 1.5 turns", "from 1 to 999"),
        ("on hit: hurt target 1 for 2 turns for 3 turns", "twice"),
        ("on hit: heal 1 for mana", "only damage"),
        ("on attack: unblockable for 2 turns", "cannot last"),
        ("on hit: gain 1 counter for 2 turns", "cannot last"),
        ("on hit: target skips a turn for 2 turns", "'target skips 2 turns'"),
        ("attack +1 for 2 turns", "when it begins"),
        ("when attacked: attack -1 for 2 turns", "Say whose"),
        ("when attacked: attacker's attack -1", "must say how long"),
        ("on hit: target gets -1 attack for 2 turns", "target's attack -1 for 2 turns"),
        ("on hit: stun target", "'target skips a turn'"),
        ("on hit: hurt any rival 2", "'hurt chosen rival 2'"),
        ("on hit: hurt chosen 2", "After 'chosen' comes rival"),
        ("on hit: if chosen rival's health > 2: heal 1", "only effects can name him"),
        ("on hit: hurt chosen rival 1, heal chosen ally 1", "one chosen target"),
        ("on hit: steal 1 mana from chosen ally", "takes another gang"),
        ("on hit: chosen rival deserts", "only henchmen desert"),
    ],
)
def test_a_mistake_in_an_ability_says_what_to_write(text, message):
    with pytest.raises(Mistake) as caught:
        read_ability(text, "adventurer", LABELS)
    assert message in str(caught.value)


def test_an_influence_needs_a_trigger():
    with pytest.raises(Mistake, match="must say when it is played"):
        read_ability("punch +2", "influence", LABELS)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("On Hit:  If Beer ≥ 1: Hurt Target’s Henchmen 1.", "on hit: if beer >= 1: hurt target's henchmen 1"),
        ("on hit if beer>1:heal 1", "on hit: if beer > 1: heal 1"),
        ("punch −1", "punch - 1"),
        ("punch+2", "punch +2"),
        ("on hit: draw 1 card, left discards 2 cards", "on hit: draw 1, left discards 2"),
        ("on hit: put a counter on target, add 2 counters", "on hit: target gains 1 counter, gain 2 counters"),
        ("on hit: remove all counters from target", "on hit: target loses 999 counters"),
        ("on hit: poison target for the next 3 rounds", "on hit: hurt target 1 for 3 turns"),
        ("on hit: hurt target 1 each turn for 2 turns for mana", "on hit: hurt target 1 for mana for 2 turns"),
        ("on hit: target loses his next turn, miss a turn", "on hit: target skips 1 turn, self skips 1 turn"),
        ("on hit: hurt an opponent of your choice 2", "on hit: hurt chosen rival 2"),
    ],
)
def test_spelling_that_makes_no_difference(typed, plain):
    assert vars(read_ability(typed, "henchman", LABELS)) | {"text": plain} == vars(
        read_ability(plain, "henchman", LABELS)
    )


def test_an_id_may_look_like_a_number_or_begin_with_a_keyword():
    condition = read_ability("if with 007 and target is not-me: punch +1", "henchman", LABELS).condition
    assert [step.arg for step in condition.reads] == [2, 3]


@pytest.mark.parametrize(
    "name", ["a", "all", "chosen", "counter", "counters", "poison", "poisoned", "skipping", "turn"]
)
def test_a_tag_may_be_a_word_of_card_text(name):
    text = f"if with {name} and target is {name} and count {name} > 1: punch +1"
    assert [step.label for step in read_ability(text, "henchman", Labels([name])).condition.reads] == [name] * 3


WORDS = re.findall(
    r"\S+",
    "on when after if once turn start attack hit beer : : , punch +2 - = to 1 in 3 ( ) not and or min hurt heal target "
    "'s henchmen is evil with mana steal from left champion sole card holding 0 / 1.5 99999999 ² é \0 ' block "
    "poison for turns a chosen rival counters skips gain",
)


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join) | st.text(max_size=20))
def test_any_text_is_an_ability_or_a_mistake(text):
    try:
        assert read_ability(text, "henchman", LABELS).deeds
    except Mistake as mistake:
        assert str(mistake).endswith((".", "?"))


def _joined(parts):
    (ours, python), sign, (other, other_python) = parts
    if sign in ("and", "or"):
        return f"({ours} + luck {sign} {other} + luck)", f"bool({python} {sign} {other_python})"
    if sign in ("min", "max"):
        return f"{sign}({ours}, {other})", f"{sign}({python}, {other_python})"
    return f"({ours} {sign} {other})", f"({python} {sign} {other_python})"


_SIGNS = st.sampled_from(["+", "-", "*", "<", "<=", ">", ">=", "==", "!=", "and", "or", "min", "max"])
_EXPRESSIONS = st.recursive(
    st.sampled_from([("0", "0"), ("2", "2"), ("beer", "2"), ("luck", "0"), ("round", "1"), ("wounded", "0")]),
    lambda inner: (
        st.tuples(inner, _SIGNS, inner).map(_joined)
        | st.tuples(st.sampled_from(["not ", "-"]), inner).map(lambda p: tuple(f"({p[0]}{side})" for side in p[1]))
    ),
    max_leaves=7,
)


@settings(max_examples=40)
@given(st.lists(_EXPRESSIONS, min_size=8, max_size=8))
def test_the_kernel_works_out_expressions_as_python_does(pairs):
    cards = {
        key: f"on any turn start: gain 500 * round + {ours} mana"
        for key, (ours, _) in zip("abcdefgh", pairs, strict=True)
    }
    assert stage(players=8, **cards).bank(beer=2).idle().mana == [500 + eval(python) for _, python in pairs]


def test_all_the_mistakes_of_a_strategy_come_with_their_lines():
    text = 'turn = [\n  "luck",\n  "drnk all",\n  "play",\n]\natack = []\nattack = ["escapes"]\npayer = 3\n'
    assert complaint(sim.check, "brawl", players=[write_strategy(text)] * 2).splitlines() == [
        "bot.toml, line 3, turn: in 'drnk all', 'drnk' is not understood. Did you mean 'drink'?",
        "bot.toml, line 4, turn: in 'play', 'play' does not belong in this list. "
        "Choose from: luck, drink, attack, anything.",
        "bot.toml, line 6, atack: a strategy has no part 'atack'. Did you mean 'attack'?",
        "bot.toml, line 7, attack: in 'escapes', 'escapes' means nothing here. It needs a strategy's influences "
        "list, or its chosen list.",
        'bot.toml, line 8, payer: must be a list of quoted lines, as in payer = ["...", "..."].',
    ]


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("holding spy", "no influence has the tag or id 'spy'"),
        ("card is evil", "no influence has the tag or id 'evil'"),
        ("card is not a", "no influence has the tag or id 'a'"),
        ("with dodge", "only influences have the tag or id 'dodge'"),
        ("count dodge > 0", "only influences have the tag or id 'dodge'"),
        ("left is dodge", "only influences have the tag or id 'dodge'"),
        ("left is with dodge", "only influences have the tag or id 'dodge'"),
    ],
)
def test_a_name_of_the_wrong_kind_of_card_is_refused(condition, message):
    deck = write_deck({"a": {"copies": 4}}, {"spy": {"tags": "evil"}}, {"dodge": "when attacked: block"})
    bot = write_strategy(f'influences = ["if {condition}: play"]')
    assert message in complaint(sim.check, "brawl", cards=deck, players=[bot] * 2)
    if "only" in message:
        assert message in complaint(sim.check, "brawl", cards=deck, set={"spy.abilities": f"if {condition}: punch +1"})


def test_a_tag_may_be_the_id_of_an_influence_too():
    deck = write_deck({"a": {"copies": 4, "tags": "dodge"}}, {}, {"dodge": "when attacked: if with dodge: block"})
    bot = write_strategy('influences = ["if holding dodge and left is dodge: play"]')
    assert sim.check("brawl", cards=deck, players=[bot] * 2).warnings == []
