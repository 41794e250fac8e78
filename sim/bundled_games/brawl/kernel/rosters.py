"""For each kind of event, the abilities in play that wait for it. An event then looks at no others.

An entry packs a card with one of its abilities. Influences in hands have rosters of their own.
"""

from sim.bundled_games.brawl.kernel.codes import NOBODY
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.jit import routine, rule


@rule
def entry_of(card: int, a: int) -> int:
    return card << 16 | a


@rule
def card_of(entry: int) -> int:
    return entry >> 16


@rule
def ability_of(entry: int) -> int:
    return entry & 0xFFFF


@rule
def add_entry(s: State, roster: int, card: int, a: int) -> None:
    s.rosters[s.roster_count[roster], roster] = entry_of(card, a)
    s.roster_count[roster] += 1


@routine
def enrol(s: State, card: int, heeded: int) -> None:
    """Put a card's abilities on the rosters of their events.

    `heeded` has the trigger bits at which the card could ever be used.
    """
    for a in range(s.abilities_from[card], s.abilities_to[card]):
        if (s.roster_of[a] != NOBODY) & (s.trigger[a] & heeded != 0):
            add_entry(s, s.roster_of[a], card, a)


@routine
def strike_off(s: State, card: int) -> None:
    for a in range(s.abilities_from[card], s.abilities_to[card]):
        roster = s.roster_of[a]
        kept = 0
        if roster == NOBODY:
            continue
        for i in range(s.roster_count[roster]):
            entry = s.rosters[i, roster]
            s.rosters[kept, roster] = entry
            kept += entry != entry_of(card, a)
        s.roster_count[roster] = kept
