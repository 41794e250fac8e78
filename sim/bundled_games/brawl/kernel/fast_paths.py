"""Shortcuts for the commonest bots, which read no lines and list no options, and give up where a choice is not plain.

A replay never takes them, and must end alike.
"""

from sim.bundled_games.brawl.kernel.blows import summed_value, total_value
from sim.bundled_games.brawl.kernel.codes import (
    CHAIR,
    COIN,
    FORCE,
    KINDS,
    NOBODY,
    PUNCH,
    SHAPES,
    SHAPES_BY_TARGET,
    SKILL,
    Action,
)
from sim.bundled_games.brawl.kernel.gangs import face_bit
from sim.bundled_games.brawl.kernel.ring import LEFT, RIGHT, beside
from sim.bundled_games.brawl.kernel.shaping import shape_attack
from sim.bundled_games.brawl.kernel.state import State
from sim.bundled_games.brawl.kernel.targets import option_of
from sim.compile.bits import lowest_bit, rarely
from sim.compile.jit import routine, rule
from sim.core.dice import pick_bit

UNSURE = -2
_FEW = 4


@rule
def greedy_action(s: State, p: int, lucky: bool) -> int:
    """Luck, else all the Beer unless he is sole Champion; or NOBODY."""
    drinks = Action.DRINK.value if s.champions != 1 << p else NOBODY
    return Action.LUCK.value if lucky else drinks


@rule
def _open_to(s: State, kind: int, gangs: int) -> int:
    """B12: those of the gangs in which the dice of this kind reach anyone."""
    dice = s.rolled[kind]
    return gangs & ((s.manned & -int(dice > 0)) | -int(dice >= s.dice_for_leader))


@routine
def _work_out(s: State, leader: int) -> None:
    """Tabulate his bare attacks, summed over the d20, for each roll that a strong one might need, only once."""
    least = 0
    for kind in range(KINDS):
        least = min(least, s.weak[leader, kind], s.strong[leader, kind])
        for needed in range(s.attack_die + 2):
            s.bare_worth[leader, needed, kind] = summed_value(s, s.weak[leader, kind], s.strong[leader, kind], needed)
    s.worked_out[leader] = 1 if least == 0 else -1


@rule
def _plain_worth(s: State, p: int, kind: int) -> int:
    """Return an attack's damage, summed over the d20.

    While no value is below 0, a bonus just adds itself on each face that hits.
    """
    needed = min(max(s.skill[s.leader[p]] + s.gang_bonus[p, SKILL] - s.rolled[kind], 0), s.attack_die + 1)
    return s.bare_worth[s.leader[p], needed, kind] + (s.attack_die - s.miss_up_to) * s.gang_bonus[p, kind]


@routine
def _shaped_worth(s: State, p: int, kind: int) -> int:
    shape_attack(s, p, kind, s.leader[p], False)
    s.attacking = False
    return total_value(s)


@rule
def _weakest_henchman(s: State, q: int) -> int:
    least = 1 << 20
    places = 0
    count = s.henchman_count[q]
    # The first few are looked at whether they are there or not, since their number cannot be predicted.
    for i in range(_FEW):
        health = s.health[s.henchmen[q, i]] | int(i >= count) << 21
        places = (places * (health >= least)) | int(health <= least) << i
        least = min(least, health)
    for i in range(_FEW, count):
        health = s.health[s.henchmen[q, i]]
        places = (places * (health >= least)) | int(health <= least) << i
        least = min(least, health)
    return s.henchmen[q, pick_bit(s, COIN, places)]


@rule
def hardest_attack(s: State, p: int) -> int:
    """The highest mean value, then a leader, then the least health. An option, NOBODY if there is none, or UNSURE."""
    punched = _open_to(s, PUNCH, beside(s, p, LEFT))
    chaired = _open_to(s, CHAIR, beside(s, p, RIGHT))
    forced = _open_to(s, FORCE, s.champions & ~(1 << p))
    kinds = int(punched != 0) << PUNCH | int(chaired != 0) << CHAIR | int(forced != 0) << FORCE
    if rarely(s.worked_out[s.leader[p]] == 0):
        _work_out(s, s.leader[p])
    punch = _plain_worth(s, p, PUNCH)
    chair = _plain_worth(s, p, CHAIR)
    force = _plain_worth(s, p, FORCE)
    signs = s.worked_out[s.leader[p]] | s.gang_bonus[p, PUNCH] | s.gang_bonus[p, CHAIR] | s.gang_bonus[p, FORCE]
    shaped = ((s.gang_listens[p] >> SHAPES) | -int(signs < 0)) & kinds
    if shaped:
        if (s.gang_listens[p] >> SHAPES_BY_TARGET) & kinds:
            return UNSURE
        if kinds & (kinds - 1):
            if (shaped >> PUNCH) & 1:
                punch = _shaped_worth(s, p, PUNCH)
            if (shaped >> CHAIR) & 1:
                chair = _shaped_worth(s, p, CHAIR)
            if (shaped >> FORCE) & 1:
                force = _shaped_worth(s, p, FORCE)
        else:
            punch = chair = force = 0  # With one kind in reach its worth is no matter, but must not be below 0.
    punch = punch | -int(punched == 0)
    chair = chair | -int(chaired == 0)
    force = force | -int(forced == 0)
    best = max(punch, chair, force)
    # A byte for each kind, with the gangs that it reaches if it is among the best.
    aims = (punched * (punch == best)) << (8 * PUNCH) | (chaired * (chair == best)) << (8 * CHAIR)
    aims |= (forced * (force == best)) << (8 * FORCE)
    if aims == 0:
        return NOBODY
    kind = lowest_bit(aims) >> 3
    q = lowest_bit(aims) & 7
    friends = s.faces_of_friends[s.leader[p]] & (s.faces_in_gang[q] | face_bit(s.leader[q]))
    other_aims = aims & (aims - 1)
    crowd = s.henchman_count[q] >> 5
    if other_aims | friends | crowd:
        return UNSURE
    if s.rolled[kind] < s.dice_for_leader:
        return option_of(kind, _weakest_henchman(s, q))
    return option_of(kind, s.leader[q])
