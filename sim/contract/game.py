"""What a game provides. The engine, the analysis, the report and the command line know games only by this."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from sim.base.errors import BadInput, Problem, Problems, refusal
from sim.base.shell import command_line
from sim.contract.capabilities import Sampling, Tables
from sim.contract.design import Design
from sim.contract.machine import Job, Machine
from sim.contract.narration import BaseNarrator
from sim.contract.presenting import Presenter
from sim.contract.sections import Section
from sim.frontend.languages.players import (
    EXPERT,
    RANDOM,
    SEARCH,
    SEARCHING,
    CatalogEntry,
    Player,
    StrategyCatalog,
    expert_entry,
    split_spec,
    strategy_files,
)
from sim.frontend.languages.python_bots import Function
from sim.frontend.python.callbacks import linked
from sim.frontend.python.source import Source
from sim.sheets.loading import Content, Schema

if TYPE_CHECKING:
    from sim.contract.totals import Totals


@dataclass(frozen=True)
class Solution:
    """The exact chance of each (winner, ending, rounds), and the game's own tables."""

    chances: Mapping[tuple[int, int, int], float]
    tables: Tables
    warnings: tuple[str, ...] = ()
    wins: Sequence[float] = ()  # Each player's chance, where wins may be shared.


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    summary: str
    credit: str
    schema: Schema
    default_players: Callable[[Content], Sequence[str]]
    endings: tuple[str, ...]
    match: type["Match"]
    sections: tuple[Section, ...]
    tables: Callable[[Any, "Totals"], Tables]  # Of a match, beyond those that every game has.
    solve: Callable[[Any], Solution] | None = None
    solve_best: Callable[[Any], Solution] | None = None  # Under best play, for a game that has no `optimal` to seat.
    studies: Callable[[Any, Sampling, int], Tables] | None = None  # Tables that take further games, beside a run's.
    design: Design = field(default_factory=Design)
    caveats: tuple[str, ...] = ()  # Given as warnings with every answer.
    has_choices: bool = True  # In a game of pure chance, no bot is better than another.
    # A designer's own game has its file, that file's folder, and bots within it.
    source: Source | None = None
    rules: Source | None = None  # Of any game that is written with the kit, whoever wrote it.
    home: Path | None = None
    bots: Mapping[str, CatalogEntry] = field(default_factory=dict)
    built_in: Mapping[str, CatalogEntry] = field(default_factory=dict)  # They play only when they are named.
    address: str = ""  # What is typed as GAME, if that is not the name.
    kept: Mapping[str, CatalogEntry] | None = None  # A saved run's strategies, in place of any folder's.

    @property
    def has_power(self) -> bool:
        """Whether its cards can be measured: the game must deal them, offer them or field them."""
        return self.design.begins_with_cards or self.design.chosen

    def default_strategy(self, content: Content) -> str:
        return split_spec(self.default_players(content)[0])[1]

    def catalog(self) -> StrategyCatalog:
        files = strategy_files(self.name, self.home) if self.kept is None else dict(sorted(self.kept.items()))
        own = {**files, **self.bots}
        # A bundled game has scripts enough, so there `random` enters a tournament only when it is named.
        listed = own | ({"random": RANDOM} if self.source and "random" not in own else {})
        expert = expert_entry(self.name, self.home, self.kept is None)
        built_in = {"random": RANDOM, SEARCH: SEARCHING, EXPERT: expert}
        return StrategyCatalog(listed, self.source, {**built_in, **self.built_in})


class Match(ABC):
    """A game with its cards, settings and players. It is playable only if building it added no problems.

    This is all that a game needs. `capabilities.py` has what it may add.
    """

    player_counts: Sequence[int] = (2,)
    # The cached properties that a copy may outdate, each with the fields that it is worked out from.
    cached_from: ClassVar[dict[str, set[str]]] = {}

    def __init__(self, game: Game, content: Content, players: Sequence[Player], problems: Problems) -> None:
        self.game = game
        self.content = content
        self.players = tuple(players)
        self.doubts = list(content.warnings)  # About content that is valid, but probably not what was meant.
        self.chosen: Sequence[Player] | None = None  # The players as they were named, unless they are the default.

    def __copy__(self) -> Self:
        """Copy the fields as they are. Otherwise `copy` would build the match anew, as pickling does."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def replaced(self, **changes: Any) -> Self:
        """Return a copy with other values in these fields, and without what was worked out from the old ones."""
        other = copy.copy(self)
        vars(other).update(changes)
        for name, fields in self.cached_from.items():
            if not fields.isdisjoint(changes):
                vars(other).pop(name, None)
        return other

    @property
    @abstractmethod
    def machine(self) -> Machine:
        """The kernel that plays this match."""

    def settings(self) -> dict[str, Any]:
        """The settings in force."""
        return dict(self.content.settings.model_dump())

    def as_played(self) -> tuple[Player, ...]:
        """The players with the very files that play, which for `expert` may take some training."""
        return self.players

    @abstractmethod
    def check_seating(self, problems: Problems) -> None:
        """Report what stops these players from playing together, though each file may be right."""

    @abstractmethod
    def pack(self) -> Any:
        """An array of one `machine.state` record, ready for the kernel."""

    def verify(self) -> None:
        """Raise `BadInput` for what shows only when the content is packed, without compiling anything."""
        self.pack()

    def python(self) -> list[Callable[..., Any]]:
        """The functions of a designer's that playing it calls."""
        values = (value for player in self.players for value in player.file.values.values())
        return [value.function() for value in values if isinstance(value, Function)]

    def inferred_sight(self) -> list[str]:
        """Name what bots hear of a designer's rolls, and his arrays that only look as if they were by player."""
        return []

    def faults_in_waiting(self) -> list[Problem]:
        """Return the faults in a designer's code that stop a game only when it comes to them."""
        return []

    def warm_up(self) -> None:
        """Compile all that playing takes."""
        self.machine.compiled()
        if self.python():
            linked(self.machine.state, self.pack())

    def seeded(self, seed: int) -> np.ndarray:
        states = self.pack()
        states["seed"] = seed
        return states

    def job(self, seed: int) -> Job:
        return Job(self.machine, self.seeded(seed), self.tally_shapes())

    @abstractmethod
    def tally_shapes(self) -> Mapping[str, tuple[int, ...]]:
        """The record's fields that add up over games, each with the extent that this match uses."""

    @abstractmethod
    def narrator(self) -> BaseNarrator:
        """A new one, for one game."""

    @abstractmethod
    def presenter(self) -> Presenter: ...


def no_exact_answer(game: str, reason: str) -> BadInput:
    instead = command_line(["brawlsim", "run", game])
    return refusal(game, f"there is no exact answer, since {reason}. Use `{instead}`, which gives intervals.")
