"""The part of a match that all two-sided games with explorable rules share."""

import random
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from sim.content.expressions import Assembler
from sim.content.loading import Content
from sim.content.players import Player
from sim.content.problems import Place, Problems, hint, quoted, refusal
from sim.content.strategies import ListSpec, Strategy, pack_lines, read_strategy
from sim.engine.chains import lanes
from sim.engine.chains.graph import MAX_POSITIONS, BestPlay, Chain, Decision, Explorer, Key, TooManyPositions
from sim.engine.chains.words import parse
from sim.engine.contract import Game, Machine, Match, Solution, no_exact_answer
from sim.engine.record import blank
from sim.engine.totals import Totals

if TYPE_CHECKING:
    from pandas import DataFrame

_TOO_MANY = f"these settings and strategies give the game more than {MAX_POSITIONS:,} positions"


@dataclass(frozen=True)
class Side:
    """A player's fighters and how he plays them. An `optimal` side leaves its choices to the solver."""

    fighters: tuple[Any, ...]
    strategy: Strategy
    optimal: bool


class ChainMatch(Match):
    rules: ClassVar[Machine]
    position: ClassVar[Sequence[tuple[str, int]]]
    lists: ClassVar[Mapping[str, ListSpec]]
    largest_team: ClassVar[int] = 1

    def __init__(self, game: Game, content: Content, players: Sequence[Player], problems: Problems) -> None:
        self._roster = {row.text("id").casefold(): row for row in content.rows if not row.card or row.card.copies}
        ids = [row.text("id") for row in self._roster.values()]
        named = [replace(p, who=ids[i % len(ids)]) if ids and not p.who else p for i, p in enumerate(players)]
        super().__init__(game, content, named, problems)
        self.sides = tuple(self._side(player, problems) for player in self.players)

    def _side(self, player: Player, problems: Problems) -> Side:
        file, rows = player.file, [self._roster.get(who) for who in _team(player)]
        strategy = read_strategy(file, self.lists, parse, problems, others=["optimal"])
        if "optimal" in file.values and (file.values["optimal"] is not True or file.values.keys() & self.lists.keys()):
            problems.add(file.place("optimal"), "can only be true, in a file with no lists. Take one or the other out.")
        return Side(tuple(row.card for row in rows if row and row.card), strategy, "optimal" in file.values)

    @property
    def fighters(self) -> list[Any]:
        return [row.card for row in self._roster.values()]

    @property
    def unsolvable(self) -> str:
        """Why the positions cannot be listed, or nothing if they can."""
        return "" if all(len(side.fighters) <= 1 for side in self.sides) else "it is not one against one"

    def check_seating(self, problems: Problems) -> None:
        if len(self.players) != 2:
            problems.add(Place("--player"), f"this game has 2 players, not {len(self.players)}. Give one for each.")
        if self.content.whole and not self._roster:
            problems.add(Place(self.content.source), "has no fighters. Add one.")
        for player, side in zip(self.players, self.sides, strict=True):
            for who in _team(player) if self._roster else ():
                if who not in self._roster:
                    problems.add(player.place, f"there is no fighter {quoted(who)}. {hint(who, self._roster)}")
            if len(_team(player)) > self.largest_team:
                problems.add(player.place, f"a side has at most {self.largest_team} of them. Name fewer fighters.")
            elif side.optimal and self.unsolvable:
                problems.add(player.place, f"there is no optimal play, since {self.unsolvable}. Pick another strategy.")

    @abstractmethod
    def fill(self, s: Any, sides: Sequence[Side]) -> None:
        """Write the settings and these sides' fighters into the rules kernel's record."""

    @abstractmethod
    def rules_tallies(self) -> Mapping[str, tuple[int, ...]]:
        """As `tally_shapes`, for the rules kernel."""

    @abstractmethod
    def tabulate(self, tallies: Mapping[str, Any], totals: Totals | None) -> dict[str, "DataFrame"]:
        """Without `totals`, the tallies are exact means for one game."""

    @abstractmethod
    def variations(self) -> dict[str, "DataFrame"]:
        """Exact tables of this match with other fighters in it."""

    @abstractmethod
    def lessons(self, explorer: Explorer, decisions: Mapping[Key, Decision]) -> "DataFrame":
        """Optimal play, as a table that a player could learn."""

    def pack_rules(self, sides: Sequence[Side]) -> Any:
        states = blank(self.rules.state)
        self.fill(states[0], sides)
        assembler = Assembler(states[0])
        for p, side in enumerate(sides):
            pack_lines(states[0], p, side.strategy, assembler)
            states[0].solved[p] = side.optimal
        return states

    def _explorer(self, sides: Sequence[Side]) -> Explorer:
        return Explorer(self.rules, self.pack_rules(sides), self.position, len(self.game.endings) - 1)

    def _best_play(self, sides: Sequence[Side]) -> BestPlay:
        return BestPlay(self._explorer([replace(side, optimal=True, strategy={}) for side in sides]))

    def chain_of(self, sides: Sequence[Side]) -> Chain:
        return self._explorer(sides).chain(self._best_play(sides) if any(side.optimal for side in sides) else {})

    def simulate(self, sides: Sequence[Side], seed: int, games: int, **fields: object) -> tuple[Any, dict[str, Any]]:
        """A small run on the rules kernel, with some of its fields changed. Returns the outcomes and the tallies."""
        states, outcomes = self.pack_rules(sides), blank(self.rules.outcome, games)
        for name, value in {"seed": seed, **fields}.items():
            states[name] = value
        self.rules.compiled()(states, outcomes, 0)
        return outcomes, {name: np.asarray(states[name][0]) for name in self.rules_tallies()}

    @cached_property
    def chain(self) -> Chain:
        return self.chain_of(self.sides)

    @cached_property
    def track(self) -> lanes.Track | None:
        """What the lanes walk. With None, the rules kernel plays."""
        try:
            return None if self.unsolvable else lanes.Track(self.chain)
        except TooManyPositions:
            if player := next((p for p, side in zip(self.players, self.sides, strict=True) if side.optimal), None):
                raise refusal(player.place, f"there is no optimal play, since {_TOO_MANY}. Shorten the game.") from None
            return None

    @property
    def machine(self) -> Machine:
        return lanes.MACHINE if self.track else self.rules

    def verify(self) -> None:
        """Only solving can show whether there is optimal play."""
        if any(side.optimal for side in self.sides):
            self.pack()
        self.pack_rules(self.sides)

    def pack(self) -> Any:
        return self.track.pack() if self.track else self.pack_rules(self.sides)

    def tally_shapes(self) -> Mapping[str, tuple[int, ...]]:
        return {"ends": (len(self.chain.ends),)} if self.track else self.rules_tallies()

    def steps(self, states: Any, game: int, outcomes: Any) -> Iterator[Any]:
        if not self.track:
            return super().steps(states, game, outcomes)
        states["stepping"] = True
        lanes.MACHINE.compiled()(states, outcomes, game)
        rng = random.Random(int(states[0].keys[0]))
        path = list(self.track.path(states[0].trail, rng))
        return self._explorer(self.sides).retrace(path, rng.getrandbits(63))

    def _weighted(self, weights: Any) -> dict[str, Any]:
        """The rules' tallies, given how often each end was reached."""
        shapes = self.rules_tallies()
        each = [self.chain.explorer.tally(key, shapes) for key in self.chain.ends]
        return {name: np.tensordot(weights, np.array([one[name] for one in each]), 1) for name in shapes}

    def _with_variations(self, tables: dict[str, "DataFrame"], optimal: bool) -> dict[str, "DataFrame"]:
        """These tables solve other games than this one, and are left out where those are too large."""
        with suppress(TooManyPositions):
            tables |= self.variations()
        with suppress(TooManyPositions):
            if optimal:
                best = self._best_play(self.sides)
                tables["optimal"] = _merged(self.lessons(best.explorer, best))
        return tables

    def tables(self, totals: Totals) -> dict[str, "DataFrame"]:
        if not self.track:
            return self.tabulate(totals.tallies, totals)
        return self._with_variations(self.tabulate(self._weighted(totals.tallies["ends"]), totals), optimal=False)

    def solve(self) -> Solution:
        if not self.track:
            raise no_exact_answer(self.game.name, self.unsolvable or _TOO_MANY)
        tables = self.tabulate(self._weighted(list(self.chain.ends.values())), None)
        return Solution(self.chain.chances(), self._with_variations(tables, optimal=True))


def _merged(lessons: "DataFrame") -> "DataFrame":
    """One line for both players where theirs agree."""
    rounded, same = lessons.round(9), [column for column in lessons.columns if column != "player"]
    merged = lessons.assign(player=lessons.player.mask(rounded.duplicated(same, keep=False), "either"))
    return merged[~rounded.duplicated(same)].sort_values("player", kind="stable", ignore_index=True)


def _team(player: Player) -> list[str]:
    return [who.strip() for who in player.who.casefold().split("+")]
