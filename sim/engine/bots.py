"""Where the lines of strategy files lie in a record."""

import numpy as np

from sim.engine.record import array

MAX_PLAYERS = 8
MAX_LISTS = 6
MAX_LINES = 64


class Lines:
    """By player, list and line. A chance is (hits, out of), or (0, 0) for none."""

    line_count = array(np.int8, MAX_PLAYERS, MAX_LISTS)
    line_action = array(np.int8, MAX_PLAYERS, MAX_LISTS, MAX_LINES)
    line_condition = array(np.int32, MAX_PLAYERS, MAX_LISTS, MAX_LINES)
    line_amount = array(np.int32, MAX_PLAYERS, MAX_LISTS, MAX_LINES)
    line_chance = array(np.int16, MAX_PLAYERS, MAX_LISTS, MAX_LINES, 2)
