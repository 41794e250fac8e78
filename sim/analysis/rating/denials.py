"""The power of cards that are bought, picked or built into a deck: what a player loses if he alone goes without one.

Without training that would measure only a bot's surprise. So `expert` first trains on in his seat, against rivals who
play as they did. That helps him even if he is denied nothing, so the table that he is measured against trains alike.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating.ways import BOUGHT, MAIN, MATCH_UP, STAPLE, TAKEN, averaged, joined, ways_of
from sim.analysis.shared.naming import names_of
from sim.analysis.shared.seating import naming, retrained, seating
from sim.base.statistics import exact_interval, paired, z_for
from sim.bots.learning.adapting import trained_further
from sim.bots.learning.strategy_file import header_of
from sim.bots.strong_bots import SeatsStrongBots
from sim.contract.capabilities import HasDeckLists, OffersCards
from sim.contract.design import TRIED_COPIES, Choice
from sim.contract.game import Match
from sim.contract.totals import Totals, winners_of
from sim.running.sampler import Sampler, blocks
from sim.running.watch import unfinished_code
from sim.sheets.formats.toml_file import WEIGHTS
from sim.sheets.rows.table_spec import LABELS

SURVEY = 4000  # Games that show which cards are taken.
_HARDLY_EVER = 0.02
_IGNORED = {*LABELS, "copies"}


def choices_at(match: Match, sampler: Sampler) -> list[Choice]:
    if not (isinstance(match, OffersCards) and match.game.design.chosen):
        return []
    opening = sampler.outcomes(match, range(SURVEY), totals := Totals(sampler.seed))["opening"][:, : len(match.players)]
    return match.choices(totals, np.unique(opening[opening >= 0]).tolist())


def is_taken(choice: Choice) -> bool:
    return choice.takers is None or choice.takers > _HARDLY_EVER


def _tables(match: Match, deck: str) -> Iterator[tuple[Match, int]]:
    """With each seat as his. A deck list meets the others of this table, or the next lists; and it meets itself.

    A card that makes its list win nearly every game would otherwise seem to add little, as would all the others.
    """
    count = len(match.players)
    if not deck:
        yield from ((match, p) for p in range(count))
        return
    assert isinstance(match, HasDeckLists)
    lists = list(match.deck_lists())
    others = [one.who for one in match.chosen or () if one.who and one.who != deck]
    others = others or [name for name in lists if name != deck] or lists
    for rivals, p in product((others, [deck]), range(count)):
        decks = [rivals[(p + q) % len(rivals)] for q in range(count - 1)]
        decks.insert(p, deck)
        yield seating(match, [naming(one, who) for one, who in zip(match.players, decks, strict=True)]), p


def _knows_bans(match: Match) -> bool:
    """Whether its bot was trained with cards banned, and so needs no training for each."""
    file = match.players[0].file
    return match.players[0].is_settled and WEIGHTS in file.values and bool(header_of(file).varied_on)


def _arm(match: Match, deck: str, choice: Choice | None, seed: int) -> list[tuple[Match, int]]:
    def denied(table: Any, p: int) -> Any:
        return table.reversing(choice, p) if choice else table

    tables = list(_tables(match, deck))
    if not all(player.is_settled for player in match.players) or (not deck and _knows_bans(match)):
        return [(denied(table, p), p) for table, p in tables]
    assert isinstance(match, SeatsStrongBots)
    lineups = [([one.who for one in table.players], p) for table, p in tables]

    def setup() -> Any:
        records = [denied(match.learners(lineup), p).pack_scripts() for lineup, p in lineups]
        return match.training_setup_of(records, [p for _, p in lineups])

    lesson = repr((lineups, choice and choice.card.id.casefold()))
    file = trained_further(match, match.players[0].file, setup, seed, lesson)
    return [
        (
            denied(
                seating(table, [replace(one, file=file) if q == p else one for q, one in enumerate(table.players)]), p
            ),
            p,
        )
        for table, p in tables
    ]


class Denials:
    """Each of the `seeds` is a training of its own, with games of its own. `every` has all the match's choices."""

    def __init__(
        self, match: Match, sampler: Sampler, choices: Sequence[Choice], every: Sequence[Choice], seeds: int
    ) -> None:
        self._match = match
        self._sampler = sampler
        self._choices = choices
        self._every = every
        self._tried = [choice for choice in choices if is_taken(choice)]
        decks = dict.fromkeys(choice.deck for choice in self._tried)
        self._seeds = range(seeds if any(player.is_settled for player in match.players) else 1)
        trains_on = _knows_bans(match) and "" in decks
        bots = [retrained(match, match.players[0].file, seed) if seed and trains_on else match for seed in self._seeds]
        self._usual = [{deck: _arm(bot, deck, None, seed) for deck in decks} for seed, bot in enumerate(bots)]
        self._arms = [[_arm(bot, one.deck, one, seed) for one in self._tried] for seed, bot in enumerate(bots)]
        self._sums = np.zeros((len(self._seeds), len(self._tried), 3), np.int64)  # Wins, losses and their squares.
        self._width = sum(len(arm) for seed in self._seeds for arm in (*self._usual[seed].values(), *self._arms[seed]))
        self._each = 0
        self._totals = Totals(sampler.seed)

    @property
    def games(self) -> int:
        return self._each * self._width + SURVEY

    @property
    def finished(self) -> float:
        return 1 - self._totals.endings[unfinished_code(self._match)] / max(self._totals.games, 1)

    def _wins(self, arm: list[tuple[Match, int]], seed: int, games: range, totals: Totals | None = None) -> Any:
        return sum((winners_of(self._sampler.part(seed).outcomes(table, games, totals)) >> p) & 1 for table, p in arm)

    def extend(self, games: range) -> None:
        for block in blocks(range(self._each, -(-games.stop // self._width) if self._width else 0)):
            for seed in self._seeds:
                usual = {deck: self._wins(arm, seed, block, self._totals) for deck, arm in self._usual[seed].items()}
                for i, (choice, arm) in enumerate(zip(self._tried, self._arms[seed], strict=True)):
                    loss = usual[choice.deck] - self._wins(arm, seed, block)
                    self._sums[seed, i] += usual[choice.deck].sum(), loss.sum(), (loss**2).sum()
            self._each = block.stop

    def _row(self, choice: Choice, way: str, where: str, scale: str, *figures: float) -> tuple[Any, ...]:
        kind = next(row.spec.kind for row in self._match.content.rows if row.card.id == choice.card.id)
        return (
            choice.card.id,
            kind,
            names_of(self._match)[choice.card.id],
            way,
            where,
            scale,
            *figures,
            self.finished,
            False,
        )

    def _measured(self, seed: int, z: float) -> Iterator[tuple[Any, ...]]:
        arms = zip(self._tried, map(len, self._arms[seed]), self._sums[seed].tolist(), strict=True)
        for choice, seats, (wins, total, squares) in arms:
            # A card that a list lacks is put in, so there the loss is the other way round.
            per = seats * (choice.copies or -TRIED_COPIES)
            low, effect, high = sorted(value / per for value in paired(total, squares, self._each, z))
            figures = self._each * seats, wins / self._each / seats, effect, low, high, (high - effect) / z
            if choice.deck:
                yield self._row(choice, choice.deck, f"for each copy in the deck {choice.deck}", "", *figures)
            else:
                scale = STAPLE if choice.staple else BOUGHT
                yield self._row(choice, MAIN, "compared with having to play without it", scale, *figures)

    def _has_taken_twin(self, choice: Choice) -> bool:
        """Of cards that are all alike, a bot needs only one."""
        own = choice.card.model_dump(exclude=_IGNORED)
        return any(
            one is not choice and is_taken(one) and one.card.model_dump(exclude=_IGNORED) == own for one in self._every
        )

    def _by_takers(self, alpha: float) -> Iterator[tuple[Any, ...]]:
        """A card can be worth no more than the share of players who take it."""
        for choice in (choice for choice in self._choices if choice.takers is not None):
            assert choice.takers is not None
            low, high = map(float, exact_interval(np.array(choice.takers), choice.games, alpha))
            error = (high - low) / (2 * z_for(alpha, 1))
            scale = STAPLE if choice.staple else BOUGHT
            if not is_taken(choice):
                yield self._row(
                    choice, MAIN, "since it is hardly ever taken", scale, choice.games, np.nan, 0, -high, high, error
                )
            if not (choice.staple or self._has_taken_twin(choice)):
                where = "as the percentage of players who take it"
                yield self._row(choice, TAKEN, where, TAKEN, choice.games, np.nan, choice.takers, low, high, error)

    def ways(self, alpha: float) -> pd.DataFrame:
        z = z_for(alpha, 1)
        rows = averaged([ways_of(self._measured(seed, z)) for seed in self._seeds], z)
        by_deck = rows[rows.way != MAIN]
        shared = by_deck[by_deck.id.duplicated(keep=False)]
        overall = [part.assign(way=MAIN, where="for each copy, over its decks") for _, part in shared.groupby("way")]
        return joined(
            [
                rows[~rows.index.isin(shared.index)].assign(way=MAIN),
                *([averaged(overall)] if overall else []),
                shared.assign(way=MATCH_UP + shared.way.astype(str)),
                ways_of(self._by_takers(alpha)),
            ]
        )
