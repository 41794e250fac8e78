"""The fields that every game of a designer's own has."""

import numpy as np

from sim.compile.layout import Lasts, Seen, array, fields, flag, number
from sim.core.dice import MAX_BRANCHES
from sim.core.state import MAX_PLAYERS, BaseState
from sim.frontend.declarations.basics import MAX_PARAMETERS

DICE, COIN, DECK = range(3)
NOBODY = NO_INDEX = NO_BOT = -1
FOLLOWS_LISTS = 1 << 20  # As a bot: his strategy file has the lists that the game declares.
MAX_CHARTED = 16  # Players or fighters.
MAX_CARDS = 1000
MAX_DEALT = 12
CURVE_ROUNDS = 200
MAX_ROUNDS = 100_000
MAX_NOTES = 256
MAX_ENDINGS = 100
MAX_CURVES = 8
MAX_EXTRA_TURNS = 10_000
MAX_LISTS_LENGTH = 1 << 17
HEARD = 6  # The latest values of each thing that is said.


@fields(Lasts.MATCH, Seen.BY_ALL)
class _Setup:
    players = number()
    max_rounds = number()
    own_endings = number()
    _team = array(np.int64, MAX_PLAYERS)  # Each player's, as a set.
    _ending_words = array(np.int64, MAX_ENDINGS + 1)
    _loss = number()  # Its place among the endings.

    bot_of = array(np.int64, MAX_PLAYERS, seen=Seen.BY_NOBODY)
    _lists_moves = number(seen=Seen.BY_NOBODY)  # The players whose bots take `moves`.
    _notes_length = number(seen=Seen.BY_NOBODY)  # It is 0 unless some bot takes `memory`.
    _parameters = array(np.int64, MAX_PLAYERS, MAX_PARAMETERS, seen=Seen.BY_NOBODY)


@fields(Lasts.GAME, Seen.BY_ALL)
class _InPlay:
    round_number = number()
    over = flag()
    seat = number()
    winner = number()
    ending = number()
    turn_number = number()
    _winners = number()
    _mover = number()  # Who has the turn that is being played, once it has begun.
    _next = number()
    _passes = number()  # How often the turn has passed in this round.
    _again = flag()
    _is_round_over = flag()  # In a game of steps.
    _extra_turns = number()  # In a row.
    _cut_short = flag()
    _ignored_a_win = flag()  # `win` was called for another player, when the game was won already.

    first_hands = array(np.int64, MAX_PLAYERS, MAX_DEALT, seen=Seen.BY_NOBODY, used="players")
    _notes = array(np.int64, MAX_PLAYERS * MAX_NOTES, seen=Seen.BY_NOBODY, used="_notes_length")  # Bots' `memory`.


@fields(Lasts.TALLY, Seen.BY_NOBODY)
class KitState(BaseState, _Setup, _InPlay):
    _ignored_wins = array(np.int64, 1)  # The games in which a second `win` was ignored.
    curve_games = array(np.int64, CURVE_ROUNDS)
    curve_sum = array(np.int64, CURVE_ROUNDS, MAX_CHARTED)
    _later_curves = array(np.int64, MAX_CURVES - 1, CURVE_ROUNDS, MAX_CHARTED)

    # The lists that the rules are only reading. See `rewriting/list_syntax.py`.
    _lists_length = number(Lasts.TURN)
    _lists = array(np.int64, MAX_LISTS_LENGTH, lasts=Lasts.TURN)
    _naming = number(Lasts.TURN, Seen.BY_ALL)  # Of the moves of a decision: a place among the game's namings.

    # For dealing again: unseen cards by where they lie, the same in their order, and which each stands for.
    _places = array(np.int64, MAX_CARDS + 1, lasts=Lasts.TURN)
    _pool = array(np.int64, MAX_CARDS + 1, lasts=Lasts.TURN)
    _becomes = array(np.int64, MAX_CARDS, lasts=Lasts.TURN)

    # For a solver: the players whose choices are left open, and whether anyone may make a move that is not sensible.
    _solving = number(Lasts.MATCH)
    _lists_all_moves = flag(Lasts.MATCH)
    # At each branch of the turn: who chooses, from 1, in what situation, and which move.
    _choosers = array(np.int64, MAX_BRANCHES, lasts=Lasts.TURN)
    _situations = array(np.int64, MAX_BRANCHES, lasts=Lasts.TURN)
    _moves_taken = array(np.int64, MAX_BRANCHES, lasts=Lasts.TURN)
