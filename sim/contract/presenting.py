"""Showing a decision to a person: the table as he may see it, the question, and a label for each move."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.compile.layout import Seen, fields_of
from sim.sheets.loading import Content
from sim.sheets.rows.table_spec import LABELS
from sim.sheets.rows.tables import Row as CardRow

HIDDEN = -1
_HEAPS = ("discard", "grave", "trash", "compost", "exile", "waste")
_OWNER = re.compile(r"player (\d+)")


class Visible:
    """A record as one player may see it, by its fields' declarations. Presenters are given nothing else.

    With `shows_cards`, every card lies face up.
    """

    def __init__(self, s: Any, layout: type, seat: int, shows_cards: bool = False) -> None:
        self._s = s
        self._fields = fields_of(layout)
        self._seat = seat
        self._viewer = 0 if shows_cards else 1 << seat  # The functions of zones answer as they do to this player's bot.
        self._stale = self._heeded = 0  # A decision has brought the auras up to date.

    def __getattr__(self, name: str) -> Any:
        if name not in self._fields or self._fields[name].seen is Seen.BY_NOBODY:
            raise AttributeError(f"a player cannot see a field named '{name}'")
        value = self._s[name]
        if self._fields[name].seen is Seen.BY_OWNER:
            value, own = np.full_like(value, HIDDEN), value[self._seat]
            value[self._seat] = own
        return value if value.ndim else value.item()


class Piece(NamedTuple):
    """A card, or so many like copies. `values` are its cells under their headings, and `note` is what has changed.

    `health` is what it has, and the most that it may. A move names the card by its `key`.
    """

    name: str
    kind: str = ""
    text: str = ""
    values: Sequence[tuple[str, str]] = ()
    health: tuple[int, int] | None = None
    note: str = ""
    copies: int = 1
    key: str = ""


class Row(NamedTuple):
    """The cards that a player can see in one zone, and how many more it has."""

    title: str
    pieces: list[Piece]
    unseen: int = 0
    is_hand: bool = False
    is_deck: bool = False

    @property
    def is_heap(self) -> bool:
        """Whether its cards can lie in a heap: it is a deck, or its name says that they are done with."""
        return self.is_deck or any(word in self.title for word in _HEAPS)


class Seat(NamedTuple):
    """What lies before one player. `score` is its name, what he has, and what he needs."""

    player: int
    numbers: dict[str, Any]
    notes: list[str]
    rows: list[Row]
    score: tuple[str, int, int] | None = None


class Board(NamedTuple):
    """The table as a player sees it. `facts` and `rows` are nobody's own.

    `dice` are the faces that show, under the name of the place where they lie. `event` is what is under way.
    """

    facts: dict[str, Any]
    seats: list[Seat]
    rows: Sequence[Row] = ()
    dice: Sequence[tuple[str, list[str]]] = ()
    event: str = ""
    settings: Mapping[str, Any] | None = None


def printed_piece(content: Content, row: CardRow) -> Piece:
    """Return a card as its sheet has it, with the columns that no rule reads."""
    table = content.tables[row.spec.name]
    headings = dict(zip(table.header, table.sheet.rows[table.top], strict=False)) if table.header else {}
    cells = ((key, cell) for key, cell in row.cells.items() if cell and key not in (*LABELS, "copies"))
    return Piece(row.card.name, values=[(headings.get(key, key).replace("_", " "), cell) for key, cell in cells])


def _fighter(cells: dict[str, Any]) -> Piece:
    texts = {key: ", ".join(map(str, cell)) if isinstance(cell, list) else cell for key, cell in cells.items()}
    shown = ((key, "yes" if cell is True else str(cell)) for key, cell in texts.items() if cell or type(cell) is int)
    values = [(key.replace("_", " ").capitalize(), cell) for key, cell in shown if key not in ("player", "name")]
    return Piece(str(cells.get("name", "")), values=values)


class Presenter(ABC):
    def board(self, s: Any, seat: int) -> Board:
        """Return the same as `view`, for a page that draws the table. A row that names its `player` is in his panel."""
        facts = self.view(s, seat)
        pieces = defaultdict[int, list[Piece]](list)
        for key, rows in list(facts.items()):
            rows = rows if isinstance(rows, list) else ()
            owners = [_OWNER.fullmatch(str(row.get("player"))) if isinstance(row, dict) else None for row in rows]
            if owners and all(owners):
                for owner, row in zip(filter(None, owners), facts.pop(key), strict=True):
                    pieces[int(owner[1]) - 1].append(_fighter(row))
        return Board(facts, [Seat(p, {}, [], [Row("", own)]) for p, own in sorted(pieces.items())])

    def cards_in_move(self, s: Any, seat: int, question: int, move: int) -> list[str]:
        """Return the keys of the pieces that a person clicks, in turn, to make this move."""
        return []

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
