"""The part of a designer's game in `search`: the cards that a player sees, and dealing the others again."""

from collections.abc import Callable
from functools import cache
from typing import Any

from sim.bots.search.bot import Determiniser
from sim.bots.search.workspace import (
    IS_EXCHANGEABLE,
    TRANSLATE,
    Search,
    determinisation_callback,
    hashed,
    nothing,
    shuffle,
)
from sim.compile.bits import lowest_bit, wrapping_add
from sim.compile.jit import python_rule, routine, rule
from sim.compile.layout import Seen
from sim.compile.unrolling import each, unrolled
from sim.frontend.checking.typed_game import declared_in, typed
from sim.frontend.declarations.base_fields import COIN, NOBODY
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.zones import MAX_NUMBERED, PLACE, CardState
from sim.frontend.python.source import Source
from sim.frontend.words import is_card
from sim.kit.cards.as_moves import as_listed
from sim.kit.cards.compound import length, part_at, with_part
from sim.kit.cards.piles import bottom_of, flip_member
from sim.kit.kernel.callbacks import OwnCallback
from sim.kit.kernel.machine import machine_of
from sim.kit.rules.firing import MAX_GIVEN, sees_the_text
from sim.kit.rules.in_play import now_in_play
from sim.kit.rules.lasting import CARD


@rule
def _face(s: CardState, i: int) -> int:
    face = s._row[i] + 1
    for k in range(s._on_card_count):
        face = hashed(face, s._on_cards[i, k])
    return face


@rule
def _look_at_zones(s: Any, p: int) -> int:
    """Hash what a player sees of the zones, and of the text that is being carried out.

    In a zone that he cannot see, the cards that he knows of have no order, unless he knows their places.
    """
    total = 0
    if sees_the_text(s, p):
        total = hashed(s._row[s._acting[s._nesting]], s._doing[s._nesting])
        for k in range(MAX_GIVEN):
            total = hashed(total, s._amounts[s._nesting, k])
    for z in range(s._zone_total):
        total = wrapping_add(total, hashed(z, s._size[z]))
        base = bottom_of(s, z)
        is_open = (s._viewers[z] >> p) & 1
        if is_open or (s._watchers[z] >> p) & 1:
            for place in range(s._size[z]):
                i = s._pile[base + place]
                is_placed = is_open | ((s._seen[i] >> (PLACE + p)) & 1)
                if (s._seen[i] >> p) & 1:
                    total = wrapping_add(total, hashed(z << 16 | ((place + 1) * is_placed), _face(s, i)))
    return total


@rule
def _mixed_with(real: CardState, owners: int) -> int:
    """Return these owners, and all among whose zones their cards may have gone unseen.

    The shared zones count as owner 0.
    """
    for _ in range(real.players):
        for owner in range(real.players + 1):
            linked = real._passed_unseen[owner] | 1 << owner
            if owners & linked:
                owners |= linked
    return owners


@rule
def _mix_unknown(s: CardState, real: CardState, w: Search, owners: int) -> None:
    """The cards in these owners' zones of which the searcher does not know the zone."""
    places = cards = 0
    for z in range(s._zone_total):
        is_theirs = (owners >> (s._owner[z] + 1)) & 1
        is_open = (s._viewers[z] >> w.player) & 1
        if is_theirs and not is_open:
            base = bottom_of(real, z)
            for at in range(base, base + real._size[z]):
                s._places[places] = real._pile[at]
                places += (~real._seen[real._pile[at]] >> w.player) & 1
    if places:
        for i in range(s._card_total):
            s._pool[cards] = i
            is_unknown = (~real._seen[i] >> w.player) & 1
            is_theirs = (owners >> (s._owner[real._zone[i]] + 1)) & 1
            cards += is_unknown & is_theirs
    shuffle(w, s._pool, 0, places, places)
    for k in range(places):
        s._becomes[s._places[k]] = s._pool[k]


