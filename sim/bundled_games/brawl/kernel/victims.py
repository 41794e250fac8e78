"""Whom an effect is aimed at, and whom a player may choose for it."""

from sim.bundled_games.brawl.kernel.codes import ALLIES, ENEMIES, HENCHMEN, LEADERS, NOBODY, Who
from sim.bundled_games.brawl.kernel.features import character
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.bits import rarely
from sim.compile.jit import routine, rule


@rule
def _add_victim(s: State, n: int, who: int, f: int) -> int:
    if who == NOBODY:
        return n
    if not s.effect_on_henchmen[f]:
        s.victims[n] = who
        return n + 1
    q = s.gang[who]
    for i in range(s.henchman_count[q]):
        s.victims[n + i] = s.henchmen[q, i]
    return n + s.henchman_count[q]


@routine
def list_victims(s: State, f: int) -> int:
    """Fill `victims` with the characters that effect `f` is aimed at, fallen or not. Returns how many."""
    who = s.effect_who[f]
    n = 0
    if who < Who.RIVALS:
        return _add_victim(s, 0, character(s, who), f)
    if rarely(who == Who.CHOSEN):
        return _add_victim(s, 0, s.chosen, f)
    left = character(s, Who.LEFT)
    right = character(s, Who.RIGHT)
    for turn in range(s.players):
        q = s.order[turn]
        near = s.leader[q] == left or s.leader[q] == right
        if s.stands[q] and (who == Who.EVERYONE or (q != s.me and (who == Who.RIVALS or near))):
            n = _add_victim(s, n, s.leader[q], f)
    return n


@routine
def list_candidates(s: State, a: int) -> int:
    """Fill `options` with those who may be chosen for ability `a`. Returns how many.

    As in B13, another gang is out of reach while it has no leader.
    """
    among = s.chooses_among[a]
    n = 0
    for q in range(s.players):
        if not among & (ALLIES if q == s.me else ENEMIES * s.stands[q]):
            continue
        if among & LEADERS and s.stands[q]:
            s.options[n] = s.leader[q]
            n += 1
        if among & HENCHMEN:
            for i in range(s.henchman_count[q]):
                s.options[n] = s.henchmen[q, i]
                n += 1
    return n
