"""The part of a match that all two-sided games with explorable rules share."""

import random
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from sim.base.errors import Problems, refusal
from sim.bots.solving import lanes
from sim.bots.solving.choices import Choices, table_of
from sim.bots.solving.graph import TOO_MANY, BestPlay, Chain, Explorer, TooManyPositions
from sim.bots.solving.guide import ChainGuide
from sim.bots.strong_bots import SeatsStrongBots
from sim.compile.jit import jit_is_off, with_jit
from sim.compile.layout import Packing, blank, dtype_of
from sim.contract.capabilities import HasExactChances, PlaysFromTable
from sim.contract.design import Lineup
from sim.contract.machine import Machine
from sim.contract.teams import Side, TeamMatch, pack_strategies
from sim.contract.totals import Totals
from sim.frontend.languages.players import Player
from sim.frontend.languages.strategies import read_strategy
from sim.frontend.languages.strategy_grammar import parse
from sim.frontend.python.callbacks import slot_for


class ChainMatch(TeamMatch, SeatsStrongBots, HasExactChances, PlaysFromTable):
    position: ClassVar[Sequence[tuple[str, int]]]

    def read_side(self, player: Player, problems: Problems) -> Side:
        file = player.file
        strategy = read_strategy(file, self.lists, parse, problems, others=["optimal"])
        if "optimal" in file.values and (file.values["optimal"] is not True or file.values.keys() & self.lists.keys()):
            problems.add(file.place("optimal"), "can only be true, in a file with no lists. Take one or the other out.")
        return Side(self.cards_of(self.members(player)), strategy, "optimal" in file.values, player.is_random)

    @property
    def unsolvable(self) -> str:
        """Why the positions cannot be listed, or nothing if they can."""
        if self.remembers:
            return "a bot has a memory"
        return "" if all(len(side.fighters) <= 1 for side in self.sides) else "it is not one against one"

    def check_seating(self, problems: Problems) -> None:
        super().check_seating(problems)
        for player, side in zip(self.players, self.sides, strict=True):
            if side.optimal and self.unsolvable:
                problems.add(player.place, f"there is no optimal play, since {self.unsolvable}. Pick another strategy.")

    @abstractmethod
    def fill(self, s: Any, sides: Sequence[Side]) -> None:
        """Write the settings and these sides' fighters into the rules kernel's record."""

    @abstractmethod
    def rules_tallies(self) -> Mapping[str, tuple[int, ...]]:
        """As `tally_shapes`, for the rules kernel."""

    def pack_rules(self, sides: Sequence[Side]) -> np.ndarray:
        states = blank(self.rules.state)
        self.fill(s := Packing(states), sides)
        pack_strategies(s, sides)
        s.solved[: len(sides)] = [side.optimal for side in sides]
        return states

    def _explorer(self, sides: Sequence[Side]) -> Explorer:
        with with_jit():
            return Explorer(self.rules, self.pack_rules(sides), self.position, len(self.game.endings) - 1)

    def best_play(self, sides: Sequence[Side]) -> BestPlay:
        return BestPlay(self._explorer([replace(side, optimal=True, random=False, strategy={}) for side in sides]))

    def chain_of(self, sides: Sequence[Side]) -> Chain:
        return self._explorer(sides).chain(self.best_play(sides) if any(side.optimal for side in sides) else {})

    def fielding(self, lineup: Lineup) -> Self:
        other = super().fielding(lineup)
        for worked_out in ("chain", "track", "policy", "_choices"):
            vars(other).pop(worked_out, None)
        return other

    def win_chance(self) -> float | None:
        with suppress(TooManyPositions):
            return None if self.unsolvable or self.has_strong_bots else self.chain.win_rates()[0]
        return None

    def best_reply(self) -> float | None:
        with suppress(TooManyPositions):
            if not (self.unsolvable or self.has_strong_bots):
                mine, other = self.sides
                sides = [replace(mine, optimal=True, random=False, strategy={}), other]
                return self._explorer(sides).best_chance(self.best_play(sides) if other.optimal else {})
        return None

    @cached_property
    def chain(self) -> Chain:
        return self.chain_of(self.sides)

    @cached_property
    def track(self) -> lanes.Track | None:
        """What the lanes walk. With None, the rules kernel plays."""
        # The solver is always compiled, so a debugger would never stop in a designer's bot.
        if self.unsolvable or self.has_strong_bots or (jit_is_off() and self.python()):
            return None
        try:
            return lanes.Track(self.chain, self.game.design.curve)
        except TooManyPositions:
            self._refuse_optimal()
            return None

    def _refuse_optimal(self) -> None:
        if player := next((p for p, side in zip(self.players, self.sides, strict=True) if side.optimal), None):
            raise refusal(player.place, f"there is no optimal play, since {TOO_MANY}. Shorten the game.") from None

    @property
    def rules_machine(self) -> Machine:
        return self.rules

    @property
    def machine(self) -> Machine:
        return lanes.MACHINE if self.track else self.rules

    def verify(self) -> None:
        """Only solving can show whether there is optimal play."""
        if any(side.optimal for side in self.sides):
            self.track or self._choices  # noqa: B018
        self.pack_scripts()

    def pack_scripts(self) -> Any:
        return self.pack_rules(self.sides)

    @cached_property
    def _choices(self) -> Choices:
        """For the rules kernel to look up, wherever the other player may take the game."""
        try:
            sides = [side if side.optimal else replace(side, random=True, strategy={}) for side in self.sides]
            self._explorer(sides).chain(self.policy)
        except TooManyPositions:
            self._refuse_optimal()
        offsets = self.policy.explorer.offsets_in(dtype_of(self.rules.state))
        return Choices(table_of(offsets, {key: decision.best for key, decision in self.policy.items()}))

    def pack(self) -> np.ndarray:
        if self.track:
            return self.track.pack()
        states = self.pack_scripts()
        if any(side.optimal for side in self.sides):
            states[0]._choices_slot = 1 + slot_for(states[0], self._choices)
        return self.with_strong_bots(states)

    def tally_shapes(self) -> Mapping[str, tuple[int, ...]]:
        return {"ends": (len(self.chain.ends),)} if self.track else self.rules_tallies()

    def guided(self, seed: int, game: int) -> tuple[Any, ChainGuide] | None:
        if not self.track:
            return None
        walker = self.seeded(seed)
        walker["stepping"] = True
        lanes.MACHINE.compiled()(walker, blank(lanes.MACHINE.outcome), game)
        rng = random.Random(int(walker[0].keys[0]))
        path = list(self.track.path(walker[0].trail, rng))
        explorer = self._explorer(self.sides)
        streams = list(explorer.fitting_dice(path, rng.getrandbits(63)))
        policy = self.policy if any(side.optimal for side in self.sides) else None
        return self.pack_rules(self.sides), ChainGuide(streams, explorer, policy)

    @cached_property
    def policy(self) -> BestPlay:
        return self.best_play(self.sides)

    def weighted(self, weights: Any) -> dict[str, Any]:
        """The rules' tallies, given how often each end was reached."""
        shapes = self.rules_tallies()
        each = [self.chain.explorer.tally(key, shapes) for key in self.chain.ends]
        return {name: np.tensordot(weights, np.array([one[name] for one in each]), 1) for name in shapes}

    def tallies_of(self, totals: Totals) -> Mapping[str, Any]:
        """As the rules kernel would have kept them."""
        return self.weighted(totals.tallies["ends"]) if self.track else totals.tallies
