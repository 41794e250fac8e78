"""What follows when cards enter and leave play: tokens vanish, numbers are renewed, and auras begin and end.

Only a game with tokens or with cards in play is given these functions in place of the usual ones.
"""

from functools import cache
from typing import Any

import numpy as np

from sim.compile.bits import bit, lowest_bit, rarely, without_lowest_bit
from sim.compile.jit import compiled_as, python_rule, routine, rule
from sim.compile.layout import Lasts, Seen, array, fields, number
from sim.compile.unrolling import each, unrolled
from sim.frontend.declarations.base_fields import MAX_CARDS, NOBODY, KitState
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.zones import MAX_NUMBERED, SET_BITS, SET_SIZE
from sim.frontend.inference.changes import MOVED
from sim.frontend.words import as_numbers, name_of
from sim.kit.cards.finding import copy_index, index_of, zone_index
from sim.kit.cards.moving import put_index
from sim.kit.cards.piles import bottom_of
from sim.kit.rules import zone_actions
from sim.kit.rules.actions import give_up
from sim.kit.rules.firing import IN_PLAY, announce, seers_of
from sim.kit.rules.lasting import CARD, FIELD, KIND, strike_out
from sim.kit.rules.saying import tell

_NO_TOKENS = "Hint: this card cannot be made. Give `make` an id in quotes, a card, or a blank such as {kind:word}."


@fields(Lasts.MATCH, Seen.BY_NOBODY)
class TokenState:
    _spare = number()  # The zone of the tokens that are not in the game now.
    _tokens = array(np.int64, SET_SIZE)
    _in_play = array(np.int64, SET_SIZE, lasts=Lasts.GAME, used="_set_size")
    _aura_heeds = array(np.int64, MAX_NUMBERED)  # By card, as a set.
    _tokens_lacking = array(np.int64, MAX_CARDS, lasts=Lasts.TALLY)  # By row: the games that had too few.


@rule
def now_in_play(s: Any, w: int) -> int:
    """Return one word of the set of the cards in play."""
    found = 0
    for k in range(s._play_zone_count):
        found |= s._members[s._play_zones[k], w]
    return found


@rule
def clear_play(s: Any) -> None:
    """The last game may have left its cards in play, and their changes in the journal."""
    s._stale = s._heeded = 0
    for w in range(s._set_size):
        s._in_play[w] = 0
    while s._change_count:
        strike_out(s, 0)


@compiled_as(rule(lambda s, i: None))
def _tell_vanishing(s: Any, i: int) -> None:
    tell(f"{name_of(s._card_at[i])} vanishes", seers_of(s, s._card_at[i]), "a token vanishes")


@routine
def _vanish(s: Any, i: int) -> None:
    _tell_vanishing(s, i)
    put_index(s, i, s._spare)


@rule
def _enter(s: Any, i: int) -> None:
    if s._aura_heeds[i]:
        s._heeded |= bit(MOVED)
        for ability in range(s._abilities_from[s._row[i]], s._abilities_from[s._row[i] + 1]):
            if s._trigger[ability] == IN_PLAY:
                s._fired[ability] += 1
                announce(s, i, ability)


@cache
def _renewing(game: Declared) -> Any:
    """Return `renew(s, i)`, which makes a card as it was printed."""
    changed = sorted(game.changed & game.columns.keys())
    columns = [(name, f"printed_{name}", game.columns[name].width or 1) for name in changed]
    has_play = game.has_play

    @routine
    def renew(s: Any, i: int) -> None:
        for name, printed, width in each(columns):
            for place in range(i * width, (i + 1) * width):
                s[name].flat[place] = s[printed].flat[place]
        for k in range(s._on_card_count):
            s._on_cards[i, k] = 0
        if has_play:
            s._altered[i] = 0
            s._stale = -1
            for entry in range(s._change_count - 1, -1, -1):
                if s._changes[entry, CARD] == i:
                    strike_out(s, entry)

    return unrolled(renew)


