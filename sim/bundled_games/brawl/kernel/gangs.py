"""Cards joining and leaving gangs and hands."""

from sim.bundled_games.brawl.kernel.codes import ANY_KIND, AT_ODDS, CHANCE, KINDS, SHAPES, STANDING_ROSTERS, Event, Note
from sim.bundled_games.brawl.kernel.events import announce_on
from sim.bundled_games.brawl.kernel.lasting import has_bonus
from sim.bundled_games.brawl.kernel.rosters import add_entry, enrol, strike_off
from sim.bundled_games.brawl.kernel.state import State
from sim.bundled_games.brawl.kernel.tally import count_service
from sim.compile.bits import rarely
from sim.compile.jit import routine, rule
from sim.core.dice import pick_bit
from sim.core.log import note


@rule
def is_leader(s: State, card: int) -> bool:
    return card < s.adventurer_count


@rule
def is_influence(s: State, card: int) -> bool:
    return card >= s.character_count


@rule
def face_bit(card: int) -> int:
    """Cards share these 64 bits, so a set of them can only show that a card is absent. That saves most searches."""
    return 1 << (card & 63)


@routine
def _list_standing(s: State, p: int, character: int) -> None:
    for a in range(s.abilities_from[character], s.abilities_to[character]):
        if s.trigger[a] >> SHAPES:
            add_entry(s, STANDING_ROSTERS + p, character, a)


@rule
def _count_in(s: State, p: int, character: int) -> None:
    s.gang_listens[p] |= s.listens[character]
    s.gang_wakes[p] |= s.wakes[character]
    for kind in range(KINDS + 1):
        s.gang_bonus[p, kind] += s.flat_bonus[character, kind]
    if s.listens[character] >> SHAPES:
        _list_standing(s, p, character)


@rule
def _count_in_hand(s: State, p: int, influence: int) -> None:
    s.gang_listens[p] |= s.listens[influence] & s.heeds[p]
    s.gang_wakes[p] |= s.wakes[influence] & s.heeds_blows[p]


@rule
def _share(s: State, p: int) -> None:
    s.anyone_listens |= s.gang_listens[p]
    s.anyone_wakes |= s.gang_wakes[p]


@routine
def muster(s: State, p: int) -> None:
    """Sum up a gang's cards again: the leader, then the henchmen in the order that they joined, then the hand."""
    s.gang_listens[p] = s.gang_wakes[p] = s.roster_count[STANDING_ROSTERS + p] = 0
    for kind in range(KINDS + 1):
        s.gang_bonus[p, kind] = 0
    if s.stands[p]:
        _count_in(s, p, s.leader[p])
    for i in range(s.henchman_count[p]):
        _count_in(s, p, s.henchmen[p, i])
    for i in range(s.hand_count[p]):
        _count_in_hand(s, p, s.hand[p, i])
    if rarely(s.lasting_count) and has_bonus(s, p):
        s.gang_listens[p] |= ANY_KIND << SHAPES
    s.anyone_listens = s.anyone_wakes = 0
    for q in range(s.players):
        _share(s, q)


@rule
def enlist(s: State, p: int, character: int) -> None:
    s.gang[character] = p
    s.arrived[character] = s.serial
    if is_leader(s, character) and s.gang_listens[p] >> SHAPES:
        muster(s, p)  # His standing abilities must come before those of the henchmen.
    else:
        _count_in(s, p, character)
    if s.listens[character]:
        _share(s, p)
        enrol(s, character, -1)
    announce_on(s, Event.JOIN, s.leader[p], character, 0, 0)


@rule
def dismiss(s: State, card: int) -> None:
    """Take out of its gang's sums a card that has just left the gang or its hand."""
    if s.listens[card]:
        strike_off(s, card)
        muster(s, s.gang[card])
    else:
        for kind in range(KINDS + 1):
            s.gang_bonus[s.gang[card], kind] -= s.flat_bonus[card, kind]


@rule
def gets_on_with(s: State, p: int, henchman: int) -> bool:
    """B2: the gang has a leader, and neither refuses the other."""
    return s.stands[p] and not s.relation[s.leader[p], henchman] & AT_ODDS


@routine
def join(s: State, p: int, henchman: int) -> None:
    s.henchmen[p, s.henchman_count[p]] = henchman
    s.henchman_count[p] += 1
    s.faces_in_gang[p] |= face_bit(henchman)
    s.manned |= 1 << p
    count_service(s, p, henchman, -1)
    note(s, Note.HENCHMAN, p, henchman, s.health[henchman], 0)
    enlist(s, p, henchman)


@routine
def leave(s: State, henchman: int) -> None:
    p = s.gang[henchman]
    kept = 0
    faces = 0
    for i in range(s.henchman_count[p]):
        other = s.henchmen[p, i]
        s.henchmen[p, kept] = other
        kept += other != henchman
        faces |= face_bit(other) * (other != henchman)
    s.henchman_count[p] = kept
    s.faces_in_gang[p] = faces
    s.manned &= ~(int(kept == 0) << p)
    count_service(s, p, henchman, 1)
    dismiss(s, henchman)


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
    """Send a henchman to another gang that will have him, drawn evenly. With none, he stays."""
    others = homes(s, henchman) & ~(1 << s.gang[henchman])
    if others:
        go_over(s, henchman, pick_bit(s, CHANCE, others))


@rule
def take_in_hand(s: State, p: int, influence: int) -> None:
    s.hand[p, s.hand_count[p]] = influence
    s.hand_count[p] += 1
    s.gang[influence] = p
    s.arrived[influence] = s.serial
    _count_in_hand(s, p, influence)
    _share(s, p)
    enrol(s, influence, s.heeds[p])


@routine
def take_from_hand(s: State, influence: int) -> None:
    p = s.gang[influence]
    kept = 0
    for i in range(s.hand_count[p]):
        other = s.hand[p, i]
        s.hand[p, kept] = other
        kept += other != influence
    s.hand_count[p] = kept
    dismiss(s, influence)
