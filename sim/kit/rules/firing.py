"""Setting a card's text off. What reads it is compiled apart, so an effect can play a card, whose text does so too."""

from typing import Any

import numpy as np

from sim.compile.bits import call_back
from sim.compile.jit import compiled_as, rule
from sim.compile.layout import Lasts, Seen, array, fields, number
from sim.frontend.declarations.base_fields import MAX_CARDS, NOBODY, KitState
from sim.frontend.declarations.zones import MAX_NUMBERED, PLAYED
from sim.frontend.words import number_of
from sim.kit.cards.counting import observe
from sim.kit.cards.finding import index_of
from sim.kit.cards.moving import put
from sim.kit.rules.saying import tell

MAX_ABILITIES = 8192
MAX_EFFECTS = 16384
MAX_GIVEN = 4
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

    _may_be_spent = number()
    _spent = array(np.int32, MAX_NUMBERED, lasts=Lasts.GAME, seen=Seen.BY_NOBODY, used="_may_be_spent")
    _fired = array(np.int64, MAX_ABILITIES, lasts=Lasts.TALLY, seen=Seen.BY_NOBODY)
    _firing = number(Lasts.TURN, Seen.BY_NOBODY)
    _nesting = number(Lasts.TURN, Seen.BY_NOBODY)
    _chain = number(Lasts.TURN, Seen.BY_NOBODY)  # Abilities that this turn has carried out.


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
def _lay_down(s: KitState, p: int, card: int, zone: int) -> None:
    if p < 0 or p >= s.players:
        raise ValueError("Hint: only a player can play a card, counted from 0.")
    observe(s, PLAYED, p, index_of(s, card))
    if zone != NOBODY:
        put(s, card, zone)


@rule
def _play(s: KitState, p: int, card: int, zone: int = NOBODY) -> None:
    _lay_down(s, p, card, zone)
    fire(s, p, card, PLAYING)


@compiled_as(_play)
def play(s: KitState, p: int, card: int, zone: int = NOBODY) -> None:
    """Player `p` plays a card. It goes to `zone`, if that is given, and its text that has no trigger is carried out."""
    if np.ndim(zone):
        raise TypeError("Hint: each player has a zone of this name. Say whose, as in s.hand[p].")
    _lay_down(s, p, card, zone)
    tell(f"player {p + 1} plays {card}", seers_of(s, card), f"player {p + 1} plays a card face down")
    fire(s, p, card, PLAYING)


def seers_of(s: Any, card: int) -> int:
    """Everyone knows a printed card."""
    return int(s._everyone & (s._seen[i] if (i := index_of(s, card)) < s._card_total else -1))
