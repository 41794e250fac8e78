"""The base of every game's record.

A designer's game shares one record with it, and his names cannot begin with `_`. So the name of any field that is
added here must, or it could take one that a released program uses.
"""

import numpy as np

from sim.compile.layout import Lasts, Seen, array, fields, flag, number
from sim.core.dice import Dice

MAX_PLAYERS = 12
MAX_LOG = 8192
MAX_CALLBACKS = 72
MEMORY = 16
MAX_MOVES = 4096
MAX_ANSWERS = 10_000  # In one turn.
MAX_SPANS = 1024


@fields(Lasts.TURN, Seen.BY_NOBODY)
class Decisions:
    # Sets of players: those who pick at random, those at whose decisions the game stops, and both together.
    _random = number(Lasts.MATCH)
    _asked = number(Lasts.MATCH)
    _steered = number(Lasts.MATCH)

    # The decision at which it stopped.
    _player = number()
    _question = number()
    _suggested = number()
    _move_count = number()
    _moves = array(np.int64, MAX_MOVES)

    # What was answered since the turn began.
    _answer_count = number()
    _answers_read = number()
    _answers = array(np.int64, MAX_ANSWERS)


@fields(Lasts.TURN, Seen.BY_NOBODY)
class Snapshots:
    _span_count = number()
    _spans = array(np.int64, MAX_SPANS, 2)  # The offset and length of each part of the record that a snapshot holds.
    _snapshot_at = number()  # If it is not 0, the kernel begins from the snapshot there, and renews it at each turn.
    _turns_played = number(Lasts.GAME)  # Counted only then.


@fields(Lasts.TURN, Seen.BY_NOBODY)
class BaseState(Dice, Decisions, Snapshots):
    """While `stepping`, the kernel logs what it does and returns after each turn."""

    stepping = flag()
    under_way = flag(Lasts.GAME)
    game = number(Lasts.GAME)
    log_count = number()
    log = array(np.int64, MAX_LOG, 5)

    # Where per-round records go, if they are wanted, and how many fit there.
    marks_at = number()
    marks_room = number()
    mark_count = number()

    # Users' Python bots: a key to each function, its address in this process, and each player's own notes.
    _callback_count = number(Lasts.MATCH)
    _callback_key = array(np.int64, MAX_CALLBACKS, lasts=Lasts.MATCH)
    _callback_address = array(np.int64, MAX_CALLBACKS)
    _callback_table = array(np.int64, MAX_CALLBACKS)  # Where one that looks things up has its table.
    memory = array(np.float64, MAX_PLAYERS, MEMORY, lasts=Lasts.GAME)
