"""Games that are played on their real kernels, with the dice that a test names."""

import csv
from fractions import Fraction
from itertools import accumulate, count
from math import prod
from operator import mul
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sim.compile.layout import blank
from sim.core.dice import word_at
from sim.frontend.declarations.base_fields import COIN, DICE
from sim.frontend.python.callbacks import linked
from sim.frontend.words import number_of
from tests.helpers import write_strategy


class Die(NamedTuple):
    face: int
    sides: int = 6


YES, NO = Die(1, 100), Die(100, 100)  # For a percentage.


def write_fighters(fighters, table="fighters", **defaults):
    rows = [{"id": key, "name": key.upper(), **defaults, **columns} for key, columns in fighters.items()]
    Path("deck").mkdir(exist_ok=True)
    with Path(f"deck/{table}.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)
    return "deck"


def load_script(s, stream, script):
    s.script[stream, : len(script)], s.script_length[stream], s.script_read[stream] = script, len(script), 0


def specs(teams, bots):
    """A bot is a strategy's name or text."""
    files = [write_strategy(bot, f"bot{p}") if "=" in bot else bot for p, bot in enumerate(bots)]
    return [f"{team}:{file}" for team, file in zip(teams, files, strict=True)]


def at_stage(name):
    return lambda s: s.stage == number_of(name)


def _as_dice(dice):
    return [die if isinstance(die, Die) else Die(die) for die in dice]


def _cup_of(dice):
    """The word from which a turn takes these faces: they are the digits of a fraction."""
    share = Fraction(1, 2)
    for face, sides in reversed(dice):
        share = (face - 1 + share) / sides
    return np.uint64(int(share * 2**64)).astype(np.int64)


class Scripted:
    """A game of the kit. `opening` has the dice of `start`, and a bare number is the face of a d6."""

    def __init__(self, match, opening=()):
        self.match = match
        self.states = linked(match.machine.state, match.pack())
        self.s = self.states[0]
        self.s.stepping = True
        self.outcomes = blank(match.machine.outcome)
        self._start(_as_dice(opening))

    def _step(self, game=0):
        self.s.log_count = 0
        self.match.machine.compiled()(self.states, self.outcomes, game)

    def _start(self, dice):
        """The first dice go by the game's number, so games are begun until one has these."""
        for game in count():
            self.s.under_way = False
            self.s._steps_left = 1
            self._step(game)
            assert self.s._taken[DICE] == prod(die.sides for die in dice)
            if self._first_faces(dice) == dice:
                return

    def _first_faces(self, dice):
        share = Fraction(int(word_at(self.s.game_key, -2 - DICE)) % 2**64, 2**64)
        rolled = []
        for die in dice:
            face, share = divmod(share * die.sides, 1)
            rolled.append(Die(face + 1, die.sides))
        return rolled

    def play(self, dice, until=lambda s: False, coin=()):
        """Step until the game ends or `until` holds. Exactly these dice must be rolled."""
        left = _as_dice(dice)
        while self.s.under_way:
            self.s.next_cups[DICE] = _cup_of(left)
            self.s.next_cups[COIN] = _cup_of(_as_dice(coin))
            self._step()
            products = list(accumulate((die.sides for die in left), mul, initial=1))
            assert self.s._taken[DICE] in products
            left = left[products.index(self.s._taken[DICE]) :]
            if not self.s.over and until(self.s):
                break
        assert not left
        return self

    def each(self, field):
        return self.s[field][: self.s.fighters].tolist()

    @property
    def result(self):
        return (self.match.game.endings[self.s.ending], self.s.winner) if self.s.over else None