@rule
def _mix_pile(s: CardState, real: CardState, w: Search, z: int) -> None:
    """The cards of a face-down pile that have lain there all this turn, at places that he does not know."""
    count = 0
    base = bottom_of(real, z)
    for at in range(base, base + real._size[z]):
        i = real._pile[at]
        if s._zone[i] == z and not (real._seen[i] >> (PLACE + w.player)) & 1:
            s._places[count] = i
            place = count
            while place > 0 and s._pool[place - 1] > s._becomes[i]:
                s._pool[place] = s._pool[place - 1]
                place = place - 1
            s._pool[place] = s._becomes[i]
            count = count + 1
    shuffle(w, s._pool, 0, count, count)
    for k in range(count):
        s._becomes[s._places[k]] = s._pool[k]


@rule
def _carry_over(s: CardState, field: Any) -> None:
    for i in range(s._card_total):
        s._pool[s._becomes[i]] = field[i]
    for i in range(s._card_total):
        field[i] = s._pool[i]


@routine
def _change_round(s: CardState, real: CardState, w: Search, left: int) -> None:
    """Say in `_becomes` which card is to stand for each unknown one in the zones of this set of owners."""
    for i in range(s._card_total):
        s._becomes[i] = i
    while left:
        owners = _mixed_with(real, 1 << lowest_bit(left))
        _mix_unknown(s, real, w, owners)
        left &= ~owners


@routine
def _deal_zones(s: Any, real: Any, w: Search) -> None:
    """The deck's dice stay as they were, so the cards that this turn has shown him come up again."""
    _change_round(s, real, w, (2 << s.players) - 1)
    for z in range(s._zone_total):
        if s._viewers[z] == 0:
            _mix_pile(s, real, w, z)
    _lay_out_anew(s)


@routine
def _lay_out_anew(s: Any) -> None:
    _carry_over(s, s._seen)
    if s._may_be_spent:
        _carry_over(s, s._spent)
    for k in range(s._on_card_count):
        for i in range(s._card_total):
            s._pool[s._becomes[i]] = s._on_cards[i, k]
        for i in range(s._card_total):
            s._on_cards[i, k] = s._pool[i]
    for z in range(s._zone_total):
        for word in range(s._set_size):
            s._members[z, word] = 0
        base = bottom_of(s, z)
        for at in range(base, base + s._size[z]):
            i = s._becomes[s._pile[at]]
            s._pile[at] = i
            s._zone[i] = z
            flip_member(s, z, i)


@rule
def _are_exchangeable(s: CardState, real: CardState, p: int) -> bool:
    """Whether he has no sight here of any card that he cannot place now, and those that may mix began together."""
    for owner in range(s.players + 1):
        s._pool[owner] = NOBODY
    for i in range(s._card_total):
        if not (real._seen[i] >> p) & 1:
            z = s._zone[i]
            is_placed = (s._viewers[z] | s._seen[i] >> PLACE) >> p & 1
            group = lowest_bit(_mixed_with(real, 1 << (s._owner[real._zone[i]] + 1)))
            has_company = s._pool[group] == NOBODY or s._pool[group] == s._first_zone[i]
            if is_placed or ((s._seen[i] >> p) & 1 and z != s._first_zone[i]) or not has_company:
                return False
            s._pool[group] = s._first_zone[i]
    return True


@rule
def _relabelled(s: CardState, part: int) -> int:
    i = part & (MAX_NUMBERED - 1)
    return s._card_at[s._becomes[i]] if is_card(part) and i < s._card_total else part


@rule
def _translated(s: Any, move: int) -> int:
    """Return the legal move that stands for a real one. If that is by a like copy, the two copies trade labels."""
    meant = _relabelled(s, move)
    for place in range(length(s, move) if s._has_compounds else 0):
        meant = with_part(s, meant, place, _relabelled(s, part_at(s, move, place)))
    listed = as_listed(s, meant)
    if is_card(listed) and listed != meant:
        for i in range(s._card_total):
            if s._card_at[s._becomes[i]] == listed:
                s._becomes[i] = meant & (MAX_NUMBERED - 1)
        s._becomes[move & (MAX_NUMBERED - 1)] = listed & (MAX_NUMBERED - 1)
    return listed


