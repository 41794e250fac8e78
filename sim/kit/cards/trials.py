"""The experiments that rate cards. Each gives a player one card by lot, out of several that he might have got.

A trial is written in the per-round records, with its kind in place of the round. For each of its cards it has 1 if he
got it, less the chance that he would, in units of `WHOLE`. The kernel calls `run_trial` only while cards are rated.
"""

from typing import Any

import numpy as np

from sim.compile.bits import call_back, mix, rarely, scale
from sim.compile.jit import routine, rule
from sim.compile.layout import Lasts, Seen, array, fields, number
from sim.contract.design import BANNED, CHOSEN, DRAWN, LISTED, WHOLE
from sim.core.dice import word_at
from sim.core.log import mark
from sim.core.state import MAX_MOVES, MAX_PLAYERS, MAX_TRAIL
from sim.frontend.declarations.base_fields import MAX_CARDS, NO_INDEX, NOBODY
from sim.frontend.declarations.zones import MAX_NUMBERED, MAX_ZONES
from sim.frontend.words import id_of, is_card, is_word
from sim.kit.cards.compound import length, part_at
from sim.kit.cards.finding import set_of
from sim.kit.cards.piles import bottom_of, flip_member

AT_START, AT_DRAW, AT_CHOICE, AT_END = range(4)
# By row: the decisions that offered it, those at which the bot took it, what blind picks would take, and all its picks.
OFFERS, TAKES, BLIND, PICKS = range(4)
# A use is a question with the words of a move. Its even places are for shared cards, and its odd ones for his own.
USES = 1 << 11
# By use: its picks, those that went on to a zone of the picker's, and those that a rival had when the round was over.
USED, KEPT, GIVEN = range(3)
CERTAIN = 1 << 30
_WIDTH = 8  # The most cards in a trial.
_BANNING_SHARE = 4  # One game in so many.
_UNWANTED_SHARE = 4  # A trial is so much rarer where the bot would have taken no card.
_MOST_SWAPS = 5


@fields(Lasts.MATCH, Seen.BY_NOBODY)
class TrialState:
    _trial_slot = number()  # One more than the callback's, or 0.
    _no_card = number()  # The row that stands for taking no card, and for having none banned.
    # Chances are out of CERTAIN. A row's is that of a trial for each time it is offered, or 0 if it is not chosen.
    _offer_chance = array(np.int64, MAX_CARDS)
    _draw_chance = number()
    _draft_kinds = number()  # As a set: the players' zones from which a card is picked, and not just played.
    _is_barred = array(np.int8, USES)  # Such a pick does not gain him the card.
    _is_surveying = number()
    _ban_count = number()
    _bans = array(np.int16, 2 * MAX_CARDS)  # Printed cards, or NO_INDEX.
    # Each player's spare copies, which lie in no zone: first one of each card of his deck list, and then some others.
    _list_zone = array(np.int64, MAX_PLAYERS)
    _listed_count = array(np.int64, MAX_PLAYERS)
    _spare_count = array(np.int64, MAX_PLAYERS)
    _spare_copies = array(np.int16, MAX_PLAYERS, MAX_CARDS)

    _trial_dice = number(Lasts.TURN)
    _is_banning = number(Lasts.TURN)
    _holder = array(np.int8, MAX_CARDS, lasts=Lasts.TURN)  # Who last drew or picked each card.
    _picked = array(np.int16, MAX_CARDS, 3, lasts=Lasts.TURN)  # In this round: the use, the picker, and its zone then.
    _picked_round = number(Lasts.TURN)
    _trial_rows = array(np.int64, MAX_CARDS + 1, lasts=Lasts.TURN)
    _trial_places = array(np.int64, MAX_CARDS + 1, lasts=Lasts.TURN)
    _taken_by_move = array(np.int16, MAX_MOVES, lasts=Lasts.TURN)
    _listed_in = array(np.int64, MAX_CARDS, lasts=Lasts.TURN)
    _listings = number(Lasts.TURN)

    _offers = array(np.int64, MAX_CARDS + 1, 4, lasts=Lasts.TALLY)
    _uses = array(np.int64, USES, 3, lasts=Lasts.TALLY)
    _own_picks = array(np.int64, MAX_ZONES, 2, lasts=Lasts.TALLY)  # By kind of zone: all, and those that another held.


@rule
def is_on_trial(s: Any) -> bool:
    return rarely(s._trial_slot) != 0


@rule
def call_trial(s: Any, moment: int, subject: int) -> int:
    return int(call_back(s, s._callback_address[s._trial_slot - 1], subject << 2 | moment))


@rule
def _below(s: Any, n: int) -> int:
    s._trial_dice += 1
    return scale(word_at(mix(~s.game_key), s._trial_dice), n)


@rule
def _shuffle_first(s: Any, count: int, wanted: int) -> None:
    """Bring so many of the `_trial_places` to the front, by lot."""
    for k in range(wanted):
        other = k + _below(s, count - k)
        s._trial_places[k], s._trial_places[other] = s._trial_places[other], s._trial_places[k]


