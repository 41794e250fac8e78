"""Cards answering events: first the abilities of characters, which need no choice, then influences (B20)."""

from sim.bundled_games.brawl.kernel.codes import (
    HENCHMEN,
    IN_HAND,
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
from sim.bundled_games.brawl.kernel.decks import discard
from sim.bundled_games.brawl.kernel.effects import perform
from sim.bundled_games.brawl.kernel.escapes import would_escape
from sim.bundled_games.brawl.kernel.events import enqueue, has_room, look_from
from sim.bundled_games.brawl.kernel.features import holds
from sim.bundled_games.brawl.kernel.gangs import is_leader, take_from_hand
from sim.bundled_games.brawl.kernel.policy import wants_to_play
from sim.bundled_games.brawl.kernel.questions import ask_to_play
from sim.bundled_games.brawl.kernel.rosters import ability_of, card_of, entry_of
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.jit import routine, rule
from sim.core.decisions import is_steered
from sim.core.log import note


@rule
def attack_stands(s: State) -> bool:
    """An attack is called off if either side has fallen, or the target has come over to the attacker."""
    return (s.health[s.attacker] > 0) & (s.health[s.target] > 0) & (s.gang[s.target] != s.gang[s.attacker])


@rule
def _is_open(s: State, e: int) -> bool:
    return (s.ending == OPEN) & ((s.event[e] != Event.ATTACK) | ((s.defence == NO_DEFENCE) & attack_stands(s)))


@rule
def _object_counts(s: State, e: int) -> bool:
    """Say whether the event's object may answer it. `when hit` and `when hurt` are for one who still stands."""
    wounding = (s.event[e] == Event.HIT) | (s.event[e] == Event.HURT)
    return (not wounding) | (s.health[max(s.event_object[e], 0)] > 0)


@rule
def _parts(s: State, e: int, q: int) -> int:
    """The trigger bits that event `e` sets off in gang `q`."""
    parts = OWN if q == s.event_subject_gang[e] else RIVAL
    return (parts | (MATE * (q == s.event_object_gang[e]) * _object_counts(s, e))) << (4 * s.event[e])


@rule
def _answers(s: State, card: int, a: int, e: int, parts: int) -> bool:
    wanted = LEADERS if is_leader(s, s.event_object[e]) else HENCHMEN
    fits = ((s.trigger_details[a] >> s.event_detail[e]) & 1 != 0) & (s.trigger_objects[a] & wanted != 0)
    return fits & (s.trigger[a] & parts != 0) & (s.arrived[card] < s.event_serial[e])


@rule
def _rank(s: State, e: int, entry: int) -> int:
    """B20: the target's gang, then the attacker's, then the others in turn order. In a gang the leader is first."""
    q = s.gang[card_of(entry)]
    place = 0 if q == s.event_object_gang[e] else 1 if q == s.event_subject_gang[e] else 2 + s.place[q]
    return 2 * place + (not is_leader(s, card_of(entry)))


@routine
def _sort_listeners(s: State, e: int, first: int, n: int) -> None:
    for i in range(first + 1, n):
        while i > first and _rank(s, e, s.listeners[i]) < _rank(s, e, s.listeners[i - 1]):
            s.listeners[i], s.listeners[i - 1] = s.listeners[i - 1], s.listeners[i]
            i -= 1


@rule
def _list_listeners(s: State, e: int, in_hand: bool, first: int) -> int:
    """List the characters or the influences that answer event `e`, in their order, after the `first` listeners."""
    roster = s.event[e] + IN_HAND * in_hand
    n = first
    for i in range(s.roster_count[roster]):
        s.listeners[n] = entry = s.rosters[i, roster]
        q = s.gang[card_of(entry)]
        n += _answers(s, card_of(entry), ability_of(entry), e, _parts(s, e, q) & (s.heeds[q] if in_hand else -1))
    if n > first + 1:
        _sort_listeners(s, e, first, n)
    return n


@rule
def _fire_abilities(s: State, e: int) -> None:
    """The object of the event answers first. Of the fallen, only he answers, and only his own knock-out."""
    object_ = s.event_object[e]
    itself = ITSELF << (4 * s.event[e])
    n = 0
    if object_ != NOBODY and s.listens[object_] & itself:
        for a in range(s.abilities_from[object_], s.abilities_to[object_]):
            s.listeners[n] = entry_of(object_, a)
            n += _answers(s, object_, a, e, itself)
    own = n if s.event[e] == Event.KNOCKOUT else 0
    for i in range(_list_listeners(s, e, False, n)):
        card = card_of(s.listeners[i])
        a = ability_of(s.listeners[i])
        # An earlier answer may have knocked him out, or moved him to another gang.
        able = ((i < own) | (s.health[card] > 0)) & (s.arrived[card] < s.event_serial[e])
        look_from(s, s.gang[card], card, e)
        if able & (s.spent[card] & s.once[a] == 0) & _is_open(s, e):
            if holds(s, s.condition[a]):
                perform(s, a)
            elif s.waits[a]:
                s.waiting[s.waiting_count] = s.listeners[i]
                s.waiting_event = e
                s.waiting_count += 1


@routine
def _ask_again(s: State) -> None:
    """B20: those who waited for a worse blow, in their order. One who answers may change it for the others."""
    e = s.waiting_event
    i = 0
    while i < s.waiting_count and _is_open(s, e):
        card = card_of(s.waiting[i])
        a = ability_of(s.waiting[i])
        i += 1
        if (s.health[card] > 0) & (s.arrived[card] < s.event_serial[e]) & (s.spent[card] & s.once[a] == 0):
            look_from(s, s.gang[card], card, e)
            if holds(s, s.condition[a]):
                for later in range(i, s.waiting_count):
                    s.waiting[later - 1] = s.waiting[later]
                s.waiting_count = s.waiting_count - 1
                i = 0
                perform(s, a)


@rule
def _script_plays(s: State, card: int, a: int, e: int) -> bool:
    if s.declined[card] == s.event_serial[e]:
        return False
    s.my_ability = a
    s.coin_said_no = False
    s.escapes = s.looks_for_escape[s.me] != 0 and would_escape(s, a)
    if wants_to_play(s):
        return True
    if s.coin_said_no:
        # Asking again when the chance comes round would raise a bot's odds above those in its file.
        s.declined[card] = s.event_serial[e]
    return False


@rule
def _is_played(s: State, card: int, a: int, e: int) -> bool:
    """Say whether an influence is played: its text must allow it, and its holder must want to."""
    q = s.gang[card]
    look_from(s, q, card, e)
    if not holds(s, s.condition[a]):
        return False
    plays = _script_plays(s, card, a, e)
    return ask_to_play(s, q, a, plays) if is_steered(s, q) else plays


@rule
def _offer(s: State, e: int) -> int:
    """Ask the holder of each influence that answers `e`. Returns the event of the first one laid down, or NOBODY."""
    if s.roster_count[s.event[e] + IN_HAND] and _is_open(s, e):
        for i in range(_list_listeners(s, e, True, 0)):
            card = card_of(s.listeners[i])
            a = ability_of(s.listeners[i])
            if _is_played(s, card, a, e) and has_room(s):
                played = s.event_count
                enqueue(s, Event.INFLUENCE, s.leader[s.gang[card]], NOBODY, 0, 0)
                s.event_card[played] = card
                s.event_ability[played] = a
                s.event_cause[played] = e
                s.event_cancelled[played] = False
                s.event_subject[played] = s.event_subject[e]
                s.event_object[played] = s.event_object[e]
                take_from_hand(s, card)
                s.played[card] += 1
                note(s, Note.PLAY, s.gang[card], card, a, 0)
                return played
    return NOBODY


@rule
def _resolve(s: State, played: int) -> None:
    q = s.event_subject_gang[played]
    card = s.event_card[played]
    cause = s.event_cause[played]
    if s.event_cancelled[played]:
        note(s, Note.CANCELLED, q, card, 0, 0)
    elif _is_open(s, cause):
        look_from(s, q, card, cause)
        perform(s, s.event_ability[played])
    discard(s, card)


@rule
def _answer(s: State, first: int) -> None:
    """An influence may itself be answered. The last one laid down resolves first, and then all are asked again."""
    e = played = first
    while True:
        if played != NOBODY:
            _fire_abilities(s, e)
        if (s.waiting_count != 0) & (e == first):
            _ask_again(s)
        cancelled = s.event[e] == Event.INFLUENCE and s.event_cancelled[e] != 0
        played = NOBODY if cancelled else _offer(s, e)
        if played != NOBODY:
            e = played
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
    s.waiting_count = 0


@rule
def settle(s: State) -> None:
    """Let the cards answer all that has happened, oldest first, and all that their answers cause."""
    if s.event_count > 1:
        _drain(s)
    s.discards_settled = s.discard_count
