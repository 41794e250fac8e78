"""Which attacks the dice allow. An option packs a kind of attack with its target."""

from sim.bundled_games.brawl.kernel.codes import CHAIR, FORCE, FRIEND, NOBODY, PUNCH
from sim.bundled_games.brawl.kernel.gangs import face_bit, is_leader
from sim.bundled_games.brawl.kernel.ring import LEFT, RIGHT, neighbour
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.bits import lowest_bit
from sim.compile.jit import routine, rule

_USUAL_GANG = 8


@rule
def option_of(kind: int, target: int) -> int:
    return kind << 12 | target


@rule
def kind_of(option: int) -> int:
    return option >> 12


@rule
def target_of(option: int) -> int:
    return option & 0xFFF


@rule
def _add_gang(s: State, n: int, kind: int, q: int, dice: int) -> int:
    """B12: one die reaches the henchmen, and two the leader too.

    More is written than is kept, since how many there are is a branch that cannot be predicted.
    """
    for i in range(_USUAL_GANG):
        s.options[n + i] = option_of(kind, s.henchmen[q, i])
    for i in range(_USUAL_GANG, s.henchman_count[q]):
        s.options[n + i] = option_of(kind, s.henchmen[q, i])
    n += s.henchman_count[q] * (dice > 0)
    s.faces_in_reach |= (s.faces_in_gang[q] | face_bit(s.leader[q])) * (dice > 0)
    s.options[n] = option_of(kind, s.leader[q])
    return n + (dice >= s.dice_for_leader)


@rule
def _add_if_any(s: State, n: int, kind: int, q: int) -> int:
    return _add_gang(s, n, kind, max(q, 0), s.rolled[kind] * (q != NOBODY))


@rule
def _spare_friends(s: State, leader: int, n: int) -> int:
    """B14: friends, and the leaders whom they serve, are attacked only if there is nobody else."""
    kept = 0
    sheltered = 0
    first = s.options[0]
    for i in range(n):
        option = s.options[i]
        target = target_of(option)
        friendly = s.relation[leader, target] & FRIEND
        # A gang's henchmen come before its leader in the list.
        sheltered |= friendly << s.gang[target]
        s.options[kept] = option
        kept += 1 - (friendly | (is_leader(s, target) & (sheltered >> s.gang[target])))
    s.options[0] = s.options[0] if kept else first
    return kept if kept else n


@routine
def list_attacks(s: State, p: int) -> None:
    """B12 to B14: a punch to the left, a chair to the right, Force at any other Champion."""
    s.faces_in_reach = 0
    n = _add_if_any(s, 0, PUNCH, neighbour(s, p, LEFT))
    n = _add_if_any(s, n, CHAIR, neighbour(s, p, RIGHT))
    crowned = s.champions & ~(1 << p)
    while True:
        n = _add_if_any(s, n, FORCE, lowest_bit(crowned) if crowned else NOBODY)
        crowned &= crowned - 1
        if not crowned:
            break
    s.option_count = _spare_friends(s, s.leader[p], n) if s.faces_of_friends[s.leader[p]] & s.faces_in_reach else n
