"""The rolls of one round, and who wins what by them. One against one is the smallest case of a group."""

from sim.bots.solving.steps import NOBODY, TABLE
from sim.bundled_games.qi.fighters import aims_at, has_declared, in_bout
from sim.bundled_games.qi.state import FLED, IN_BOUT, Declare, Note, State
from sim.compile.jit import rule
from sim.core.dice import happens, roll
from sim.core.log import note


@rule
def _roll(s: State, i: int, modifier: int) -> None:
    """Q1: dice, plus the modifier, less the wound penalty, and never below 0."""
    total = 0
    for _ in range(s.dice[i]):
        face = roll(s, TABLE, s.die_sides)
        note(s, Note.DIE, face, 0, 0, 0)
        total = max(total, face) if s.best_die else total + face
    s.roll[i] = max(0, total + modifier - s.penalty[s.wound[i]])
    note(s, Note.ROLL, i, modifier, s.penalty[s.wound[i]], s.roll[i])


@rule
def hit(s: State, i: int, t: int) -> None:
    s.hits[t] += 1
    s.hit_by[t] |= 1 << i
    note(s, Note.HIT, i, t, 0, 0)


@rule
def _wins(s: State, winner: int, loser: int) -> None:
    s.won |= 1 << winner
    s.lost |= 1 << loser


@rule
def _highest_at(s: State, t: int) -> int:
    """Q16, Q18: the highest attack aimed at him, and of equal ones any, evenly."""
    highest = NOBODY
    equals = 0
    for i in range(s.fighter_count):
        if aims_at(s, i, t) and (highest == NOBODY or s.roll[i] >= s.roll[highest]):
            equals = equals + 1 if highest != NOBODY and s.roll[i] == s.roll[highest] else 1
            if happens(s, TABLE, 1, equals):
                highest = i
    return highest


@rule
def _defend(s: State, t: int) -> None:
    """Q4, Q9, Q16: he rolls once, against the highest attack, and wins on an equal roll."""
    i = _highest_at(s, t)
    if i == NOBODY:
        return
    _roll(s, t, s.defence[t] + s.shield_bonus * s.shield[t])
    if s.roll[i] > s.roll[t]:
        hit(s, i, t)
        _wins(s, i, t)
    else:
        note(s, Note.HOLDS, t, i, 0, 0)
        _wins(s, t, i)


@rule
def _take_attacks(s: State, t: int) -> None:
    """Q3, Q12, Q17 to Q19, for one who does not defend: an attack that he does not meet with his own hits."""
    only = _highest_at(s, t) if s.action[t] == Declare.AREA else NOBODY
    for i in range(s.fighter_count):
        if not aims_at(s, i, t) or (only != NOBODY and i != only):
            continue
        if not aims_at(s, t, i) or s.roll[i] > s.roll[t]:
            hit(s, i, t)
            _wins(s, i, t)
        elif s.roll[i] == s.roll[t]:
            hit(s, i, t)
            s.tied |= 1 << i | 1 << t


@rule
def _yield_to_attacks(s: State, t: int) -> None:
    """Q13: those who aimed at one who has just conceded win their meeting with him."""
    for i in range(s.fighter_count):
        aimed = has_declared(s, i, Declare.AREA) or (has_declared(s, i, Declare.ATTACK) and s.target[i] == t)
        s.won |= int(aimed and s.side[i] != s.side[t]) << i


@rule
def _chase(s: State, t: int) -> int:
    """Q12, Q19: he must escape every opponent who has qi and stands his ground. Returns the catcher's side."""
    pursuers = in_bout(s, 1 - s.side[t])
    for i in range(s.fighter_count):
        if (pursuers >> i) & 1 and s.action[i] != Declare.FLEE and s.qi[i] > 0:
            caught = happens(s, TABLE, s.catch_percent, 100)
            note(s, Note.CHASE, t, i, caught, 0)
            if caught:
                _wins(s, i, t)
                return s.side[i]
    s.out[t] = FLED
    return NOBODY


@rule
def roll_round(s: State) -> int:
    """Sets `won`, `lost` and `tied`, and scores them. Returns the side that caught a runaway, or NOBODY."""
    s.won = s.lost = s.tied = 0
    catcher = NOBODY
    for i in range(s.fighter_count):
        if s.out[i] == IN_BOUT and s.action[i] != Declare.FLEE:
            s.spent[i] += 1  # Q5, Q21
            if s.action[i] != Declare.DEFEND:
                _roll(s, i, s.attack[i])
    for t in range(s.fighter_count):
        if s.out[t] == IN_BOUT and s.action[t] == Declare.DEFEND:
            _defend(s, t)
        elif s.out[t] == IN_BOUT:
            _take_attacks(s, t)
        elif s.action[t] == Declare.CONCEDE:
            _yield_to_attacks(s, t)
    for t in range(s.fighter_count):
        if s.out[t] == IN_BOUT and s.action[t] == Declare.FLEE:
            catcher = max(catcher, _chase(s, t))
    s.area_barred = 0
    for i in range(s.fighter_count):
        # Q20: he has the worst of his outcomes, and a tie counts both ways.
        s.score[i] += (((s.won | s.tied) & ~s.lost) >> i) & 1
        s.against[i] += ((s.lost | s.tied) >> i) & 1
        outright = ((s.won & ~s.lost & ~s.tied) >> i) & 1
        s.area_barred |= int(s.action[i] == Declare.AREA and not outright) << i  # Q18
    return catcher
