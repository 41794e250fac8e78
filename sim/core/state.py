"""The base of every game's record.

A designer's game shares one record with it, and his names cannot begin with `_`. So the name of any field that is
added here must, or it could take one that a designer's game uses.
"""

import numpy as np

from sim.compile.layout import Lasts, Seen, array, fields, flag, leading, number
from sim.core.dice import Dice

MAX_PLAYERS = 12
MAX_LOG = 8192
MAX_CALLBACKS = 72
MEMORY = 16
MAX_MOVES = 4096
MAX_ANSWERS = 10_000  # In one turn.
MAX_SPANS = 1024
MAX_TRAIL = 128
MAX_HISTORY = 400
# Of a search's decisions: all, those that it left to its script, and those at which it found too few deals that fit.
SEARCHED, FELL_BACK, UNFITTED = range(3)


@fields(Lasts.TURN, Seen.BY_NOBODY)
class Decisions:
    # Sets of players: those who pick at random, those for whom a function decides, those at whose decisions the game
    # stops, and all three together.
    _random = number(Lasts.MATCH)
    _delegated = number(Lasts.MATCH)
    _asked = number(Lasts.MATCH)
    _steered = number(Lasts.MATCH)

    # Each such function's address in this process, and that of the record in which it works.
    _decider_at = array(np.int64, MAX_PLAYERS)
    _workspace_at = array(np.int64, MAX_PLAYERS)
    _last_move = array(np.int64, MAX_PLAYERS, lasts=Lasts.GAME)  # These two are kept only for such players.
    _decisions_made = number(Lasts.GAME)  # Those with more than one move.

    # The decision that is put to one, or at which the game stopped.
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
    _turns_played = number(Lasts.GAME)  # Counted only then, and for a search.


@fields(Lasts.TURN, Seen.BY_NOBODY)
class Searching:
    """A search plays the turn again from its start, so that is kept, with what each searcher has answered since."""

    _searching = number(Lasts.MATCH)
    _turn_start_at = number()
    _has_begun = flag()  # Until then there is no such snapshot, and a search begins the game anew.
    _trail_length = array(np.int64, MAX_PLAYERS)
    _trail = array(np.int64, MAX_PLAYERS, MAX_TRAIL, 2)  # Questions and moves.

    # Every move of the game so far, where a search is to deal only what fits them.
    _history_room = number(Lasts.MATCH)
    _history_length = number(Lasts.GAME)
    _history = array(np.int64, MAX_HISTORY, lasts=Lasts.GAME, used="_history_room")
    _searches = array(np.int64, 3, lasts=Lasts.TALLY)

    _is_rollout = flag()  # This is the copy on which a search plays.
    _steps_left = number()  # If it is not 0, the kernel returns after so many turns. A game's start counts as one.


@leading
@fields(Lasts.TURN, Seen.BY_NOBODY)
class BaseState(Dice, Decisions, Snapshots, Searching):
    """The fields that every game has. While `stepping`, the kernel logs what it does and returns after each turn."""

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


class Outcome:
    """The base of what a kernel writes for each game."""

    rounds = array(np.int32)
    winner = array(np.int8)  # A player's place, or -1.
    ending = array(np.int8)  # A place in `Game.endings`.
    cut_short = flag()  # Effects that kept setting each other off were stopped.
