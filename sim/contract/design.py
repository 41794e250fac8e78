"""What a game tells the analyses about its design: what can be turned, what can be measured, and how to test a card."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Lineup = tuple[tuple[Any, ...], ...]  # Each player's fighters.
# The kinds of trial by which a player gets a card, or goes without one.
DRAWN, CHOSEN, BANNED, LISTED = range(1, 5)
WHOLE = 840  # One copy, in a trial's record. Any number up to 8 divides it.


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
class Sources:
    """How players come by the cards that are not just dealt at the start. Cards are given by their rows."""

    chosen: Mapping[int, float] = field(default_factory=dict)  # Each with the chance that an offer of it is a trial.
    drafts: tuple[int, ...] = ()  # The kinds of a player's own zones from which he picks them.
    barred: tuple[int, ...] = ()  # The kinds of pick that do not gain a player the card.
    is_survey: bool = False
    on_sale: Collection[int] = ()  # They lie in the open from the start.
    staples: Collection[int] = ()
    banned: Sequence[int] = ()  # In some games a player may not take one of these.
    drawn: Sequence[int] = ()
    draw_chance: float = 0.0
    listed: Mapping[str, Sequence[int]] = field(default_factory=dict)  # By deck list.
    unlisted: Sequence[int] = ()  # They are tried in each list.
    room: int = 0  # For so many of a list's cards and of those at one table.
    undealt: Collection[int] = ()  # No card of their table is dealt at the start.

    @property
    def rows(self) -> set[int]:
        return {*self.chosen, *self.drawn, *self.unlisted, *(row for rows in self.listed.values() for row in rows)}


class Takes(NamedTuple):
    """How often a card was offered and taken, what blind picks would take, and how many players had the offer."""

    offers: int
    takes: int
    blind: float
    games: int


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
    fielded: bool = False  # Players name their fighters.
    curve: str = ""  # What the kernel gives to `mark`.
    # An edit that the rules refuse may be the analysis's fault, so it keeps off a designer's locked cells.
    heeds_locks: bool = False

    @property
    def begins_with_cards(self) -> bool:
        return self.dealt or self.fielded

    def measures_for(self, players: int) -> list[Measure]:
        return [measure for measure in self.measures if measure.seat < players]
