"""Gauges that deal a card in every game, and do not wait for it to come up."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating.deals import DEALT, against_usual, in_role, named_rows
from sim.analysis.rating.ways import BLANK, FIGURES, MAIN, OVER_BLANK, as_way, joined
from sim.base.errors import BadInput
from sim.base.statistics import paired, z_for
from sim.contract.capabilities import DealsToOrder, HasSecondRole, never_used_cards, unused_cards
from sim.contract.game import Match
from sim.contract.totals import Totals, winners_of
from sim.loading.matches import varied
from sim.running.runner import Chunk
from sim.running.sampler import Sampler, blocks
from sim.running.watch import unfinished_code
from sim.sheets.rows.tables import Row

MOST_ORDERED = 6  # For more cards than this, ordinary games do as well.
_ROLE_SHARE = 8  # A card is given copies until it is about one in so many of its deck.
_FIRST_PAIRS = 500
_SETTLED_Z = 4.5
_LOOKS = 10


def holder_won(outcomes: np.ndarray, first: int, players: int) -> Any:
    """For each game of a match that is `dealing` a card, whether the seat that had it won."""
    return (winners_of(outcomes) >> ((first + np.arange(len(outcomes))) % players)) & 1


def _digest(players: int, chunk: Chunk) -> tuple[Totals, int]:
    return chunk.totals(), int(holder_won(chunk.outcomes, chunk.first, players).sum())


def can_order(match: Match, cards: Collection[str]) -> bool:
    return isinstance(match, DealsToOrder) and 0 < len(cards) <= MOST_ORDERED and all(map(match.dealing, cards))


def _with_more_copies(match: Match, row: Row) -> Match | None:
    """For its second role, into which it cannot be dealt."""
    if not isinstance(match, HasSecondRole) or row.spec.name != match.role.table:
        return None
    others = sum(one.card.copies for one in match.content.rows_of(row.spec.name)) - row.card.copies
    try:
        other = varied(match, {f"{row.card.id}.copies": max(others // (_ROLE_SHARE - 1), row.card.copies)})
    except BadInput:  # The deck is as large as it may be.
        other = match
    return other.counting_role()  # type: ignore[attr-defined]


class Ordered:
    """A few cards, each with its share of the games."""

    def __init__(self, match: Match, sampler: Sampler, cards: Collection[str]) -> None:
        assert isinstance(match, DealsToOrder)
        self._match = match
        self._sampler = sampler
        self._rows = [row for row in match.content.rows if row.card.id in cards]
        self._dealing: list[Any] = [match.dealing(row.card.id) for row in self._rows]
        self._in_role = {row.card.id: one for row in self._rows if (one := _with_more_copies(match, row))}
        self._totals = [Totals(sampler.seed) for _ in (*self._dealing, *self._in_role)]
        self._wins = np.zeros(len(self._totals), np.int64)

    @property
    def games(self) -> int:
        return sum(totals.games for totals in self._totals)

    @property
    def finished(self) -> float:
        return 1 - sum(totals.endings[unfinished_code(self._match)] for totals in self._totals) / self.games

    def extend(self, games: range) -> None:
        digest = partial(_digest, len(self._match.players))
        each = -(-games.stop // len(self._totals))
        for i, (match, totals) in enumerate(zip([*self._dealing, *self._in_role.values()], self._totals, strict=True)):
            for part, wins in self._sampler.watched(match, range(totals.games, each), digest):
                totals.add(part)
                self._wins[i] += wins

    def unused(self) -> set[str]:
        played = zip(self._rows, self._totals, strict=False)
        return {row.card.id for row, totals in played if row.card.id in unused_cards(self._match, totals)}

    def ways(self, alpha: float) -> pd.DataFrame:
        count = len(self._rows)
        players = range(len(self._match.players))
        dealt = self._totals[:count]
        games = self._totals[0].games
        usual = np.array([np.mean([totals.wins[p] for p in players]) for totals in dealt]) / games
        counts = np.transpose([[games] * count, self._wins[:count], [games] * count])
        idle = [row.card.id in never_used_cards(self._match, one) for row, one in zip(self._rows, dealt, strict=True)]
        table = named_rows(self._match, self._rows).assign(**against_usual(counts, usual, alpha))
        tables = [as_way(table.assign(finished=self.finished, idle=idle), MAIN, DEALT)]
        for (card, match), totals in zip(self._in_role.items(), self._totals[count:], strict=True):
            copies = np.array([row.card.copies for row in self._match.content.rows_of(match.role.table)])  # type: ignore[attr-defined]
            roles = in_role(match, totals, alpha, copies / copies.sum())
            tables.append(roles[roles.id == card])
        return joined(tables)


class Blanks:
    """A card that is only its text, beside itself with that rubbed out. The games go to those that are still in doubt.

    Each block of games is played by the next of the `bots`. A card that they never play is `idle`, unless they are
    `trusted` to play whatever is worth playing.
    """

    def __init__(self, bots: Sequence[Match], sampler: Sampler, only: Collection[str], trusted: bool) -> None:
        self._bots = bots
        self._sampler = sampler
        self._trusted = trusted
        match = bots[0]
        rows = [row for row in match.content.rows if not only or row.card.id in only]
        self._rows = [row for row in rows if self._sides(match, row)]
        self._sums = np.zeros((len(self._rows), 4), np.int64)  # The pairs, the wins with it, the gains, their squares.
        self._totals = [Totals(sampler.seed) for _ in self._rows]

    @staticmethod
    def _sides(match: Match, row: Row) -> list[Match]:
        dealing = match.dealing(row.card.id) if isinstance(match, DealsToOrder) else None
        blank = dealing.blanked(row.card.id) if dealing else None
        return [dealing, blank] if dealing and blank else []

    @property
    def games(self) -> int:
        return 2 * int(self._sums[:, 0].sum())

    @property
    def cards(self) -> int:
        return len(self._rows)

    def _is_settled(self, i: int) -> bool:
        pairs, _, total, squares = self._sums[i].tolist()
        _, low, high = paired(total, squares, pairs, _SETTLED_Z) if pairs else (0, 0, 1)
        return low > OVER_BLANK or high < OVER_BLANK / 2

    def _play(self, i: int, count: int) -> None:
        first = int(self._sums[i, 0])
        players = len(self._bots[0].players)
        for k, bot in enumerate(self._bots):
            real, blank = self._sides(bot, self._rows[i])
            share = range(first + count * k // len(self._bots), first + count * (k + 1) // len(self._bots))
            for block in blocks(share):
                outcomes = self._sampler.outcomes(real, block, self._totals[i]), self._sampler.outcomes(blank, block)
                with_it, without = (holder_won(one, block.start, players) for one in outcomes)
                self._sums[i] += len(block), with_it.sum(), (with_it - without).sum(), (with_it != without).sum()

    def extend(self, games: range) -> None:
        while (doubtful := [i for i in range(len(self._rows)) if not self._is_settled(i)]) and self.games < games.stop:
            room = -(-(games.stop - self.games) // (2 * len(doubtful)))
            for i in doubtful:
                self._play(i, min(max(int(self._sums[i, 0]), _FIRST_PAIRS), room))

    def ways(self, alpha: float) -> pd.DataFrame:
        match = self._bots[0]
        z = z_for(alpha, _LOOKS)
        rows = []
        for row, totals, (pairs, wins, total, squares) in zip(
            self._rows, self._totals, self._sums.tolist(), strict=True
        ):
            effect, low, high = paired(total, squares, pairs, z)
            is_idle = not self._trusted and row.card.id in never_used_cards(match, totals)
            finished = 1 - totals.endings[unfinished_code(match)] / pairs
            rows.append((pairs, wins / pairs, effect, low, high, (high - effect) / z, finished, is_idle))
        table = named_rows(match, self._rows).join(pd.DataFrame(rows, columns=FIGURES))
        return as_way(table, BLANK, "beside a blank card", BLANK)
