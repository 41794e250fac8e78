"""The fields that every game of a designer's own has."""

import numpy as np

from sim.compile.layout import Lasts, Seen, array, fields, flag, number
from sim.core.state import MAX_PLAYERS, BaseState

DICE, COIN, DECK = range(3)
NOBODY = NO_CARD = NO_BOT = -1
MAX_CARDS, MAX_DEALT, CURVE_ROUNDS, MAX_NOTES = 1000, 12, 200, 256


@fields(Lasts.MATCH, Seen.BY_ALL)
class _Setup:
    players = number()
    max_rounds = number()
    card_count = number()  # Rows of the table.
    own_endings = number()
    fresh_count = number()
    fresh_cards = array(np.int64, MAX_CARDS)

    bot_of = array(np.int64, MAX_PLAYERS, seen=Seen.BY_NOBODY)
    _lists_moves = number(seen=Seen.BY_NOBODY)  # The players whose bots take `moves`.
    _remembers = flag(seen=Seen.BY_NOBODY)  # Some bot takes `memory`.


@fields(Lasts.GAME, Seen.BY_ALL)
class _InPlay:
    round_number = number()
    over = flag()
    cards_left = number()
    seat = number()
    winner = number()
    ending = number()
    turn_number = number()

    draw_pile = array(np.int64, MAX_CARDS, seen=Seen.BY_NOBODY, used="fresh_count")
    discard_count = number()
    discard_pile = array(np.int64, MAX_CARDS, seen=Seen.BY_NOBODY, used="fresh_count")
    first_hands = array(np.int64, MAX_PLAYERS, MAX_DEALT, seen=Seen.BY_NOBODY, used="players")
    _notes = array(np.int64, MAX_PLAYERS, MAX_NOTES, seen=Seen.BY_NOBODY, used="players")  # Each bot's `memory`.


@fields(Lasts.TALLY, Seen.BY_NOBODY)
class KitState(BaseState, _Setup, _InPlay):
    dealt_count = array(np.int64, MAX_CARDS, lasts=Lasts.TOTAL)
    dealt_wins = array(np.int64, MAX_CARDS, lasts=Lasts.TOTAL)
    _ignored_wins = array(np.int64, 1)  # Calls of `win` for another player, in a game that was won already.
    curve_games = array(np.int64, CURVE_ROUNDS)
    curve_sum = array(np.int64, CURVE_ROUNDS, MAX_PLAYERS)
