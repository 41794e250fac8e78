"""A designer's game as it was declared."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from sim.frontend.declarations.basics import Held, Seats, Setting
from sim.frontend.declarations.columns import Column
from sim.frontend.declarations.fighters import Roster, Strategies
from sim.frontend.declarations.zones import SPARE, Zone

Function = Callable[..., Any]


def curve_names(curves: Sequence[str]) -> dict[str, str]:
    """Return the name of each charted field's table."""
    return {name: f"curve_{name}" if k else "curve" for k, name in enumerate(curves)}


@dataclass(frozen=True, eq=False)
class Declared:
    modules: tuple[ModuleType, ...]  # Its own file's is last.
    called: frozenset[str]  # The kit's functions that it uses.
    seats: Seats
    state: dict[str, Held]
    settings: dict[str, Setting]
    tables: dict[str, dict[str, Column]]
    zones: dict[str, Zone]
    on_cards: tuple[str, ...]
    endings: tuple[str, ...]
    curves: tuple[str, ...]
    hooks: dict[str, Function]
    phases: dict[str, Function]
    bots: dict[str, Function]
    effects: tuple[Any, ...]
    triggers: tuple[str, ...]
    answers: tuple[str, ...]  # The triggers that are of what happens to other cards.
    facts: dict[str, Function]
    changed: frozenset[str]  # The settings and columns that its rules may change.
    labeller: Function | None
    estimate: Function | None
    parts: dict[str, Function]  # By their mark, such as `step`.
    tallies: dict[str, Held]
    roster: Roster | None
    strategies: Strategies | None

    @property
    def has_steps(self) -> bool:
        return "step" in self.parts

    @property
    def first_round(self) -> int:
        return 0 if self.has_steps else 1

    @property
    def charts_fighters(self) -> bool:
        return any(self.state[name].per_fighter for name in self.curves if name in self.state)

    @property
    def roles(self) -> list[str]:
        """Return the fields that are declared with `fighter()`."""
        return [name for name, held in self.state.items() if held.role is not None]

    @property
    def has_cards(self) -> bool:
        return bool(self.tables)

    @property
    def most_players(self) -> int:
        return self.seats.counts[-1]

    @property
    def measures(self) -> dict[str, Held]:
        return {name: held for name, held in self.state.items() if held.label}

    @property
    def columns(self) -> dict[str, Column]:
        """Return the columns of all its tables that the rules can read."""
        return {name: one for table in self.tables.values() for name, one in table.items() if one.kind != "text"}

    @property
    def has_deck_lists(self) -> bool:
        return any(zone.deck_list for zone in self.zones.values())

    @property
    def shares_wins(self) -> bool:
        return bool(self.seats.teams) or "share_win" in self.called

    @property
    def has_play(self) -> bool:
        """Whether it has cards in play, and so may have lasting effects."""
        return any(zone.in_play for zone in self.zones.values())

    @property
    def has_tokens(self) -> bool:
        return SPARE in self.zones

    @property
    def watches_moves(self) -> bool:
        return self.has_play or self.has_tokens

    @property
    def seat_zone(self) -> str:
        """Return the name of the zone in which a player's characters lie, or nothing."""
        return next((name for name, zone in self.zones.items() if zone.characters), "")

    @property
    def named_places(self) -> dict[str, tuple[str, ...]]:
        """Return the words that index each array that has them, and each column of costs."""
        costs = {name: one.resources.parts for name, one in self.columns.items() if one.resources}
        return costs | {name: held.names for name, held in (self.state | self.tallies).items() if held.names}
