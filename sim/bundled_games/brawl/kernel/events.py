"""Telling the cards what happened."""

from sim.bundled_games.brawl.kernel.codes import ITSELF, MATE, MAX_CHAIN, NOBODY, OWN, RIVAL, Event, Note
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.jit import routine, rule
from sim.core.log import note


@rule
def has_room(s: State) -> bool:
    """Cards that set each other off are stopped, and the game is marked."""
    if s.event_count <= MAX_CHAIN:
        return True
    if not s.chain_cut:
        note(s, Note.CHAIN_CUT, 0, 0, 0, 0)
    s.chain_cut = True
    return False


@rule
def describe(s: State, e: int, subject: int, object_: int) -> None:
    s.event_subject[e] = subject
    s.event_subject_gang[e] = s.gang[subject]
    s.event_object[e] = object_
    s.event_object_gang[e] = s.gang[max(object_, 0)] | min(object_, 0)  # NOBODY is all ones.


@routine
def enqueue(s: State, event: int, subject: int, object_: int, detail: int, amount: int) -> None:
    if not has_room(s):
        return
    e = s.event_count
    s.event_count += 1
    s.serial += 1
    s.event[e] = event
    s.event_serial[e] = s.serial
    s.event_detail[e] = detail
    s.event_amount[e] = amount
    describe(s, e, subject, object_)
    if not Event.ATTACK <= event <= Event.KNOCKOUT:
        s.event_subject[e] = NOBODY  # There is no `attacker`.


@rule
def announce(s: State, event: int, subject: int) -> None:
    """A character has done something to nobody in particular. It is queued only if some card may care."""
    at = 4 * event  # A mask has four bits for each event.
    if (s.deck_listens >> at) & 15:
        by_own_gang = s.gang_listens[s.gang[subject]] & (OWN << at)
        by_rivals = s.anyone_listens & (RIVAL << at)
        if by_own_gang | by_rivals:
            enqueue(s, event, subject, NOBODY, 0, 0)


@rule
def announce_on(s: State, event: int, subject: int, object_: int, detail: int, amount: int) -> None:
    if not (s.deck_listens >> (4 * event)) & 15:
        return
    own = s.gang_listens[s.gang[subject]]
    mates = s.gang_listens[s.gang[object_]]
    at = 4 * event
    near = (own & (OWN << at)) | (mates & (MATE << at)) | (s.listens[object_] & (ITSELF << at))
    if near | (s.anyone_listens & (RIVAL << at)):
        enqueue(s, event, subject, object_, detail, amount)


@rule
def look_from(s: State, p: int, card: int, e: int) -> None:
    """Set whose `self`, `mana` or `target` the next program means."""
    s.me = p
    s.my_card = card
    s.my_event = e
