"""What a game provides. The engine, the analysis, the report and the command line know games only by this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.base.errors import BadInput, Problems, refusal
from sim.compile.cache import compiled
from sim.compile.jit import jit_is_off
from sim.compile.layout import array, dtype_of, flag
from sim.compile.native import Kernel, kernel_at
from sim.content.callbacks import linked
from sim.content.loading import Content, Schema
from sim.content.players import CatalogEntry, Player, StrategyCatalog, strategy_files
from sim.content.python_bots import Function
from sim.content.python_errors import explained
from sim.content.python_files import Source
from sim.contract.design import Design, Ideas, Lineup, Trial
from sim.contract.failures import guarded
from sim.contract.sections import Section
from sim.core.log import BaseState

if TYPE_CHECKING:
    from pandas import DataFrame

    from sim.contract.totals import Totals
    from sim.running.sampler import Sampler


class Outcome:
    """The base of what a kernel writes for each game."""

    rounds = array(np.int32)
    winner = array(np.int8)  # A player's place, or -1.
    ending = array(np.int8)  # A place in `Game.endings`.
    cut_short = flag()  # Effects that kept setting each other off were stopped.


@dataclass(frozen=True)
class Machine:
    """`kernel(states, outcomes, first)` plays the games numbered from `first` on `states[0]`, one for each outcome."""

    name: str
    kernel: Kernel
    state: type[BaseState]
    outcome: type[Outcome] = Outcome
    style: str = "scalar"  # See `compile_entry`.
    source: Source | None = None  # If a designer wrote it.

    @property
    def fields(self) -> list[str]:
        return list(dtype_of(self.state).names or ())

    def compiled(self) -> Kernel:
        if jit_is_off():
            return guarded(self, None)
        with explained([*filter(None, [self.source])], self.fields):
            return guarded(self, kernel_at(compiled(self.name, self.kernel, (self.state, self.outcome), self.style)))


@dataclass(frozen=True)
class Job:
    """All that playing takes: a seeded record, and its fields that add up over games, each with its extent."""

    machine: Machine
    states: Any
    tallies: Mapping[str, tuple[int, ...]]
    marked: bool = False  # Per-round records are wanted.


@dataclass(frozen=True)
class Solution:
    """The exact chance of each (winner, ending, rounds), and the game's own tables."""

    chances: Mapping[tuple[int, int, int], float]
    tables: dict[str, "DataFrame"]
    warnings: tuple[str, ...] = ()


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
    design: Design = field(default_factory=Design)
    caveats: tuple[str, ...] = ()  # Given as warnings with every answer.
    # A designer's own game has its file, that file's folder, and bots within it.
    source: Source | None = None
    home: Path | None = None
    bots: Mapping[str, CatalogEntry] = field(default_factory=dict)
    address: str = ""  # What is typed as GAME, if that is not the name.
    kept: Mapping[str, CatalogEntry] | None = None  # A saved run's strategies, in place of any folder's.

    @property
    def has_power(self) -> bool:
        """Whether its cards can be measured: a game of a designer's own must deal them."""
        return self.design.dealt or not self.source

    def catalog(self) -> StrategyCatalog:
        files = strategy_files(self.name, self.home) if self.kept is None else dict(sorted(self.kept.items()))
        return StrategyCatalog({**files, **self.bots}, self.source)


class Match(ABC):
    """A game with its cards, settings and players. It is playable only if building it added no problems."""

    def __init__(self, game: Game, content: Content, players: Sequence[Player], problems: Problems) -> None:
        self.game, self.content, self.players = game, content, tuple(players)
        self.doubts: list[str] = []  # About content that is valid, but probably not what was meant.
        self.chosen: Sequence[Player] | None = None  # The players as they were named, unless they are the default.

    @property
    @abstractmethod
    def machine(self) -> Machine:
        """The kernel that plays this match."""

    def settings(self) -> dict[str, Any]:
        """The settings in force."""
        return dict(self.content.settings.model_dump())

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

    def warm_up(self) -> None:
        """Compile all that playing takes."""
        self.machine.compiled()
        if self.python():
            linked(self.machine, self.pack())

    def seeded(self, seed: int) -> Any:
        states = self.pack()
        states["seed"] = seed
        return states

    def job(self, seed: int) -> Job:
        return Job(self.machine, self.seeded(seed), self.tally_shapes())

    def steps(self, states: Any, game: int, outcomes: Any) -> Iterator[Any]:
        """Play one game on `states`, yielding a record after each step. At the end `outcomes[0]` is filled in."""
        kernel, states = self.machine.compiled(), linked(self.machine, states)
        states["stepping"] = True
        while True:
            kernel(states, outcomes, game)
            yield states[0]
            if not states[0].under_way:
                return

    def solve(self) -> Solution:
        raise no_exact_answer(self.game.name, "it has too many positions")

    @abstractmethod
    def tally_shapes(self) -> Mapping[str, tuple[int, ...]]:
        """The record's fields that add up over games, each with the extent that this match uses."""

    @abstractmethod
    def tables(self, totals: "Totals") -> dict[str, "DataFrame"]:
        """The tables of this game, beyond those that every game has."""

    def studies(self, sampler: "Sampler", games: int) -> dict[str, "DataFrame"]:
        """Tables that take further games, of this match with something changed. `games` is the run's size."""
        return {}

    def warnings(self, tables: Mapping[str, "DataFrame"]) -> list[str]:
        """What a designer should know before trusting those tables."""
        return []

    def wins_by_order(self, totals: "Totals") -> list[int]:
        """The wins of whoever went first, second and so on, in a game where that should not matter."""
        return []

    def unused(self, totals: "Totals") -> set[str]:
        """The ids of cards that the bots had, but made no use of."""
        return set()

    def opening_places(self) -> range:
        """Those of the outcomes' `opening` that are dealt."""
        return range(0)

    def lineup(self) -> Lineup:
        """This and the next two are for games whose cards are chosen rather than dealt."""
        return ()

    def trials(self) -> list[Trial]:
        """The lineups in which each card shows its power. Cards of a kind must get like trials."""
        return []

    def fielding(self, lineup: Lineup) -> "Match":
        return self

    def ideas(self) -> Ideas:
        return Ideas({})

    def refit(self, rng: Random) -> dict[str, str]:
        """Where players build their fighters: cells that make player 1's first into a like one, at random."""
        return {}

    def win_chance(self) -> float | None:
        """Player 1's, where it can be worked out in a moment."""
        return None

    def best_reply(self) -> float | None:
        """The most that he could make it, by any strategy."""
        return None

    @abstractmethod
    def narrate(self, steps: Iterator[Any]) -> Iterator[tuple[int, str]]:
        """Tell one game from its record after each step, as (depth of heading or line, text)."""


def no_exact_answer(game: str, reason: str) -> BadInput:
    return refusal(game, f"there is no exact answer, since {reason}. Use `brawlsim run {game}`, which gives intervals.")
