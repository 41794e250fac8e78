"""What the end of a game is worth to a bot in a rollout or in training."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sim.compile.bits import count_bits, load_word
from sim.compile.jit import rule
from sim.compile.layout import Pinned, array, blank, number
from sim.contract.machine import Machine
from sim.contract.totals import WINNERS
from sim.core.state import MAX_PLAYERS

WIN = 1 << 16


class Scoring:
    """The part of a record that calls a game's kernel by its address, and reads its outcome."""

    kernel_at = number()
    outcome_at = number()
    winner_at = number()
    winners_at = number()
    ending_at = number()
    unfinished = number()  # That ending's number, or -1.
    draw_score = number()
    fair_score = array(np.float64)  # What a critic counts from.
    first_seats = number()  # As a set: one of each side.


@rule
def score_of(s: Scoring, p: int) -> int:
    """Sides that share a win split it."""
    if s.winners_at:
        winners = load_word(s.winners_at) & ((1 << MAX_PLAYERS) - 1)
    else:
        winners = (1 << ((load_word(s.winner_at) + 1) & 0xFF)) >> 1
    if winners:
        return WIN * ((winners >> p) & 1) // max(count_bits(winners & s.first_seats), 1)
    return 0 if load_word(s.ending_at) & 0xFF == s.unfinished else s.draw_score  # It must not pay to stall.


def draw_score(sides: int) -> float:
    """A game that nobody wins is worth a fair share, unless all play together."""
    return 1 / sides if sides > 1 else 0.0


def link_scoring(pinned: Pinned, machine: Machine, teams: Sequence[int], unfinished: int) -> None:
    outcomes: Any = blank(machine.outcome, 2)  # A word is read at each field, so there must be room after the last.
    s = pinned.s
    fields = outcomes.dtype.fields
    s.kernel_at = machine.address()
    s.outcome_at = pinned.keeps(Pinned(outcomes))
    s.winner_at = s.outcome_at + fields["winner"][1]
    s.draw_score = round(WIN * draw_score(len(set(teams))))
    s.fair_score = 1 / max(len(set(teams)), 2)
    s.first_seats = sum(1 << teams.index(team) for team in set(teams))
    s.winners_at = s.outcome_at + fields[WINNERS][1] if WINNERS in fields else 0
    s.ending_at = s.outcome_at + fields["ending"][1]
    s.unfinished = unfinished
