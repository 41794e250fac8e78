"""The duel's record, and the numbers that stand for things in it."""

from enum import IntEnum

import numpy as np

from sim.compile.layout import Lasts, Seen, array, fields, flag, number
from sim.solving.steps import Explorable

# The die's faces, then what a trait makes of two of them.
PIPE, FIST, TOMAHAWK, KNIVES, BOTH, IRON_FIST, MASTER_KNIVES = range(7)
DANCE_THROW, CLASH_THROW, WEAPON, BLOODLESS, PEACE, STANDOFF = range(6)
OPENING, DANCE, CIRCLING, CLASH = range(4)
# Within an exchange of the clash.
FACES, THROW, RETURN_THROW = range(3)
DANCE_LINES, MOVE_LINES = range(2)


class Dance(IntEnum):
    THROW = 0
    HOLD = 1


class Move(IntEnum):
    ATTACK = 0
    APPROACH = 1
    RETREAT = 2


class Feature(IntEnum):
    MODIFIER = 0
    IRON_FIST = 1
    MASTER_KNIVES = 2
    NO_PEACE = 3
    MISSED = 4
    MOVES_FIRST = 5
    LAP = 6
    MOVES = 7
    GAP = 8


class Note(IntEnum):
    FIRST = 0
    LAP = 1
    DECLARES = 2
    THROW = 3
    MOVE = 4
    EXCHANGE = 5


@fields(Lasts.MATCH, Seen.BY_ALL)
class Setup:
    places = number()
    laps = number()
    throw_die = number()
    max_moves = number()
    max_exchanges = number()
    disarms = flag()
    pipe_stops_iron_fist = flag()
    both_beats_master = flag()
    faces = array(np.int8, 6)
    modifier = array(np.int64, 2)
    iron_fist = array(np.int8, 2)
    master_knives = array(np.int8, 2)
    no_peace = array(np.int8, 2)


@fields(Lasts.GAME, Seen.BY_ALL)
class Position:
    stage = array(np.int8)
    turns = array(np.int16)  # Half laps, moves or exchanges done, by the stage.
    beat = array(np.int8)
    first = array(np.int8)
    attacker = array(np.int8)
    thrower = array(np.int8)
    gap = array(np.int8)
    missed = array(np.int8, 2)


class State(Explorable, Setup, Position):
    # Games by whether the first mover won, the second did, or neither.
    mover_wins = array(np.int64, 3, lasts=Lasts.TOTAL)


POSITION = (
    *((name, 0) for name in ("stage", "turns", "beat", "first", "attacker", "thrower", "gap")),
    ("missed", 0),
    ("missed", 1),
)
