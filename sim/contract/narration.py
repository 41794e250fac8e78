"""Telling a game from its kernel's log."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from enum import IntEnum
from typing import Any, NamedTuple, Self

from sim.core.state import MAX_LOG

HEADING, TURN, DETAIL = range(3)
EVERYONE = -1


class Line(NamedTuple):
    """Players outside the set `seen_by` are told `otherwise`, or nothing if that is empty."""

    depth: int
    text: str
    seen_by: int = EVERYONE
    otherwise: str = ""


Lines = Sequence[Line | tuple[int, str]]
Told = str | Lines | None


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


class BaseNarrator:
    """A subclass has a method for each of its `notes`, named after it, that takes the note's four numbers."""

    notes: type[IntEnum]
    in_python = False  # Its game must be played in plain Python to be told.
    s: Any

    def opening(self) -> Lines:
        return []

    def listening(self) -> AbstractContextManager[object]:
        """Each turn is played within this."""
        return nullcontext()

    def told(self, s: Any) -> Iterator[Line | tuple[int, str]]:
        """What happened in the turn that has just been played, or in as much of it as has."""
        self.s = s
        for what, *details in s.log[: s.log_count].tolist():
            told: Told = getattr(self, self.notes(what).name.lower())(*details)
            yield from [(DETAIL, told)] if isinstance(told, str) else told or ()
        if s.log_count > MAX_LOG:
            yield DETAIL, f"({s.log_count - MAX_LOG} more things happen here, too many to tell.)"

    def closing(self) -> Lines:
        """Follows the last turn's `told`."""
        return []

    def fork(self) -> Self:
        """One that can go on from here without disturbing this one."""
        other = copy.copy(self)
        vars(other).update({name: value.copy() for name, value in vars(self).items() if isinstance(value, list)})
        return other
