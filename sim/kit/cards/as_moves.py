"""Cards as moves. Copies in a hand are one move, and a bot may answer with an id."""

from typing import Any

from sim.compile.jit import routine, rule
from sim.frontend.declarations.base_fields import NOBODY, KitState
from sim.frontend.declarations.zones import MAX_NUMBERED, OFFERED, CardState
from sim.frontend.words import COPY_BITS, id_of, is_card
from sim.kit.cards.counting import observe

NO_MOVE = -(2**63)
_UNSEEN = (
    "Hint: a card is offered to a player who has not seen it. Show it to him first, with `peek` or `reveal`. "
    "For a blind pick, `shuffle` the zone and `draw` from it."
)


@rule
def _are_alike(s: Any, a: int, b: int) -> bool:
    """On the open table, where a card lies may matter."""
    i = a & (MAX_NUMBERED - 1)
    j = b & (MAX_NUMBERED - 1)
    if a >> COPY_BITS != b >> COPY_BITS or max(i, j) >= s._card_total:
        return False
    alike = s._zone[i] == s._zone[j] and s._viewers[s._zone[i]] != s._everyone and not s._copies_differ
    if alike:
        for k in range(s._on_card_count):
            alike &= s._on_cards[i, k] == s._on_cards[j, k]
    return alike


@rule
def as_listed(s: KitState, answer: int) -> int:
    """Return the first of the legal moves that the answer stands for, or NO_MOVE."""
    if is_card(answer):
        for n in range(s._move_count):
            move = s._moves[n]
            if move >> COPY_BITS == answer >> COPY_BITS and (move == answer or _are_alike(s, move, answer)):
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
        if is_card(move):
            for earlier in range(kept):
                is_new &= not _are_alike(s, s._moves[earlier], move)
        s._moves[n], s._moves[kept] = s._moves[kept] if is_new else move, move if is_new else s._moves[kept]
        kept += is_new
    s._move_count = kept


@rule
def _is_denied(s: Any, p: int, move: int) -> bool:
    if not is_card(move) or move & (MAX_NUMBERED - 1) >= s._card_total:
        return (id_of(move) if is_card(move) else move) == s._denied[p]
    owner = s._owner[s._zone[move & (MAX_NUMBERED - 1)]]
    return id_of(move) == s._denied[p] and (owner == NOBODY or (owner == p and s._denied_own != 0))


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
def note_offer(s: CardState, p: int, move: int) -> None:
    if is_card(move):
        i = move & (MAX_NUMBERED - 1)
        if not (s._seen[i] >> p) & 1 and i < s._card_total:
            raise ValueError(_UNSEEN)
        observe(s, OFFERED, p, i)
