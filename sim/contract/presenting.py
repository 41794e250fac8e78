"""Showing a decision to a person: the table as he may see it, the question, and a label for each move."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.compile.layout import Seen, fields_of

HIDDEN = -1


class Visible:
    """A record as one player may see it, by its fields' declarations. Presenters are given nothing else."""

    def __init__(self, s: Any, layout: type, seat: int) -> None:
        self._s = s
        self._fields = fields_of(layout)
        self._seat = seat

    def __getattr__(self, name: str) -> Any:
        if name == "_viewer":  # The functions of zones then answer as they do to this player's bot.
            return 1 << self._seat
        if name not in self._fields or self._fields[name].seen is Seen.BY_NOBODY:
            raise AttributeError(f"a player cannot see a field named '{name}'")
        value = self._s[name]
        if self._fields[name].seen is Seen.BY_OWNER:
            value, own = np.full_like(value, HIDDEN), value[self._seat]
            value[self._seat] = own
        return value if value.ndim else value.item()


class Piece(NamedTuple):
    """A card on the table or in the hand. `health` is what it has, and the most that it may."""

    name: str
    kind: str
    text: str
    health: tuple[int, int] | None = None
    note: str = ""


class Seat(NamedTuple):
    """What lies before one player. `score` is its name, what he has, and what he needs. Of his `hand`, others know only
    how many cards it has."""

    player: int
    score: tuple[str, int, int]
    notes: list[str]
    pieces: list[Piece]
    hand: list[Piece | None]


class Board(NamedTuple):
    """The table as a player sees it.

    `dice` are the faces that show, under the name of the place where they lie. `event` is what is under way.
    """

    facts: dict[str, Any]
    dice: dict[str, list[str]]
    event: str
    seats: list[Seat]


class Presenter(ABC):
    def board(self, s: Any, seat: int) -> Board | None:
        """The same as `view`, for a page that draws the table. With None, it shows the view's own tables."""
        return None

    @abstractmethod
    def view(self, s: Any, seat: int) -> dict[str, Any]:
        """Plain data. The terminal shows a list of dicts as a table, and leaves out whatever is empty."""

    @abstractmethod
    def question(self, question: int) -> str: ...

    @abstractmethod
    def label(self, s: Any, seat: int, question: int, move: int) -> str: ...


def told_apart(names: Sequence[str]) -> list[str]:
    """Namesakes get numbers."""
    return [f"{name} #{names[: i + 1].count(name)}" if names.count(name) > 1 else name for i, name in enumerate(names)]
