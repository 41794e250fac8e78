"""What a game tells the analyses about its design: what can be turned, what can be measured, and how to test a card."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Lineup = tuple[tuple[Any, ...], ...]  # Each player's fighters.
TRIED_COPIES = 2  # Of a card that is in no deck list.


@dataclass(frozen=True)
class Stat:
    """A number on the cards of a table, or several that move together. `tune` takes none below `least`."""

    name: str
    table: str
    fields: tuple[str, ...] = ()
    least: int | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        return self.fields or (self.name,)


@dataclass(frozen=True)
class Measure:
    """The sum of one field of the outcomes, over the sum of another or else over the games.

    It is of one player if it has a `seat`. `spread` is its key among the totals' spreads.
    """

    name: str
    label: str
    of: str
    per: str | None = None
    is_rate: bool = True
    seat: int = -1
    spread: str = ""


@dataclass(frozen=True)
class Trial:
    """A card, or a pair of them, put into some lineups. Each play is a lineup and the player who has it there."""

    cards: tuple[Any, ...]
    kind: str
    plays: tuple[tuple[Lineup, int], ...]


@dataclass(frozen=True)
class Role:
    """A second way in which the cards of a table come to a player by chance."""

    name: str
    words: str
    table: str


@dataclass(frozen=True)
class Choice:
    """A card that players take by choice. With a `deck`, that list has so many `copies` of it, which may be none.

    The rules name a `staple` by its id, so the game may be built on it. `takers` is the share of players who took it:
    of all, or of those to whom it was offered if it is not always on sale. That share rests on so many `games`.
    """

    card: Any
    deck: str = ""
    copies: int = 1
    staple: bool = False
    takers: float | None = None
    games: int = 0


@dataclass(frozen=True)
class Ideas:
    """The lines that might be worth adding to each list of a strategy. Those of `scores` are terms to add to a sum."""

    lines: Mapping[str, Sequence[str]]
    scores: tuple[str, ...] = ()


@dataclass(frozen=True)
class Design:
    stats: tuple[Stat, ...] = ()  # Power is also given in points of the first.
    ordered: tuple[tuple[str, str], ...] = ()  # Fields of which the first should not pass the second.
    budgeted: tuple[str, ...] = ()  # Tables in which a card's stats must keep their sum.
    styles: tuple[str, ...] = ()  # Strategies under which a verdict is checked.
    # Every setting that has choices is a ruling. This adds numbers with their other values, or takes one out with none.
    rulings: Mapping[str, tuple[object, ...]] = field(default_factory=dict)
    measures: tuple[Measure, ...] = ()
    # The cards are dealt at random. Outcomes then have `opening[player, place]`: rows of the content, padded with -1.
    # Place 0 has one deck, and the others share a second.
    dealt: bool = False
    chosen: bool = False  # A designer's players are asked to choose among cards.
    curve: str = ""  # What the kernel gives to `mark`.
    # An edit that the rules refuse may be the analysis's fault, so it keeps off a designer's locked cells.
    heeds_locks: bool = False

    def measures_for(self, players: int) -> list[Measure]:
        return [measure for measure in self.measures if measure.seat < players]
