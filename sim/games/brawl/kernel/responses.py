"""Cards answering events: first the abilities of characters, which need no choice, then influences (B20)."""

from sim.engine.bits import lowest_bit
from sim.engine.jit import routine, rule
from sim.games.brawl.kernel.codes import (
    HENCHMEN,
    ITSELF,
    LEADERS,
    MATE,
    NO_DEFENCE,
    NOBODY,
    OPEN,
    OWN,
    RIVAL,
    Event,
    Note,
)
from sim.games.brawl.kernel.decks import discard
from sim.games.brawl.kernel.effects import perform
from sim.games.brawl.kernel.escapes import would_escape
from sim.games.brawl.kernel.events import enqueue, has_room, look_from, note
from sim.games.brawl.kernel.features import holds
from sim.games.brawl.kernel.gangs import is_leader, take_from_hand
from sim.games.brawl.kernel.policy import wants_to_play
from sim.games.brawl.kernel.state import State


@rule
def attack_stands(s: State) -> bool:
    """An attack is called off if either side has fallen, or the target has come over to the attacker."""
    return s.health[s.attacker] > 0 and s.health[s.target] > 0 and s.gang[s.target] != s.gang[s.attacker]


@rule
def _is_open(s: State, e: int) -> bool:
    if s.ending != OPEN:
        return False
    return s.event[e] != Event.ATTACK or (s.defence == NO_DEFENCE and attack_stands(s))


@rule
def _parts(s: State, e: int, q: int) -> int:
    """The trigger bits that event `e` sets off in gang `q`."""
    parts = OWN if q == s.event_subject_gang[e] else RIVAL
    return (parts | MATE * (q == s.event_object_gang[e])) << 4 * s.event[e]


@rule
def _responders(s: State, e: int, in_hand: bool) -> int:
    """The gangs with a card for event `e`, as a set of places: the target's, the attacker's, then by turn order."""
    places = 0
    for turn in range(s.players):
        q = s.order[turn]
        place = 0 if q == s.event_object_gang[e] else 1 if q == s.event_subject_gang[e] else 2 + turn
        places |= int((s.hand_listens[q] if in_hand else s.gang_listens[q]) & _parts(s, e, q) != 0) << place
    return places


@rule
def _responder(s: State, e: int, places: int) -> int:
    place = lowest_bit(places)
    return s.event_object_gang[e] if place == 0 else s.event_subject_gang[e] if place == 1 else s.order[place - 2]


@rule
def _is_triggered(s: State, a: int, e: int, parts: int) -> bool:
    if not (s.trigger[a] & parts and s.trigger_details[a] >> s.event_detail[e] & 1):
        return False
    wanted = LEADERS if is_leader(s, s.event_object[e]) else HENCHMEN
    return s.trigger_objects[a] & wanted != 0 and holds(s, s.condition[a])


@rule
def _list_listeners(s: State, e: int) -> int:
    """Listed beforehand, since abilities move cards about. The object answers first, even if he has just fallen."""
    object_, n = s.event_object[e], 0
    if object_ != NOBODY and s.listens[object_] >> 4 * s.event[e] & ITSELF:
        s.listeners[0], n = object_, 1
    listed = object_ if n else NOBODY
    places = _responders(s, e, False)
    while places:
        q = _responder(s, e, places)
        places &= places - 1
        parts = _parts(s, e, q)
        for i in range(-int(s.stands[q]), s.henchman_count[q]):
            card = s.leader[q] if i < 0 else s.henchmen[q, i]
            if s.listens[card] & parts and card != listed:
                s.listeners[n] = card
                n += 1
    return n


@routine
def _fire_abilities(s: State, e: int) -> None:
    for i in range(_list_listeners(s, e)):
        card = s.listeners[i]
        itself = (ITSELF << 4 * s.event[e]) * (card == s.event_object[e])
        for a in range(s.abilities_from[card], s.abilities_to[card]):
            q = s.gang[card]
            last_word = s.event[e] == Event.KNOCKOUT
            parts = _parts(s, e, q) | itself if s.health[card] > 0 else itself * last_word
            look_from(s, q, card, e)
            if not s.spent[card] & s.once[a] and _is_open(s, e) and _is_triggered(s, a, e, parts):
                perform(s, a)


@rule
def _choose_ability(s: State, q: int, card: int, e: int) -> int:
    """The first way to play this influence that its text allows and its holder wants, or NOBODY."""
    if s.declined[card] == s.event_serial[e]:
        return NOBODY
    s.coin_said_no = False
    for a in range(s.abilities_from[card], s.abilities_to[card]):
        look_from(s, q, card, e)
        if _is_triggered(s, a, e, _parts(s, e, q)):
            s.my_ability = a
            s.escapes = s.looks_for_escape[q] and would_escape(s, a)
            if wants_to_play(s):
                return a
    if s.coin_said_no:
        # Asking again when the chance comes round would raise a bot's odds above those in its file.
        s.declined[card] = s.event_serial[e]
    return NOBODY


@rule
def _offer(s: State, e: int) -> int:
    """B20: ask each gang in turn. Returns the event of the first influence that is laid down, or NOBODY."""
    places = _responders(s, e, True) if _is_open(s, e) else 0
    while places:
        q = _responder(s, e, places)
        places &= places - 1
        for i in range(s.hand_count[q]):
            card = s.hand[q, i]
            a = _choose_ability(s, q, card, e) if s.listens[card] & _parts(s, e, q) else NOBODY
            if a != NOBODY and has_room(s):
                played = s.event_count
                enqueue(s, Event.INFLUENCE, s.leader[q], NOBODY, 0, 0)
                s.event_card[played], s.event_ability[played], s.event_cause[played] = card, a, e
                s.event_cancelled[played] = False
                take_from_hand(s, q, i)
                s.played[card] += 1
                note(s, Note.PLAY, q, card, a, 0)
                return played
    return NOBODY


@rule
def _resolve(s: State, played: int) -> None:
    q, card, cause = s.event_subject_gang[played], s.event_card[played], s.event_cause[played]
    if s.event_cancelled[played]:
        note(s, Note.CANCELLED, q, card, 0, 0)
    elif _is_open(s, cause):
        look_from(s, q, card, cause)
        perform(s, s.event_ability[played])
    discard(s, card)


@rule
def _answer(s: State, first: int) -> None:
    """An influence may itself be answered. The last one laid down resolves first, and then all are asked again."""
    e = first
    _fire_abilities(s, e)
    while True:
        cancelled = s.event[e] == Event.INFLUENCE and s.event_cancelled[e]
        played = NOBODY if cancelled else _offer(s, e)
        if played != NOBODY:
            e = played
            _fire_abilities(s, e)
        elif e == first:
            return
        else:
            _resolve(s, e)
            e = s.event_cause[e]


@routine
def _drain(s: State) -> None:
    e = 1
    while e < s.event_count and s.ending == OPEN:
        if s.event[e] != Event.INFLUENCE:
            _answer(s, e)
        e += 1
    s.event_count = 1


@rule
def settle(s: State) -> None:
    """Let the cards answer all that has happened, oldest first, and all that their answers cause."""
    if s.event_count > 1:
        _drain(s)
