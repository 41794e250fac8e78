"""The base of every game's record, what a kernel writes down on request, and the base of the narrators."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Any

import numpy as np

from sim.compile.bits import rarely, store_word
from sim.compile.jit import routine, rule
from sim.compile.layout import array, flag, number
from sim.core.dice import Dice

MAX_LOG = 8192
MAX_PLAYERS = 12
MAX_CALLBACKS = 72
MEMORY = 16
MARK = ("game", "round", "player", "fighter", "value")
HEADING, TURN, DETAIL = range(3)
Told = str | list[tuple[int, str]] | None


class BaseState(Dice):
    """The base of every game's record. While `stepping`, the kernel logs what it does and returns after each step."""

    stepping = flag()
    under_way = flag()
    log_count = number()
    log = array(np.int64, MAX_LOG, 5)
    game = number()
    # Where per-round records go, if they are wanted, and how many fit there.
    marks_at = number()
    marks_room = number()
    mark_count = number()
    # Users' Python bots: a key to each function, its address in this process, and each player's own notes.
    _callback_count = number()
    _callback_key = array(np.int64, MAX_CALLBACKS)
    _callback_address = array(np.int64, MAX_CALLBACKS)
    memory = array(np.float64, MAX_PLAYERS, MEMORY)


@routine
def _write(s: BaseState, what: int, a: int, b: int, c: int, d: int) -> None:
    if s.log_count < MAX_LOG:
        s.log[s.log_count, 0] = what
        s.log[s.log_count, 1] = a
        s.log[s.log_count, 2] = b
        s.log[s.log_count, 3] = c
        s.log[s.log_count, 4] = d
    s.log_count += 1


@rule
def note(s: BaseState, what: int, a: int, b: int, c: int, d: int) -> None:
    if rarely(s.stepping):
        _write(s, what, a, b, c, d)


@routine
def _write_mark(s: BaseState, round_number: int, p: int, fighter: int, value: int) -> None:
    if s.mark_count < s.marks_room:
        for i, word in enumerate((s.game, round_number, p, fighter, value)):
            store_word(s.marks_at + 8 * (len(MARK) * s.mark_count + i), word)
    s.mark_count += 1


@rule
def mark(s: BaseState, round_number: int, p: int, fighter: int, value: int) -> None:
    """A row of the per-round records: where a player, or one of his fighters, stands at the end of a round."""
    if rarely(s.marks_at):
        _write_mark(s, round_number, p, fighter, value)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


class BaseNarrator:
    """A subclass has a method for each of its `notes`, named after it, that takes the note's four numbers."""

    notes: type[IntEnum]
    s: Any

    def told(self, steps: Iterator[Any]) -> Iterator[tuple[int, str]]:
        for self.s in steps:
            for what, *details in self.s.log[: self.s.log_count].tolist():
                told: Told = getattr(self, self.notes(what).name.lower())(*details)
                yield from [(DETAIL, told)] if isinstance(told, str) else told or ()
            if self.s.log_count > MAX_LOG:
                yield DETAIL, f"({self.s.log_count - MAX_LOG} more things happen here, too many to tell.)"
            self.s.log_count = 0
