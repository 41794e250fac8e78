"""Which attacks the dice allow."""

from sim.engine.bits import lowest_bit
from sim.engine.jit import routine, rule
from sim.games.brawl.kernel.codes import CHAIR, FORCE, FRIEND, NOBODY, PUNCH
from sim.games.brawl.kernel.ring import LEFT, RIGHT, champions, neighbour
from sim.games.brawl.kernel.state import State


@rule
def _add_gang(s: State, leader: int, kind: int, q: int) -> int:
    """B12: one die reaches the henchmen, and two the leader too. Returns how many of them are friends (B14)."""
    n, friends, dice = s.option_count, 0, s.rolled[kind]
    for i in range(s.henchman_count[q] * (dice > 0)):
        friendly = s.relation[leader, s.henchmen[q, i]] & FRIEND
        s.option_kind[n], s.option_target[n], s.option_friendly[n] = kind, s.henchmen[q, i], friendly != 0
        n += 1
        friends += friendly
    # The leader is always written, and kept only if he is in reach: that saves a branch which cannot be predicted.
    friendly = (s.relation[leader, s.leader[q]] & FRIEND) | (friends > 0)
    s.option_kind[n], s.option_target[n], s.option_friendly[n] = kind, s.leader[q], friendly != 0
    in_reach = int(dice >= s.dice_for_leader)
    s.option_count = n + in_reach
    return friends + friendly * in_reach


@rule
def _spare_friends(s: State) -> None:
    kept = 0
    for i in range(s.option_count):
        s.option_kind[kept], s.option_target[kept] = s.option_kind[i], s.option_target[i]
        kept += not s.option_friendly[i]
    s.option_count = kept


@routine
def list_attacks(s: State, p: int) -> None:
    """B12 to B14: a punch to the left, a chair to the right, Force at any other Champion; friends only if need be."""
    s.option_count, friends, leader = 0, 0, s.leader[p]
    left, right = neighbour(s, p, LEFT), neighbour(s, p, RIGHT)
    if left != NOBODY:
        friends += _add_gang(s, leader, PUNCH, left)
    if right != NOBODY:
        friends += _add_gang(s, leader, CHAIR, right)
    crowned = (champions(s) & ~(1 << p)) * (s.rolled[FORCE] > 0)
    while crowned:
        friends += _add_gang(s, leader, FORCE, lowest_bit(crowned))
        crowned &= crowned - 1
    if (friends > 0) & (friends < s.option_count):
        _spare_friends(s)
