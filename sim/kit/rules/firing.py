"""Setting a card's text off. What reads it is compiled apart, so an effect can play a card, whose text does so too."""

import ast
from collections.abc import Sequence
from functools import wraps
from typing import Any

import numpy as np

from sim.compile.bits import call_back, rarely
from sim.compile.jit import compiled_as, rule
from sim.compile.layout import Lasts, Seen, array, fields, number
from sim.compile.meaning import syntax_of
from sim.compile.unrolling import each, unrolled
from sim.frontend.declarations.base_fields import MAX_CARDS, NOBODY, KitState
from sim.frontend.declarations.basics import arguments_of
from sim.frontend.declarations.zones import MAX_NUMBERED, PLAYED
from sim.frontend.python.syntax import called_name, rule_nodes
from sim.frontend.words import name_of, number_of
from sim.kit.cards.counting import observe
from sim.kit.cards.finding import copy_index, index_of, zone_index
from sim.kit.cards.moving import put_index
from sim.kit.rules.saying import tell

MAX_ABILITIES = 8192
MAX_EFFECTS = 16384
MAX_GIVEN = 4
MAX_NESTING = 30
MAX_CHAIN = 10_000
PLAYING = number_of("when it is played")  # The trigger of text that has none.
READER = 0  # Its place among the callbacks.


@fields(Lasts.MATCH, Seen.BY_ALL)
class TextState:
    _listens = array(np.int64, MAX_NUMBERED)  # A bit for each trigger that a card has. Triggers may share one.
    _abilities_from = array(np.int16, MAX_CARDS + 1)  # By row.
    _trigger = array(np.int64, MAX_ABILITIES)
    _condition = array(np.int32, MAX_ABILITIES)
    _chance = array(np.int16, MAX_ABILITIES, 2)
    _once = array(np.int32, MAX_ABILITIES)  # Its bit in `_spent`, or 0.
    _effects_from = array(np.int16, MAX_ABILITIES + 1)
    _effect = array(np.int16, MAX_EFFECTS)
    _given = array(np.int32, MAX_EFFECTS, MAX_GIVEN)

    # By card, if all that `play` sets off is one effect with plain numbers and no clause: that effect's number from 1,
    # its ability, and its amounts.
    _only_effect = array(np.int32, MAX_NUMBERED, 2 + MAX_GIVEN)

    _may_be_spent = number()
    _spent = array(np.int32, MAX_NUMBERED, lasts=Lasts.GAME, seen=Seen.BY_NOBODY, used="_may_be_spent")
    _fired = array(np.int64, MAX_ABILITIES, lasts=Lasts.TALLY, seen=Seen.BY_NOBODY)
    _firing = number(Lasts.TURN, Seen.BY_NOBODY)
    _nesting = number(Lasts.TURN, Seen.BY_NOBODY)
    _chain = number(Lasts.TURN, Seen.BY_NOBODY)  # Abilities that this turn has carried out.
    # By nesting, for bots that decide within an effect: the card's index, the effect's name, and its amounts.
    _acting = array(np.int64, MAX_NESTING + 1, lasts=Lasts.TURN, seen=Seen.BY_NOBODY)
    _doing = array(np.int64, MAX_NESTING + 1, lasts=Lasts.TURN, seen=Seen.BY_NOBODY)
    _amounts = array(np.int64, MAX_NESTING + 1, MAX_GIVEN, lasts=Lasts.TURN, seen=Seen.BY_NOBODY)


@rule
def sees_the_text(s: Any, p: int) -> bool:
    """Whether an effect is being carried out, of a card that this player knows."""
    i = s._acting[s._nesting]
    return s._nesting > 0 and (i >= s._card_total or (s._seen[i] >> p) & 1 != 0)


@rule
def trigger_bit(trigger: int) -> int:
    return 1 << (trigger & 31)


@rule
def fire(s: Any, p: int, card: int, trigger: int) -> None:
    if p < 0 or p >= s.players:
        raise ValueError("Hint: a card's text is carried out for a player, counted from 0.")
    i = index_of(s, card)
    if s._listens[i] & trigger_bit(trigger):
        s._firing = trigger
        call_back(s, s._callback_address[READER], i << 8 | p)


@rule
def _lay_down(s: Any, p: int, card: int, zone: int) -> int:
    """Returns the card's index."""
    if p < 0 or p >= s.players:
        raise ValueError("Hint: only a player can play a card, counted from 0.")
    i = index_of(s, card) if zone == NOBODY else copy_index(s, card)
    observe(s, PLAYED, p, i)
    if zone != NOBODY:
        put_index(s, i, zone_index(s, zone))
    return i


@rule
def is_too_deep(s: Any) -> bool:
    return rarely(s._nesting == MAX_NESTING or s._chain >= MAX_CHAIN) != 0


def play(s: KitState, p: int, card: int, zone: int = NOBODY) -> None:
    """Player `p` plays a card. It goes to `zone`, if that is given, and its text that has no trigger is carried out."""
    _lay_down(s, p, card, zone)
    tell(f"player {p + 1} plays {name_of(card)}", seers_of(s, card), f"player {p + 1} plays a card face down")
    fire(s, p, card, PLAYING)


def places_of(effect: Any) -> list[tuple[bool, int]]:
    """For each argument of an effect after `s` and `p`: whether it is the card, or else which amount it is."""
    return [(name == "card", [*effect.given, name].index(name) % MAX_GIVEN) for name in arguments_of(effect)]


def playing(effects: Sequence[Any]) -> Any:
    """Return a game's own `play`. It carries out the simplest text by itself, which saves a call of the reader."""
    simple = [(which, one, places_of(one)) for which, one in enumerate(effects, 1) if _calls_nothing(one)]
    has_text = bool(effects)

    @rule
    def played(s: Any, p: int, card: int, zone: int = NOBODY) -> None:
        i = _lay_down(s, p, card, zone)
        for which, effect, places in each(simple):
            if s._only_effect[i, 0] == which and not (s.over or is_too_deep(s)):
                s._fired[s._only_effect[i, 1]] += 1
                s._chain += 1
                effect(s, p, *[card if is_card else s._only_effect[i, 2 + place] for is_card, place in each(places)])
                return
        if has_text:
            fire(s, p, card, PLAYING)

    return compiled_as(unrolled(played))(wraps(play)(lambda *given, **named: play(*given, **named)))


def _calls_nothing(effect: Any) -> bool:
    lines: Any = syntax_of(effect).body  # type: ignore[union-attr]
    calls = (node for line in lines for node in rule_nodes(line) if isinstance(node, ast.Call))
    return all(called_name(call) in ("min", "max", "abs") for call in calls)


def seers_of(s: Any, card: int) -> int:
    """Everyone knows a printed card."""
    return int(s._everyone & (s._seen[i] if (i := index_of(s, card)) < s._card_total else -1))