@cache
def after_moves(game: Declared) -> Any:
    """Return `moved(s)`, to be called whenever cards may have moved."""
    renew = _renewing(game)
    has_play = game.has_play
    has_tokens = game.has_tokens

    @routine
    def moved(s: Any) -> None:
        for w in range(s._set_size):
            now = now_in_play(s, w)
            entered = now & ~s._in_play[w]
            left = s._in_play[w] & ~now
            s._in_play[w] = now
            if has_tokens:
                left |= s._members[s._zone_total - 1, w] & s._tokens[w]
            while left:
                i = w << SET_BITS | lowest_bit(left)
                renew(s, i)
                if s._tokens[w] & bit(i):
                    _vanish(s, i)
                left = without_lowest_bit(left)
            if has_play:
                while entered:
                    _enter(s, w << SET_BITS | lowest_bit(entered))
                    entered = without_lowest_bit(entered)
        if has_play:
            s._stale |= bit(MOVED)
            # A card that has gone to a zone of another name has lost the numbers on it.
            for entry in range(s._change_count - 1, -1, -1):
                is_on_a_card = s._changes[entry, FIELD] >= s._first_on_cards and s._changes[entry, KIND] != NOBODY
                if rarely(is_on_a_card) and s._changes[entry, KIND] != s._kind[s._zone[s._changes[entry, CARD]]]:
                    strike_out(s, entry)

    return unrolled(moved)


@routine
def _spare_token(s: Any, what: int) -> int:
    """Return the index of a token to make. With none left the game is given up, and gets one that is in use."""
    row = s._row[index_of(s, what)]
    base = bottom_of(s, s._spare)
    for at in range(base, base + s._size[s._spare]):  # The rules are least likely to remember the lowest.
        if s._row[s._pile[at]] == row:
            return s._pile[at]
    in_use = NOBODY
    for i in range(s._card_total):
        in_use = i if s._row[i] == row and s._first_zone[i] == s._spare else in_use
    if in_use == NOBODY:
        raise ValueError(_NO_TOKENS)
    s._tokens_lacking[s._row[in_use]] += not s.over
    give_up(s)
    return in_use


@rule
def _make(s: Any, what: int, zone: int) -> int:
    i = _spare_token(s, what)
    put_index(s, i, zone_index(s, zone))
    return s._card_at[i]


@compiled_as(_make)
def make(s: KitState, what: Any, zone: int) -> int:
    """Make a token in a zone, and return it. It is a new copy, as printed, of this card or of the card with this id.

    It vanishes when it leaves play, or is put in the box.
    """
    card = int(_make(s, as_numbers(what), zone))
    tell(f"{name_of(card)} is made in {name_of(zone)}")
    return card


@rule
def has_vanished(s: Any, card: int) -> bool:
    return s._zone[copy_index(s, card)] == s._spare


def movers_for(game: Declared) -> dict[Any, Any]:
    """Return what stands for each of the kit's functions that move cards."""
    moved = after_moves(game)
    renew = _renewing(game)
    usual_make = make

    @rule
    def put(s: Any, card: int, zone: int, bottom: bool = False) -> None:
        if not has_vanished(s, card):
            zone_actions.put(s, card, zone, bottom)
            moved(s)

    @rule
    def put_all(s: Any, source: int, zone: int) -> None:
        zone_actions.put_all(s, source, zone)
        moved(s)

    @rule
    def draw(s: Any, source: int, zone: int, count: int = 1) -> int:
        card = zone_actions.draw(s, source, zone, count)
        moved(s)
        return card

    @rule
    def shuffle(s: Any, zone: int) -> None:
        zone_actions.shuffle(s, zone)
        moved(s)

    @python_rule
    def pass_on(s: Any, zones: Any, by: int = 1) -> None:
        zone_actions.pass_on(s, zones, by)
        moved(s)

    @rule
    def made(s: Any, what: int, zone: int) -> int:
        card = usual_make(s, what, zone)
        renew(s, index_of(s, card))
        moved(s)
        return card

    made.__name__ = make.__name__
    return {getattr(zone_actions, one.__name__): one for one in (put, put_all, draw, shuffle, pass_on)} | {make: made}