@rule
def _write(s: Any, kind: int, p: int, count: int, got: int) -> None:
    for k in range(count):
        mark(s, -kind, p, s._trial_rows[k], WHOLE * (k == got) - WHOLE // count)


@rule
def _swap_in(s: Any, p: int, spare: int, row: int) -> None:
    """Put a spare copy in the place of one of this row, in a deck that has not been touched."""
    z = s._list_zone[p]
    at = bottom_of(s, z)
    while s._row[s._pile[at]] != row:
        at += 1
    old = s._pile[at]
    s._pile[at] = spare
    s._zone[old], s._zone[spare] = s._zone[spare], s._zone[old]
    s._seen[old], s._seen[spare] = s._seen[spare], s._seen[old]
    flip_member(s, z, old)
    flip_member(s, z, spare)
    mark(s, -LISTED, p, s._row[spare], WHOLE)
    mark(s, -LISTED, p, row, -WHOLE)


@routine
def _vary_list(s: Any, p: int) -> None:
    """Some cards of his list get a copy more, and as many a copy less. One of the new copies may be of another card."""
    listed = s._listed_count[p]
    unlisted = s._spare_count[p] - listed
    swaps = min((listed + 1) // 3, _MOST_SWAPS)
    for k in range(listed):
        s._trial_places[k] = s._spare_copies[p, k]
    _shuffle_first(s, listed, 2 * swaps)
    if unlisted and _below(s, listed + swaps * unlisted) < swaps * unlisted and _below(s, 4):
        s._trial_places[0] = s._spare_copies[p, listed + _below(s, unlisted)]
    for k in range(swaps):
        _swap_in(s, p, s._trial_places[k], s._row[s._trial_places[swaps + k]])


@routine
def _begin(s: Any) -> None:
    s._trial_dice = 0
    for p in range(s.players):
        s._denied[p] = 0
        _vary_list(s, p)
    for i in range(s._card_total):
        s._holder[i] = s._owner[s._zone[i]]
        s._picked[i, 0] = NO_INDEX
    s._is_banning = s._ban_count > 0 and _below(s, _BANNING_SHARE) == 0
    if s._is_banning:
        p = _below(s, s.players)
        i = s._bans[_below(s, s._ban_count)]
        s._denied[p] = 0 if i == NO_INDEX else id_of(s._card_at[i])
        s._denied_own = s._draft_kinds != 0
        mark(s, -BANNED, p, s._no_card if i == NO_INDEX else s._row[i], WHOLE)


@routine
def _draw(s: Any, p: int, at: int, was_shuffled: int) -> None:
    """He draws the card at this place of a pile. Those that might have come are taken by lot from below it."""
    i = s._pile[at]
    s._holder[i] = p
    low = bottom_of(s, s._zone[i]) + s._low[s._zone[i]]
    if was_shuffled and _below(s, CERTAIN) < s._draw_chance:
        count = min(at - low + 1, _WIDTH)
        for k in range(at - low):
            s._trial_places[k] = low + k
        _shuffle_first(s, at - low, count - 1)
        s._trial_places[count - 1] = at
        for k in range(count):
            s._trial_rows[k] = s._row[s._pile[s._trial_places[k]]]
        _write(s, DRAWN, p, count, count - 1)


@rule
def _card_of(s: Any, part: int) -> int:
    return part & (MAX_NUMBERED - 1) if is_card(part) else s._printed[set_of(s, part)] if is_word(part) else NO_INDEX


@rule
def _part(s: Any, move: int, place: int) -> int:
    return part_at(s, move, place) if length(s, move) else move


@routine
def _verb_of(s: Any, move: int) -> int:
    """Return what tells buying a card from reserving it: the words of a move that are no card's id."""
    verb = 0
    for place in range(length(s, move)):
        part = part_at(s, move, place)
        verb ^= part if is_word(part) and _card_of(s, part) == NO_INDEX else 0
    return verb


@rule
def _use_of(s: Any, move: int, owner: int) -> int:
    return (mix(mix(s._question) ^ _verb_of(s, move)) & (USES - 2)) + (owner != NOBODY)


@routine
def _taken_by(s: Any, p: int, move: int) -> int:
    """Return the row of the card that a move takes, or NO_INDEX."""
    for place in range(max(length(s, move), 1)):
        i = _card_of(s, _part(s, move, place))
        if i != NO_INDEX and s._offer_chance[s._row[i]]:
            owner = s._owner[s._zone[i]] if i < s._card_total else NOBODY
            is_on_offer = owner == NOBODY or (owner == p and (s._draft_kinds >> s._kind[s._zone[i]]) & 1 != 0)
            if is_on_offer and not s._is_barred[_use_of(s, move, owner)]:
                return s._row[i]
    return NO_INDEX


@routine
def _list_takings(s: Any, like: int) -> int:
    """List the place of one move for each card on offer, and count them. With a place, only moves `like` that count."""
    count = 0
    s._listings += 1
    for place in range(s._move_count):
        row = s._taken_by_move[place]
        is_new = row != NO_INDEX and s._listed_in[row] != s._listings
        if is_new and (like < 0 or _verb_of(s, s._moves[place]) == _verb_of(s, s._moves[like])):
            s._listed_in[row] = s._listings
            s._trial_places[count] = place
            count += 1
    return count


@rule
def _force(s: Any, p: int, own: int, declining: int, offered: int) -> int:
    """Now and then, return the place of a move by lot in place of his `own`. A lone card is set beside `declining`."""
    wants_one = s._taken_by_move[own] != NO_INDEX
    count = _list_takings(s, own if wants_one else s._trial_places[_below(s, offered)])
    width = min(count, _WIDTH)
    _shuffle_first(s, count, width)
    chance = count * s._offer_chance[s._taken_by_move[s._trial_places[0]]] // (1 if wants_one else _UNWANTED_SHARE)
    if count == 1 and declining >= 0:
        s._trial_places[1] = declining if wants_one else own
        width = 2
    if width == 1 or _below(s, CERTAIN) >= chance:
        return own
    for k in range(width):
        row = s._taken_by_move[s._trial_places[k]]
        s._trial_rows[k] = s._no_card if row == NO_INDEX else row
    got = _below(s, width)
    _write(s, CHOSEN, p, width, got)
    return s._trial_places[got]


@routine
def _follow_picks(s: Any, is_round_over: bool) -> None:
    """See where the cards that were picked have gone."""
    s._picked_round = s.round_number
    for i in range(s._card_total):
        use = s._picked[i, 0]
        if use == NO_INDEX:
            continue
        owner = s._owner[s._zone[i]]
        if s._picked[i, 2] != NO_INDEX and s._picked[i, 2] != s._zone[i]:
            s._uses[use, KEPT] += owner == s._picked[i, 1]
            s._picked[i, 2] = NO_INDEX
        if is_round_over:
            s._uses[use, GIVEN] += owner != s._picked[i, 1] and owner != NOBODY
            s._picked[i, 0] = NO_INDEX


@rule
def _note_pick(s: Any, p: int, move: int) -> None:
    """A zone whose cards were often held by another player first is a hand that is passed round."""
    _follow_picks(s, s.round_number != s._picked_round)
    for place in range(max(length(s, move), 1)):
        i = _card_of(s, _part(s, move, place))
        owner = s._owner[s._zone[i]] if 0 <= i < s._card_total else MAX_PLAYERS
        if owner == p:
            s._own_picks[s._kind[s._zone[i]], 0] += 1
            s._own_picks[s._kind[s._zone[i]], 1] += s._holder[i] != p and s._holder[i] != NOBODY
            s._holder[i] = p
        if (owner == p or owner == NOBODY) and s._picked[i, 0] == NO_INDEX:
            s._picked[i, 0] = _use_of(s, move, owner)
            s._picked[i, 1] = p
            s._picked[i, 2] = s._zone[i]
            s._uses[s._picked[i, 0], USED] += 1


@routine
def _choose(s: Any, p: int) -> int:
    """Return the place of the move that is made. The bot's is `_suggested`."""
    own = declining = -1
    for place in range(s._move_count - 1, -1, -1):
        s._taken_by_move[place] = _taken_by(s, p, s._moves[place])
        own = place if s._moves[place] == s._suggested else own
        declining = place if s._taken_by_move[place] == NO_INDEX else declining
    offered = _list_takings(s, -1)
    options = offered + (declining >= 0)
    if options > 1 and not s._is_banning:
        s._offers[s._no_card, OFFERS] += 1
        for k in range(offered):
            row = s._taken_by_move[s._trial_places[k]]
            s._offers[row, OFFERS] += 1
            s._offers[row, TAKES] += row == s._taken_by_move[own]
            s._offers[row, BLIND] += CERTAIN // options
        own = _force(s, p, own, declining, offered)
        s._last_move[p] = s._moves[own]
        if s._trail_length[p]:
            s._trail[p, min(s._trail_length[p], MAX_TRAIL) - 1, 1] = s._moves[own]
    if s._taken_by_move[own] != NO_INDEX:
        s._offers[s._taken_by_move[own], PICKS] += 1
    if s._is_surveying:
        _note_pick(s, p, s._moves[own])
    return own


@rule
def run_trial(s: Any, call: int) -> float:
    subject = call >> 2
    if call & 3 == AT_CHOICE:
        return float(_choose(s, subject))
    if call & 3 == AT_DRAW:
        _draw(s, subject % MAX_PLAYERS, subject // MAX_PLAYERS >> 1, subject // MAX_PLAYERS & 1)
    elif call & 3 == AT_START:
        _begin(s)
    elif s._is_surveying:
        _follow_picks(s, True)
    return 0.0
