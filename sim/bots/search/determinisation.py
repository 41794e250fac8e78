"""Determinisation: drawing a whole game that looks like the real one to the searcher, and playing on in it.

A simulation restores the start of the turn, deals again all that he has not seen, and plays the turn again with his own
answers. What others chose in it is never copied, since that may be a secret too. One in which he would see
something else at the decision is rejected.
"""

from sim.bots.scoring import score_of
from sim.bots.search.workspace import (
    BY_TREE,
    DEAL,
    GUESS,
    IN_TREE,
    LOOK,
    MAX_DONORS,
    NO_VALUE,
    PLAYING_OUT,
    REJECTED,
    RETRACING,
    Search,
    hashed,
    next_below,
    next_word,
)
from sim.compile.bits import (
    call_back,
    call_kernel,
    load_word,
    record_address,
    record_at,
    store_word,
    wrapping_add,
    wrapping_multiply,
)
from sim.compile.jit import routine, rule
from sim.core.decisions import RANDOM
from sim.core.dice import MAX_RETRACED, MAX_STREAMS
from sim.core.loop import wipe_memories
from sim.core.snapshots import copy_snapshot
from sim.core.state import BaseState

_ENTRY = 24  # Bytes of an (offset, mask, factor).
_ENOUGH_DONORS = 8
_PROBES = 12
_STRAYS = 4  # A rival is taken to leave the script once in so many decisions.


@rule
def ask_game(s: BaseState, w: Search, task: int, subject: int) -> int:
    w.task = task
    w.subject = subject
    return int(call_back(s, w.part_at, record_address(w)))


@routine
def view_hash(s: BaseState, w: Search, p: int) -> int:
    total = ask_game(s, w, LOOK, p) if w.part_at else 0
    for entry in range(w.seen_at[p], w.seen_at[p] + _ENTRY * w.seen_count[p], _ENTRY):
        word = load_word(record_address(s) + load_word(entry)) & load_word(entry + 8)
        total = wrapping_add(total, wrapping_multiply(word ^ (word >> 32), load_word(entry + 16)))
    return total


@rule
def _put_word(s: BaseState, entry: int, word: int) -> None:
    at = record_address(s) + load_word(entry)
    mask = load_word(entry + 8)
    store_word(at, (load_word(at) & ~mask) | (word & mask))


@routine
def gather_donors(real: BaseState, w: Search) -> None:
    """Hidden numbers, unlike cards, cannot be dealt again. They are taken from other games that have come as far.

    Those that look like this one are kept from the front, and the others from the back.
    """
    s = record_at(w.sandbox_at, BaseState)
    alike = 0
    unlike = 0
    copy_snapshot(s, real._turn_start_at, False)
    wanted = view_hash(s, w, w.player)
    w.dice = hashed(w.key, -1)
    w.stage = PLAYING_OUT
    for _ in range(max(w.rollouts, MAX_DONORS)):
        s.under_way = False
        s._retracing = False
        s._delegated = 0
        s._steered = s._random
        s._move_count = 0
        s._steps_left = real._turns_played + 1
        s.next_cups[RANDOM] = next_word(w)
        if alike == MAX_DONORS or call_kernel(w.kernel_at, w.sandbox_at, w.outcome_at, next_below(w, 1 << 62)):
            continue
        if view_hash(s, w, w.player) == wanted:
            place = alike
            alike = alike + 1
        elif alike + unlike < MAX_DONORS:
            place = MAX_DONORS - 1 - unlike
            unlike = unlike + 1
        else:
            continue
        for i in range(w.secret_count):
            word = load_word(record_address(s) + load_word(w.secret_at + _ENTRY * i))
            store_word(w.donors_at + 8 * (place * w.secret_count + i), word)
    w.donor_from, w.donor_to = (0, alike) if alike >= _ENOUGH_DONORS else (MAX_DONORS - unlike, MAX_DONORS)


@routine
def deal_again(s: BaseState, w: Search) -> None:
    """The coins of the others' bots are secrets too."""
    s.streams[RANDOM] = next_word(w)
    s.next_cups[RANDOM] = next_word(w)
    s.cups[w.coin_stream] = next_word(w)
    s.next_cups[w.coin_stream] = next_word(w)
    dice = next_word(w)
    if w.deal_count:
        w.dice = w.deals[abs(w.determinisation) % w.deal_count]
    if w.part_at and not ask_game(s, w, DEAL, w.player):
        w.stage = REJECTED
    w.dice = dice


@rule
def _restore(s: BaseState, real: BaseState, w: Search) -> None:
    copy_snapshot(s, real._turn_start_at, False)
    if s._callback_count:
        wipe_memories(s)
    for p in range(w.players):
        s._last_move[p] *= p == w.player  # A rival's may be a secret, and a network is told of it.
    for i in range(w.notes_count):
        _put_word(s, w.notes_at + _ENTRY * i, 0)
    if w.secret_count:
        w.stage = w.stage if w.donor_to > w.donor_from else REJECTED
        donor = w.donor_from + next_below(w, w.donor_to - w.donor_from)
        if w.stage != REJECTED:
            for i in range(w.secret_count):
                _put_word(s, w.secret_at + _ENTRY * i, load_word(w.donors_at + 8 * (donor * w.secret_count + i)))
    deal_again(s, w)


