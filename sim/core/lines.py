"""Where the lines of strategy files lie in a record."""

import numpy as np

from sim.compile.layout import Lasts, Seen, array, fields, flag, number
from sim.core.expression_machine import Programs
from sim.core.state import MAX_MOVES, MAX_PLAYERS, BaseState

MAX_LISTS = 12
MAX_LINES = 64


@fields(Lasts.MATCH, Seen.BY_NOBODY)
class Lines:
    """The lines of the strategy files, by player, list and line. A chance is (hits, out of), or (0, 0) for none."""

    line_count = array(np.int8, MAX_PLAYERS, MAX_LISTS)
    line_action = array(np.int8, MAX_PLAYERS, MAX_LISTS, MAX_LINES)
    line_condition = array(np.int32, MAX_PLAYERS, MAX_LISTS, MAX_LINES)
    line_amount = array(np.int32, MAX_PLAYERS, MAX_LISTS, MAX_LINES)
    line_chance = array(np.int16, MAX_PLAYERS, MAX_LISTS, MAX_LINES, 2)

    coin_said_no = flag(Lasts.TURN)  # A line would have applied, but for its chance.
    options = array(np.int16, MAX_MOVES, lasts=Lasts.TURN)  # What a list of scores is choosing among.


@fields(Lasts.TURN, Seen.BY_NOBODY)
class Deciding(BaseState, Programs, Lines):
    """The words of a line are about `me`, the fighter who decides, and the `other` whom he has in mind."""

    me = number(seen=Seen.BY_ALL)
    other = number()
    scored_before = flag()
    first_score = array(np.float64, 64)
