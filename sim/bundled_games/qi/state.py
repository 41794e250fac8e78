"""The record of a bout or a day, and the numbers that stand for things in it.

Fighters are numbered through both sides, the first player's first. A set of them is a bit mask.
"""

from enum import IntEnum

import numpy as np

from sim.bots.solving.steps import Explorable
from sim.compile.layout import Lasts, Seen, array, fields, flag, number

MAX_TEAM = 8
MAX_FIGHTERS = 2 * MAX_TEAM
MAX_ROUNDS = 9
MAX_QI = 9
MAX_HOURS = 24

DECISION, FLIGHT, CONCESSION, AGREEMENT, SURPRISE, DAY, NO_BOUT, DRAW = range(8)
OPENING, FIGHTING, WAITING = range(3)
# Within a round.
STOPPING, DECLARING, ROLLING, ORDERING = range(4)
IN_BOUT, FLED, CONCEDED, ABSENT = range(4)
UNHARMED, MINIMAL, SIGNIFICANT, LIGHT, UNCONSCIOUS = range(5)
FOUGHT, SPARRED, AVOIDED, OVER_LIMIT, NOBODY_ABOUT, SURPRISED, STARED = range(7)
MEETINGS = 7
DECLARE_LINES, TARGET_LINES, ORDER_LINES, STOP_LINES, ENGAGE_LINES = range(5)


class Declare(IntEnum):
    DEFEND = 0
    ATTACK = 1
    AREA = 2
    CONCEDE = 3
    FLEE = 4


class Order(IntEnum):
    SECOND = 0
    FIRST = 1


class Stop(IntEnum):
    CONTINUE = 0
    STOP = 1


class Engage(IntEnum):
    FIGHT = 0
    AVOID = 1


class Feature(IntEnum):
    ATTACK = 0
    DEFENCE = 1
    SENIOR = 2
    OKAMI = 3
    WOUND = 4
    QI = 5
    BOUTS = 6
    SCORE = 7
    AGAINST = 8
    HITS = 9
    SHIELDED = 10
    ATTACKS = 11
    DEFENDS = 12
    FLEES = 13
    ATTACKERS = 14
    ROUND = 15
    ROUNDS_LEFT = 16
    LEAD = 17
    INITIATOR = 18
    ALLIES = 19
    OPPONENTS = 20
    ATTACKED_BY_OTHER = 21
    HOUR = 22


class Note(IntEnum):
    SHIELD = 0
    SURPRISE = 1
    ROUND = 2
    DECLARES = 3
    DIE = 4
    ROLL = 5
    HIT = 6
    HOLDS = 7
    CHASE = 8
    SCORES = 9
    TOSS = 10
    ORDER = 11
    BOUT_ENDS = 12
    DAMAGE = 13
    MEETING = 14
    FEEDS = 15
    CANTEEN = 16
    CONDITION = 17
    INTERRUPTED = 18


@fields(Lasts.MATCH, Seen.BY_ALL)
class Numbers:
    """The fields of `Settings` that go by the same names."""

    die_sides = number()
    significant_from = number()
    light_from = number()
    shield_bonus = number()
    initiator_shield_percent = number()
    target_shield_percent = number()
    surprise_percent = number()
    answer_percent = number()
    answer_unseen_percent = number()
    catch_percent = number()
    interruption_percent = number()
    full_qi = number()
    day_hours = number()
    max_bouts = number()
    minutes_apart = number()
    encounters = number()
    company_percent = number()
    sparring_percent = number()
    rest_minutes = number()
    canteen_minutes = number()
    healing_minutes = number()
    unconscious_minutes = number()


@fields(Lasts.MATCH, Seen.BY_ALL)
class Setup:
    is_day = flag()
    best_die = flag()
    hitter_first = flag()
    bout_rounds = number()
    feeding_harm = number()
    penalty = array(np.int64, LIGHT + 1)

    fighter_count = number()
    side_from = array(np.int64, 3)
    side = array(np.int8, MAX_FIGHTERS)
    attack = array(np.int8, MAX_FIGHTERS)
    defence = array(np.int8, MAX_FIGHTERS)
    dice = array(np.int8, MAX_FIGHTERS)
    senior = array(np.int8, MAX_FIGHTERS)
    okami = array(np.int8, MAX_FIGHTERS)
    beast = array(np.int8, MAX_FIGHTERS)
    unseen = number()
    first_qi = array(np.int8, MAX_FIGHTERS)
    first_wound = array(np.int8, MAX_FIGHTERS)


@fields(Lasts.GAME, Seen.BY_ALL)
class Position:
    # Fixed for the length of a bout.
    initiator = number()
    sparring = flag()
    qi = array(np.int8, MAX_FIGHTERS)
    wound = array(np.int8, MAX_FIGHTERS)

    stage = array(np.int8)
    round_number = array(np.int8)
    phase = array(np.int8)
    declared = array(np.int8)
    first = array(np.int8)  # The side that declares first.
    holder = array(np.int8)  # Q6: the side that has the choice.
    action = array(np.int8, MAX_FIGHTERS)
    shield = array(np.int8, MAX_FIGHTERS)
    score = array(np.int8, MAX_FIGHTERS)
    against = array(np.int8, MAX_FIGHTERS)
    hits = array(np.int8, MAX_FIGHTERS)
    out = array(np.int8, MAX_FIGHTERS)
    spent = array(np.int8, MAX_FIGHTERS)
    hit_by = array(np.int32, MAX_FIGHTERS)

    # These change too, but one against one they cannot matter.
    target = array(np.int8, MAX_FIGHTERS)
    area_barred = number()

    roll = array(np.int64, MAX_FIGHTERS)
    won = number()
    lost = number()
    tied = number()

    minute = number()
    bouts_won = array(np.int64, 2)
    bouts = array(np.int64, MAX_FIGHTERS)
    away_until = array(np.int64, MAX_FIGHTERS)
    resting_since = array(np.int64, MAX_FIGHTERS)
    healing_since = array(np.int64, MAX_FIGHTERS)


@fields(Lasts.TALLY, Seen.BY_NOBODY)
class Tally:
    """By side. Damage goes by level, and by whether it was bodily."""

    scores = array(np.int64, 2, MAX_ROUNDS + 1, MAX_ROUNDS + 1)
    damage = array(np.int64, 2, LIGHT + 1, 2)
    qi_seen = array(np.int64, 2, MAX_HOURS + 1, MAX_QI + 1)
    meetings = array(np.int64, MEETINGS)


class State(Explorable, Numbers, Setup, Position, Tally):
    pass


_EACH = ("action", "shield", "score", "against", "hits", "out", "spent", "hit_by")
POSITION = (
    *((name, 0) for name in ("stage", "round_number", "phase", "declared", "first", "holder")),
    *((name, fighter) for name in _EACH for fighter in (0, 1)),
)
