"""What is so of a fighter at this moment of a bout."""

from sim.bundled_games.qi.state import (
    DECLARING,
    IN_BOUT,
    LIGHT,
    MINIMAL,
    ROLLING,
    SIGNIFICANT,
    UNHARMED,
    Declare,
    State,
)
from sim.compile.jit import rule


@rule
def in_bout(s: State, side: int) -> int:
    """The set of a side's fighters who are still in it."""
    found = 0
    for i in range(s.side_from[side], s.side_from[side + 1]):
        found |= int(s.out[i] == IN_BOUT) << i
    return found


@rule
def can_attack(s: State, i: int) -> bool:
    """Q11, Q13, Q21: not as a beast, and any qi at all lasts a whole bout."""
    return s.qi[i] > 0 and not s.beast[i]


@rule
def declarer(s: State, place: int) -> int:
    """Q15: side by side, each in the order that it was named."""
    i = s.side_from[s.first] + place
    return i if i < s.fighter_count else i - s.fighter_count


@rule
def has_declared(s: State, i: int, action: int) -> bool:
    place = i - s.side_from[s.first]
    spoken = s.phase == ROLLING or (s.phase == DECLARING and place + s.fighter_count * (place < 0) < s.declared)
    return spoken and s.out[i] == IN_BOUT and s.action[i] == action


@rule
def aims_at(s: State, i: int, t: int) -> bool:
    """Q15, Q18: at the one whom he named, or with an area attack at all of them."""
    if s.side[i] == s.side[t] or s.out[t] != IN_BOUT:
        return False
    return has_declared(s, i, Declare.AREA) or (has_declared(s, i, Declare.ATTACK) and s.target[i] == t)


@rule
def damage_level(s: State, i: int) -> int:
    """Q8: only hits do damage, and the score says how much."""
    if s.hits[i] == 0:
        return UNHARMED
    if s.score[i] == 0 and s.against[i] >= s.light_from:
        return LIGHT
    return SIGNIFICANT if s.against[i] >= s.significant_from else MINIMAL


@rule
def is_harmed_bodily(s: State, i: int) -> bool:
    return s.hit_by[i] & ~s.unseen != 0
