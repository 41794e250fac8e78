"""Setting a card's text off. What reads it is compiled apart, so an effect can play a card, whose text does so too."""

import ast
from collections.abc import Sequence
from typing import Any

import numpy as np

from sim.compile.bits import bit, call_back, rarely
from sim.compile.jit import compiled_as, routine, rule
from sim.compile.layout import Lasts, Seen, array, fields, number
from sim.compile.meaning import syntax_of
from sim.compile.unrolling import each, unrolled
from sim.frontend.declarations.base_fields import MAX_CARDS, NOBODY, KitState
from sim.frontend.declarations.basics import arguments_of
from sim.frontend.declarations.zones import MAX_NUMBERED, MAX_ZONES, PLAYED, SET_BITS
from sim.frontend.python.syntax import called_name, rule_nodes
from sim.frontend.words import name_of, number_of
from sim.kit.cards.counting import observe
from sim.kit.cards.finding import copy_index, index_of, room_for_list, zone_index
from sim.kit.cards.moving import put_index
from sim.kit.cards.piles import settle
from sim.kit.rules.saying import story, tell

MAX_ABILITIES = 8192
MAX_EFFECTS = 16384
MAX_GIVEN = 4
MAX_NESTING = 30
MAX_CHAIN = 10_000
PLAYING = number_of("when it is played")  # The trigger of text that has none.
IN_PLAY = number_of("while in play")  # That of an aura.
ANSWERING = number_of("when anything happens to another card")  # Stands for all such triggers, in `_listens`.
# How long the changes that an effect makes will last, unless they are for good. The last is for player 0.
AURA, THIS_TURN, UNTIL_NEXT_TURN = range(1, 4)
AMOUNT, OWN_CARD, OTHER_CARD = range(3)  # What an effect's parameter is given.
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
    _lasts = array(np.int8, MAX_EFFECTS)
    _play_zone_count = number()
    _play_zones = array(np.int64, MAX_ZONES)

    # By card, if all that `play` sets off is one effect with plain numbers and no clause: that effect's number from 1,
    # its ability, and its amounts.
    _only_effect = array(np.int32, MAX_NUMBERED, 2 + MAX_GIVEN)

    _may_be_spent = number()
    _spent = array(np.int32, MAX_NUMBERED, lasts=Lasts.GAME, seen=Seen.BY_NOBODY, used="_may_be_spent")
    _fired = array(np.int64, MAX_ABILITIES, lasts=Lasts.TALLY, seen=Seen.BY_NOBODY)
    _lasting = number(Lasts.TURN, Seen.BY_NOBODY)  # Of the effect that is being carried out.
    _other = number(Lasts.TURN, Seen.BY_NOBODY)  # The card whose event is being answered.
    _firing = number(Lasts.TURN, Seen.BY_NOBODY)
    _nesting = number(Lasts.TURN, Seen.BY_NOBODY)
    _chain = number(Lasts.TURN, Seen.BY_NOBODY)  # Abilities that this turn has carried out.
    # By nesting, for bots that decide within an effect: the card's index, the effect's name, and its amounts.
    _acting = array(np.int64, MAX_NESTING + 2, lasts=Lasts.TURN, seen=Seen.BY_NOBODY)
    _doing = array(np.int64, MAX_NESTING + 2, lasts=Lasts.TURN, seen=Seen.BY_NOBODY)
    _amounts = array(np.int64, MAX_NESTING + 2, MAX_GIVEN, lasts=Lasts.TURN, seen=Seen.BY_NOBODY)


@rule
def sees_the_text(s: Any, p: int) -> bool:
    """Whether an effect is being carried out, of a card that this player knows."""
    i = s._acting[s._nesting]
    return s._nesting > 0 and (i >= s._card_total or (s._seen[i] >> p) & 1 != 0)


@rule
def trigger_bit(trigger: int) -> int:
    return 1 << (32 if trigger == ANSWERING else 33 if trigger == IN_PLAY else trigger & 31)


@rule
def fire(s: Any, p: int, card: int, trigger: int) -> None:
    if p < 0 or p >= s.players:
        raise ValueError("Hint: a card's text is carried out for a player, counted from 0.")
    i = index_of(s, card)
    if s._listens[i] & trigger_bit(trigger):
        s._firing = trigger
        call_back(s, s._callback_address[READER], i << 8 | p)


@routine
def list_in_play(s: Any, first: int, trigger: int) -> int:
    """Put on the stack of lists the indexes of the cards in play that may have this trigger. Returns where they end.

    They go round the table from player `first`, and then come the shared zones. Each zone's are from the bottom up.
    """
    end = s._lists_length
    for n in range(s.players + 1):
        owner = NOBODY if n == s.players else first + n - (s.players if first + n >= s.players else 0)
        for k in range(s._play_zone_count):
            z = s._play_zones[k]
            if s._owner[z] == owner:
                s._lists_length = end
                room_for_list(s, z)
                base = settle(s, z, s._size[z])
                for at in range(base, base + s._size[z]):
                    s._lists[end] = s._pile[at]
                    end += s._listens[s._pile[at]] & trigger_bit(trigger) != 0
    s._lists_length = end
    return end