@rule
def _plays_soundly(real: BaseState, w: Search) -> bool:
    """In a determinisation that cannot be, the rules may well fail. A critic that has a value stops the game too."""
    return not call_kernel(w.kernel_at, w.sandbox_at, w.outcome_at, real.game) or w.value != NO_VALUE


@routine
def play_turn(real: BaseState, w: Search, determinisation: int, first_move: int) -> bool:
    """Play the turn of the decision to its end, in this determinisation. Return whether it came to that decision."""
    s = record_at(w.sandbox_at, BaseState)
    w.dice = hashed(w.key, determinisation)
    w.determinisation = determinisation
    w.stage = RETRACING
    w.retraced = 0
    w.first_move = first_move
    w.depth = 0
    w.turn = -1
    w.last_mover = w.player
    w.exchanges = 0
    w.value = NO_VALUE
    s._delegated = s._steered = (1 << w.players) - 1
    s._move_count = 0
    s._steps_left = 1
    s.under_way = False
    s._retracing = True
    s._dice_retraced = 0
    s._secret_dice = w.secret_dice
    s._changed_dice = 0
    s._retrace_key = hashed(w.dice, w.probe)
    if real._has_begun:
        _restore(s, real, w)
    else:
        s.next_cups[RANDOM] = next_word(w)
    return w.stage != REJECTED and _plays_soundly(real, w) and w.stage >= IN_TREE


@routine
def simulate(real: BaseState, w: Search, determinisation: int, first_move: int) -> bool:
    s = record_at(w.sandbox_at, BaseState)
    if not play_turn(real, w, determinisation, first_move):
        return False
    if w.stage == PLAYING_OUT and not w.trajectory_at:
        s._delegated = 0
        s._steered = s._random
    s._steps_left = w.horizon if w.stage == PLAYING_OUT else w.horizon or 1 << 40
    return w.value != NO_VALUE or not s.under_way or _plays_soundly(real, w)


@rule
def score_for(w: Search, p: int) -> int:
    s = record_at(w.sandbox_at, BaseState)
    if w.value != NO_VALUE:
        return w.value
    return ask_game(s, w, GUESS, p) if s.under_way else score_of(w, p)


@routine
def find_secret_dice(real: BaseState, w: Search) -> bool:
    """A die of this turn is a secret if it could have fallen otherwise and he would see the same.

    Each is tried alone, and then all together. It gives whether any determinisation at all is accepted.
    """
    s = record_at(w.sandbox_at, BaseState)
    determinisation = -2
    w.secret_dice = w.probe = 0
    while not play_turn(real, w, determinisation, 0):
        w.tries_left = w.tries_left - 1
        determinisation = determinisation - 1
        if w.tries_left <= 0:
            return False
    count = min(s._dice_retraced, MAX_RETRACED)
    secret = 0
    for die in range(count + 4 * (count > 1)):
        w.secret_dice = 1 << die if die < count else -1
        for _ in range(_PROBES):
            w.probe += 1
            if w.secret_dice & ~secret and play_turn(real, w, determinisation, 0):
                secret |= s._changed_dice
    w.secret_dice = secret
    return True


@rule
def place_of(s: BaseState, move: int) -> int:
    """Return a move's place among the legal moves, or -1."""
    for place in range(s._move_count):
        if s._moves[place] == move:
            return place
    return -1


@rule
def is_the_decision(s: BaseState, real: BaseState, w: Search) -> bool:
    if s._question != real._question or s._move_count != real._move_count:
        return False
    for place in range(s._move_count):
        if s._moves[place] != real._moves[place]:
            return False
    return view_hash(s, w, w.player) == w.wanted


@rule
def _roll_anew(s: BaseState, w: Search) -> None:
    """Give the simulation new dice, so that nothing that is still to come is as in the real game."""
    w.dice = hashed(hashed(w.key, w.determinisation), 1)
    s.game_key = next_word(w)
    s._retracing = False
    for stream in range(MAX_STREAMS):
        s.streams[stream] = wrapping_multiply(s.game_key, 4 * stream + 3)
        s.cups[stream] = next_word(w)
        s.next_cups[stream] = next_word(w)
        s._taken[stream] = 1


@rule
def retrace(s: BaseState, w: Search, p: int) -> int:
    """The answer to a decision on the way to the real one. At that one, it moves the stage on."""
    real = record_at(w.real_at, BaseState)
    if p != w.player:
        strays = next_below(w, _STRAYS) == 0
        return next_below(w, s._move_count) if strays else max(place_of(s, s._suggested), 0)
    if w.retraced < real._trail_length[p]:
        place = place_of(s, real._trail[p, w.retraced, 1])
        if place < 0 or s._question != real._trail[p, w.retraced, 0]:
            w.stage = REJECTED
        w.retraced += 1
        return max(place, 0)
    if not is_the_decision(s, real, w):
        w.stage = REJECTED
        return 0
    _roll_anew(s, w)
    w.stage = IN_TREE if w.first_move == BY_TREE else PLAYING_OUT
    return max(w.first_move, 0)
