"""A designer's game with its cards, settings and players: its parts put together, with its bots and its story."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property
from itertools import product
from random import Random
from typing import Any, ClassVar, Self

from sim.base.hashing import digest
from sim.bots.learning.bot import Inputs
from sim.bots.learning.self_play import MAX_TABLES
from sim.bots.search.bot import Determiniser
from sim.bots.strong_bots import SeatsStrongBots
from sim.compile.layout import Seen
from sim.contract.capabilities import (
    HasIdeas,
    MayLeak,
    PlaysFromTable,
    Table,
)
from sim.contract.design import Ideas
from sim.frontend.words import FIRST_ZONE, number_of
from sim.kit.board import TablePresenter
from sim.kit.bot_support.card_features import features_of
from sim.kit.bot_support.determinisation import determiniser_of
from sim.kit.bot_support.exploit_ideas import ideas_for
from sim.kit.bot_support.input_table import inputs_of
from sim.kit.bot_support.leaks import leaks_in
from sim.kit.bot_support.optimal import OPTIMAL
from sim.kit.bot_support.tabulating import Tabulating
from sim.kit.card_set import DECKS
from sim.kit.kernel.callbacks import OwnBot
from sim.kit.kernel.machine import machine_of
from sim.kit.match_parts.signs import WatchesPlay
from sim.kit.match_parts.trials import TriesCards
from sim.kit.presenter import OwnNarrator
from sim.kit.rules.saying import Names


class OwnMatch(TriesCards, WatchesPlay, HasIdeas, MayLeak, PlaysFromTable):
    cached_from: ClassVar[dict[str, set[str]]] = SeatsStrongBots.cached_from | {"_tabulating": {"players", "sides"}}

    def with_optimal(self, seats: Collection[int]) -> Self:
        """Return this match with `optimal` in these seats."""
        best = [replace(player, file=OPTIMAL.read(None), is_human=False) for player in self.players]
        players = tuple(best[p] if p in seats else player for p, player in enumerate(self.players))
        return self.replaced(players=players, _lists={p: own for p, own in self._lists.items() if p not in seats})

    @property
    def last_tested_round(self) -> int:
        """The round from which on the bots' lines take all rounds alike; or 0, if that is not known."""
        return 0

    @property
    def unsolvable(self) -> str:
        """Say why its positions cannot be listed, if that is known without trying."""
        return ""

    def solving_key(self, states: Any) -> str:
        """Return a hash of all that best play depends on. `states` is its record."""
        return digest(states.tobytes())

    @cached_property
    def _tabulating(self) -> Tabulating:
        return Tabulating(self)

    def table_for(self, games: int) -> Table | None:
        return self._tabulating.table_for(games)

    def python(self) -> list[Callable[..., Any]]:
        machine_of(self._source)  # It gives the file its own `decide`.
        game = self.declared
        parts = {name: function for name, function in game.parts.items() if name != "shows"}
        named = (game.hooks, game.phases, game.bots, game.facts, parts)
        return [
            *(function for functions in named for function in functions.values()),
            *game.effects,
            *filter(None, [game.estimate]),
            *(OwnBot(file).function() for file in self.own_files),
            *super().python(),
        ]

    def determiniser(self) -> Determiniser:
        return determiniser_of(self._source, len(self.players))

    def has_secrets(self) -> bool:
        game = self.declared
        is_hidden = any(held.seen is not Seen.BY_ALL for held in game.state.values())
        has_hands = any(zone.seen is Seen.BY_OWNER for zone in game.zones.values())
        return is_hidden or has_hands or bool({"decide_all", "peek", "reveal"} & game.called)

    def inputs(self) -> Inputs:
        ids = [row.card.id.casefold() if row.spec.name != DECKS else None for row in self.content.rows]
        features = features_of(self.cards, self.abilities) if self.cards else {}
        return inputs_of(self._source, len(self.players), ids, self.piles, features)

    def training_lineups(self, rng: Random) -> list[list[str]]:
        """Every way to seat the deck lists, or some of them drawn by lot."""
        count = len(self.players)
        # Characters that are dealt by lot never meet themselves, as they do when they are named.
        decks = list(self.deck_lists()) or ["", *self.characters()]
        if len(decks) ** count <= MAX_TABLES:
            return list(map(list, product(decks, repeat=count)))
        return [rng.choices(decks, k=count) for _ in range(MAX_TABLES)]

    def ideas(self) -> Ideas:
        return ideas_for(self, self.declared)

    @cached_property
    def names(self) -> Names:
        cards = self.cards.cards.values() if self.cards else ()
        return Names(
            [row.card.name for row in self.content.rows],
            {number_of(row.card.id.casefold()): row.card.name for row in cards}
            | {FIRST_ZONE + z: pile.title for z, pile in enumerate(self.piles)},
            [ability.written for ability in self.abilities],
        )

    def narrator(self) -> OwnNarrator:
        return OwnNarrator(self.players, self.names, self.game.endings, self.declared)

    def presenter(self) -> TablePresenter:
        return TablePresenter(self._source, self.content, self.names, self.piles)

    def leaks(self) -> list[str]:
        return leaks_in(self, self.declared)
