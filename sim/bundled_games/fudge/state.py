"""A conflict's record, and the numbers that stand for things in it."""

from enum import IntEnum

import numpy as np

from sim.bots.solving.steps import Explorable
from sim.bundled_games.fudge.ladder import MAX_RATINGS
from sim.compile.layout import Lasts, Seen, array, fields, flag, number

MAX_SIDES = 12
MAX_DICE = 6
CURVE_ROUNDS = 60
MOST_WOUNDS = 12  # Worse ones share its row of the table.
LAST_STANDING, DRAW, UNFINISHED = range(3)
ACTION_LINES, SPEND_LINES, TARGET_LINES, ALLY_LINES = range(4)


class Action(IntEnum):
    ORDINARY = 0
    ATTACK = 1
    DEFEND = 2
    RESCUE = 3


class Spend(IntEnum):
    ENEMY = 0
    SELF = 1


class Feature(IntEnum):
    STANDING = 0
    MARGIN = 1
    CAP = 2
    LEVEL = 3
    INITIATIVE = 4
    WILL = 5
    COVER = 6
    FRONTS = 7
    IMPROVED = 8
    ACTED = 9
    RESULT = 10
    AIMS_AT_ME = 11
    ROUND = 12
    ALLIES = 13
    ENEMIES = 14
    ENEMIES_TO_ACT = 15


class Note(IntEnum):
    START = 0
    UNFIT = 1
    ROUND = 2
    FRONTS = 3
    ROLL = 4
    STANDING = 5
    COVER = 6
    BLOW = 7
    IMPROVES = 8
    CAPPED = 9
    WILL = 10
    DROPS = 11


@fields(Lasts.MATCH, Seen.BY_ALL)
class Numbers:
    """The settings that go into the record as they are."""

    terrible = number()
    will_rolls = flag()
    max_rounds = number()
    dice = number()
    front_penalty = number()
    pure_factor = number()
    superb = number()
    blow_wound = number()
    improvement = number()
    dropout_wound = number()
    will_needs = number()
    will_recovery = number()


def _each_side() -> np.ndarray:
    return array(np.int64, MAX_SIDES)


@fields(Lasts.MATCH, Seen.BY_ALL)
class Setup:
    either = flag()
    last_clock = number()
    least_result = number()
    roll_count = number()
    roll_total = array(np.int8, 3**MAX_DICE)
    total_chance = array(np.float64, 2 * MAX_DICE + 1)

    side_count = number()
    has_flanks = flag()  # Some side may have a second front.
    team = _each_side()
    teammates = _each_side()  # Sets of sides. This one has the side itself.
    first_level = _each_side()
    first_standing = _each_side()
    first_cover = _each_side()
    first_aim = _each_side()
    initiative = _each_side()
    will = _each_side()
    direction = _each_side()
    added_fronts = _each_side()  # Only a study adds any.
    worst_wound = _each_side()
    rating_count = _each_side()
    ratings = array(np.int8, MAX_SIDES, MAX_RATINGS)


@fields(Lasts.GAME, Seen.BY_ALL)
class Position:
    begun = array(np.int8)
    clock = array(np.int16)  # The round as bots see it. The solver stops it where no bot can tell the difference.
    fighting = array(np.int16)
    waiting = array(np.int16)  # The places in `order` of those who have yet to act in this round.
    acted = array(np.int16)
    order = _each_side()
    level = _each_side()
    standing = array(np.int16, MAX_SIDES)
    cap = array(np.int16, MAX_SIDES)
    cover = array(np.int8, MAX_SIDES)
    improved = array(np.int8, MAX_SIDES)
    result = array(np.int16, MAX_SIDES)
    aim = array(np.int8, MAX_SIDES)
    wound = array(np.int32, MAX_SIDES)
    fronts = _each_side()
    pressed_from = _each_side()
    ally = number()


@fields(Lasts.TALLY, Seen.BY_NOBODY)
class Tally:
    actions = array(np.int64, MAX_SIDES, len(Action))
    wounds = array(np.int64, MAX_SIDES, MOST_WOUNDS + 1)
    wound_sum = _each_side()
    dropped = _each_side()
    unfit = _each_side()
    standing_sum = array(np.int64, CURVE_ROUNDS + 1, MAX_SIDES)
    standing_seen = array(np.int64, CURVE_ROUNDS + 1, MAX_SIDES)


class State(Explorable, Numbers, Setup, Position, Tally):
    pass
