"""The duel's settings, fighters and position, as the kit declares them, and the numbers that stand for things."""

from enum import IntEnum
from typing import Any

import numpy as np

from sim.bots.solving.steps import Explorable, position_of
from sim.compile.layout import Lasts, Seen, array, fields
from sim.frontend.declarations.models import fields_for
from sim.kit import choice, column, setting, words

FACE_NAMES = ("pipe", "fist", "tomahawk", "knives", "both")
TRAITS = ("iron_fist", "master_knives", "no_peace")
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


class Settings:
    sixth_face = choice("both", "P1: the combat die's sixth face", FACE_NAMES)
    lost_tomahawk = choice(
        "no_effect", "P4: whether a fighter who threw and missed fights without his tomahawk", ("no_effect", "disarms")
    )
    pipe_vs_iron_fist = choice("fist", "P8: against a pipe the iron fist wins, or there is peace", ("fist", "peace"))
    master_knives_vs_both = choice(
        "knives", "P10: who wins when a master's knives meet the face with both weapons", ("knives", "both")
    )
    places = setting(4, "P2: places round the pillar, an even number", 4, 12)
    laps = setting(3, "P3: laps of the dance", 0, 50)
    throw_die = setting(6, "P5: sides of the dice rolled for a throw", 2, 20)
    max_moves = setting(100, "P6: turns after the dance before a standoff", 1, 1000)
    max_exchanges = setting(1000, "P15: exchanges before a standoff", 1, 10_000)


class Fighters:
    modifier = column(-99, 99)
    traits = words(*TRAITS)


Setup: Any = fields_for(Settings, Fighters, 2)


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
    mover_wins = array(np.int64, 3, lasts=Lasts.TALLY)


POSITION = position_of(Position)
