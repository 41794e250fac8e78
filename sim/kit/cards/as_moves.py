"""Cards as moves. Copies in a hand are one move, and a bot may answer with an id."""

from typing import Any

from sim.compile.jit import routine, rule
from sim.frontend.declarations.base_fields import NOBODY, KitState
from sim.frontend.declarations.zones import MAX_NUMBERED, OFFERED, CardState
from sim.frontend.words import COPY_BITS, id_of, is_card, is_compound
from sim.kit.cards.compound import length, part_at, same_move
from sim.kit.cards.counting import observe

NO_MOVE = -(2**63)
_UNSEEN = (
    "Hint: a card is offered to a player who has not seen it. Show it to him first, with `peek` or `reveal`. "
    "For a blind pick, `shuffle` the zone and `draw` from it."
)


@rule
def _are_like_cards(s: Any, a: int, b: int) -> bool:
    """On the open table, where a card lies may matter."""
    i = a & (MAX_NUMBERED - 1)
    j = b & (MAX_NUMBERED - 1)
    if a >> COPY_BITS != b >> COPY_BITS or max(i, j) >= s._card_total:
        return False
    alike = s._zone[i] == s._zone[j] and s._viewers[s._zone[i]] != s._everyone
    alike &= s._altered[i] == s._altered[j] if s._may_be_altered else not s._copies_differ
    if alike:
        for k in range(s._on_card_count):
            alike &= s._on_cards[i, k] == s._on_cards[j, k]
    return alike


@routine
def _are_like_compounds(s: KitState, a: int, b: int) -> bool:
    """A move that names one copy twice is not like one that names two."""
    if not (is_compound(a) and length(s, a) == length(s, b)):
        return False
    for place in range(length(s, a)):
        first = part_at(s, a, place)
        second = part_at(s, b, place)
        if not (first == second or (is_card(first) and _are_like_cards(s, first, second))):
            return False
        for earlier in range(place):
            if (part_at(s, a, earlier) == first) != (part_at(s, b, earlier) == second):
                return False
    return True


@rule
def _are_alike(s: Any, a: int, b: int) -> bool:
    if s._has_compounds and is_compound(b):
        return _are_like_compounds(s, a, b)
    return is_card(b) and _are_like_cards(s, a, b)


@routine
def _compound_as_listed(s: KitState, answer: int) -> int:
    """A part of the answer may be an id."""
    meant = NO_MOVE
    for n in range(s._move_count):
        if s._moves[n] == answer:
            meant = answer
    for n in range(s._move_count):
        if same_move(s, s._moves[n], answer) if meant == NO_MOVE else _are_alike(s, s._moves[n], answer):
            return s._moves[n]
    return NO_MOVE


@rule
def as_listed(s: Any, answer: int) -> int:
    """Return the first of the legal moves that the answer stands for, or NO_MOVE."""
    if s._has_compounds and is_compound(answer):
        return _compound_as_listed(s, answer)
    if is_card(answer):
        for n in range(s._move_count):
            move = s._moves[n]
            if move >> COPY_BITS == answer >> COPY_BITS and (move == answer or _are_like_cards(s, move, answer)):
                return move
        return NO_MOVE
    meant = NO_MOVE
    for n in range(s._move_count - 1, -1, -1):
        move = s._moves[n]
        if move == answer:
            return move
        meant = move if id_of(move) == answer else meant
    return meant


@routine
def merge_copies(s: KitState) -> None:
    """The list stays as long as it was, with the first of each kind at its front. `_move_count` is of those."""
    kept = 0
    for n in range(s._move_count):
        move = s._moves[n]
        is_new = True
        if is_card(move) or is_compound(move):
            for earlier in range(kept):
                is_new &= not _are_alike(s, s._moves[earlier], move)
        if is_new:
            s._moves[n] = s._moves[kept]
            s._moves[kept] = move
            kept += 1
    s._move_count = kept


@rule
def _is_denied_part(s: Any, p: int, move: int) -> bool:
    if not is_card(move) or move & (MAX_NUMBERED - 1) >= s._card_total:
        return (id_of(move) if is_card(move) else move) == s._denied[p]
    owner = s._owner[s._zone[move & (MAX_NUMBERED - 1)]]
    return id_of(move) == s._denied[p] and (owner == NOBODY or (owner == p and s._denied_own != 0))


@rule
def _is_denied(s: Any, p: int, move: int) -> bool:
    is_denied = _is_denied_part(s, p, move)
    for place in range(length(s, move) if s._has_compounds else 0):
        is_denied |= _is_denied_part(s, p, part_at(s, move, place))
    return is_denied


@routine
def drop_denied(s: KitState, p: int) -> None:
    """As `merge_copies` drops them, unless that would leave no move."""
    kept = 0
    for n in range(s._move_count):
        if not _is_denied(s, p, s._moves[n]):
            s._moves[n], s._moves[kept] = s._moves[kept], s._moves[n]
            kept += 1
    s._move_count = kept if kept else s._move_count


@rule
def _note_card(s: CardState, p: int, move: int) -> None:
    if is_card(move):
        i = move & (MAX_NUMBERED - 1)
        if not (s._seen[i] >> p) & 1 and i < s._card_total:
            raise ValueError(_UNSEEN)
        observe(s, OFFERED, p, i)


@rule
def note_offer(s: Any, p: int, move: int) -> None:
    _note_card(s, p, move)
    for place in range(length(s, move) if s._has_compounds else 0):
        _note_card(s, p, part_at(s, move, place))
