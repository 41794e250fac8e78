"""Cards joining and leaving gangs and hands."""

from sim.engine.dice import pick_bit
from sim.engine.jit import routine, rule
from sim.games.brawl.kernel.codes import AT_ODDS, CHANCE, KINDS, Event, Note
from sim.games.brawl.kernel.events import announce_on, note
from sim.games.brawl.kernel.state import State


@rule
def is_leader(s: State, card: int) -> bool:
    return card < s.adventurer_count


@rule
def is_influence(s: State, card: int) -> bool:
    return card >= s.character_count


@rule
def _count_in(s: State, p: int, character: int) -> None:
    s.gang_listens[p] |= s.listens[character]
    s.anyone_listens |= s.listens[character]
    for kind in range(KINDS):
        s.gang_bonus[p, kind] += s.flat_bonus[character, kind]


@routine
def muster(s: State, p: int) -> None:
    """Sum up a gang's cards again after one has left."""
    s.gang_listens[p] = s.hand_listens[p] = 0
    for kind in range(KINDS):
        s.gang_bonus[p, kind] = 0
    if s.stands[p]:
        _count_in(s, p, s.leader[p])
    for i in range(s.henchman_count[p]):
        _count_in(s, p, s.henchmen[p, i])
    for i in range(s.hand_count[p]):
        s.hand_listens[p] |= s.listens[s.hand[p, i]]
    s.anyone_listens = 0
    for q in range(s.players):
        s.anyone_listens |= s.gang_listens[q] | s.hand_listens[q]


@rule
def enlist(s: State, p: int, character: int) -> None:
    s.gang[character] = p
    _count_in(s, p, character)
    announce_on(s, Event.JOIN, s.leader[p], character, 0, 0)


@rule
def gets_on_with(s: State, p: int, henchman: int) -> bool:
    """B2: the gang has a leader, and neither refuses the other."""
    return s.stands[p] and not s.relation[s.leader[p], henchman] & AT_ODDS


@routine
def join(s: State, p: int, henchman: int) -> None:
    s.henchmen[p, s.henchman_count[p]] = henchman
    s.henchman_count[p] += 1
    note(s, Note.HENCHMAN, p, henchman, s.health[henchman], 0)
    enlist(s, p, henchman)


@routine
def leave(s: State, henchman: int) -> None:
    p, kept = s.gang[henchman], 0
    for i in range(s.henchman_count[p]):
        other = s.henchmen[p, i]
        s.henchmen[p, kept] = other
        kept += other != henchman
    s.henchman_count[p] = kept
    muster(s, p)


@routine
def homes(s: State, henchman: int) -> int:
    """B3: the set of gangs that he could join."""
    found = 0
    for p in range(s.players):
        found |= int(gets_on_with(s, p, henchman)) << p
    return found


@rule
def go_over(s: State, henchman: int, p: int) -> None:
    note(s, Note.LEAVES, s.gang[henchman], henchman, 0, 0)
    leave(s, henchman)
    join(s, p, henchman)


@rule
def desert(s: State, henchman: int) -> None:
    """To another gang that will have him, drawn evenly. With none, he stays."""
    others = homes(s, henchman) & ~(1 << s.gang[henchman])
    if others:
        go_over(s, henchman, pick_bit(s, CHANCE, others))


@rule
def take_in_hand(s: State, p: int, influence: int) -> None:
    s.hand[p, s.hand_count[p]] = influence
    s.hand_count[p] += 1
    s.hand_listens[p] |= s.listens[influence]
    s.anyone_listens |= s.listens[influence]


@routine
def take_from_hand(s: State, p: int, place: int) -> int:
    influence = s.hand[p, place]
    s.hand_count[p] -= 1
    for i in range(place, s.hand_count[p]):
        s.hand[p, i] = s.hand[p, i + 1]
    muster(s, p)
    return influence