@routine
def _recall(s: Any, real: Any, w: Search) -> int:
    """Do a task of `search/histories.py`."""
    if w.task == TRANSLATE:
        return _translated(s, w.subject)
    if w.task == IS_EXCHANGEABLE:
        return int(_are_exchangeable(s, real, w.subject))
    _change_round(s, real, w, ((2 << s.players) - 1) * w.subject)
    _lay_out_anew(s)
    return 0


@routine
def _carry_play(s: Any) -> None:
    """The journal's entries go with the changes that they are about."""
    for word in range(s._set_size):
        s._in_play[word] = now_in_play(s, word)
    if s._may_be_altered:
        _carry_over(s, s._altered)
    for entry in range(s._change_count):
        if 0 <= s._changes[entry, CARD] < s._card_total:
            s._changes[entry, CARD] = s._becomes[s._changes[entry, CARD]]
    s._stale = s._heeded = -1


def _with_columns(game: Declared) -> tuple[Any, Any]:
    """Return `look` and `deal` for a game with cards. What the rules have done to a hidden card goes with its place."""
    changed = [(name, game.columns[name]) for name in sorted(game.changed & game.columns.keys())]
    places = [(name, one.width or 1, one.kind in ("column", "resources") and not one.words) for name, one in changed]
    carrying = [_carry_play] if game.watches_moves else []

    @rule
    def look(s: Any, p: int) -> int:
        total = _look_at_zones(s, p)
        for name, width, _ in each(places):
            for at in range(s._numbered * width):
                i = at // width
                if i >= s._card_total or (s._seen[i] >> p) & 1:
                    whereabouts = s._zone[i] if i < s._card_total else NOBODY
                    total = wrapping_add(total, hashed(hashed(s._row[i], whereabouts), s[name].flat[at]))
            total = hashed(total, 0)
        return total

    @rule
    def deal(s: Any, real: Any, w: Search) -> bool:
        _deal_zones(s, real, w)
        for name, width, is_a_number in each(places):
            for k in range(width):
                for i in range(s._card_total):
                    own = s[name].flat[i * width + k]
                    usual = s[name].flat[s._printed[s._id_set[i]] * width + k]
                    new = s[name].flat[s._printed[s._id_set[s._becomes[i]]] * width + k]
                    s._pool[s._becomes[i]] = new + own - usual if is_a_number or own == usual else own
                for i in range(s._card_total):
                    s[name].flat[i * width + k] = s._pool[i]
        for carry in each(carrying):
            carry(s)
        return True

    return unrolled(look), unrolled(deal)


def _guessing(estimate: Any) -> Any:
    @python_rule
    def guess(s: CardState, p: int) -> float:
        return float(estimate(s, p))

    return unrolled(guess, at=estimate)


@cache
def _determinisation_callback(source: Source) -> Any:
    machine_of(source)
    game = declared_in(source)
    guess = _guessing(game.estimate) if game.estimate else nothing
    if not game.has_cards:
        return determinisation_callback(guess=guess)
    return determinisation_callback(*_with_columns(game), guess, _recall)


class _Determinisation(OwnCallback):
    part = "search"

    def function(self) -> Callable[[Any, int], float]:
        return _determinisation_callback(self.source)


def determiniser_of(source: Source, players: int) -> Determiniser:
    game = declared_in(source)
    typed(source).rolls.raise_doubts()
    return Determiniser(
        part=_Determinisation(source) if game.has_cards or game.estimate else None,
        rounds_ahead=vars(game.estimate)["rounds"] if game.estimate else 0,
        round_length=players,
        looks_at_fields=True,
        secret_fields=tuple(name for name, held in game.state.items() if held.seen is not Seen.BY_ALL),
        notes_field="_notes",
        coin_stream=COIN,
    )