@routine
def answer(s: Any, p: int, card: int, others: int, yours: int, rivals: int) -> None:
    """Carry out the text with which the other cards in play answer what has happened to this card of player `p`."""
    start = s._lists_length
    other = s._other
    end = list_in_play(s, s.seat, ANSWERING)
    for at in range(start, end):
        i = s._lists[at]
        z = s._zone[i]
        owner = p if s._owner[z] == NOBODY else s._owner[z]
        is_rival = s._owner[z] != NOBODY and not (s._team[owner] >> p) & 1
        for trigger in (others, rivals if is_rival else yours if owner == p else 0):
            if trigger and s._card_at[i] != card and s._in_play[i >> SET_BITS] & bit(i):
                s._other = card
                fire(s, owner, s._card_at[i], trigger)
    s._other = other
    s._lists_length = start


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
    return rarely(s._nesting >= MAX_NESTING or s._chain >= MAX_CHAIN) != 0


def play(s: KitState, p: int, card: int, zone: int = NOBODY) -> None:
    """Player `p` plays a card. It goes to `zone`, if that is given, and its text that has no trigger is carried out."""
    raise NameError("Hint: import it by its name, as in: from sim.kit import play.")  # Each game is given its own.


@compiled_as(rule(lambda s, p, card: None))
def _tell_playing(s: Any, p: int, card: int) -> None:
    tell(f"player {p + 1} plays {name_of(card)}", seers_of(s, card), f"player {p + 1} plays a card face down")


@compiled_as(rule(lambda s, i, ability: None))
def announce(s: Any, i: int, ability: int) -> None:
    if told := story.get():
        owner = s._owner[s._zone[i]] if i < s._card_total else NOBODY
        whose = "" if owner in (NOBODY, s.seat) else f"player {owner + 1}'s "
        tell(f"  {whose}{name_of(s._card_at[i])}: “{told.names.abilities[ability]}”", seers_of(s, s._card_at[i]))


def places_of(effect: Any) -> list[tuple[int, int]]:
    """For each argument of an effect after `s` and `p`: what it is given, and which amount that is, if it is one."""
    amounts = list(effect.given)
    cards = {"card": OWN_CARD, "other": OTHER_CARD}
    return [(AMOUNT, amounts.index(name)) if name in amounts else (cards[name], 0) for name in arguments_of(effect)]


@rule
def argument_for(s: Any, source: int, card: int, amount: int) -> int:
    return amount if source == AMOUNT else card if source == OWN_CARD else s._other


def playing(effects: Sequence[Any], moved: Any, has_play: bool) -> Any:
    """Return a game's own `play`. `moved` is what it calls after cards have moved, if anything.

    Compiled, it carries out the simplest text by itself, which saves a call of the reader.
    """
    has_text = bool(effects)
    watches_moves = bool(moved)
    after_moves = [moved] if moved else []

    def built(simple: list[Any]) -> Any:
        @rule
        def play(s: Any, p: int, card: int, zone: int = NOBODY) -> None:
            if watches_moves:  # noqa: SIM102
                if zone != NOBODY and s._zone[copy_index(s, card)] == s._spare:  # It is a token that has vanished.
                    return
            i = _lay_down(s, p, card, zone)
            _tell_playing(s, p, card)
            for after_move in each(after_moves):
                after_move(s)
            for which, effect, places in each(simple):
                if s._only_effect[i, 0] == which and not (s.over or is_too_deep(s)):
                    s._fired[s._only_effect[i, 1]] += 1
                    s._chain += 1
                    effect(
                        s, p, *[argument_for(s, source, card, s._only_effect[i, 2 + k]) for source, k in each(places)]
                    )
                    return
            if has_text:
                fire(s, p, card, PLAYING)

        return unrolled(play)

    # Within a lasting effect, only the reader knows that this card's changes are for good.
    simple = [(which, one, places_of(one)) for which, one in enumerate(effects, 1) if _calls_nothing(one)]
    return compiled_as(built([] if has_play else simple))(built([]))


def _calls_nothing(effect: Any) -> bool:
    lines: Any = syntax_of(effect).body  # type: ignore[union-attr]
    calls = (node for line in lines for node in rule_nodes(line) if isinstance(node, ast.Call))
    return all(called_name(call) in ("min", "max", "abs") for call in calls)


def seers_of(s: Any, card: int) -> int:
    """Everyone knows a printed card."""
    return int(s._everyone & (s._seen[i] if (i := index_of(s, card)) < s._card_total else -1))
