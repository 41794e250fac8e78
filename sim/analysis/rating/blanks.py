"""Is a card dead? It is dealt in every game, and set beside itself with its text rubbed out."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from sim.analysis.rating.deals import holder_won
from sim.analysis.rating.ways import BLANK, FIGURES, OVER_BLANK, as_way
from sim.analysis.shared.naming import names_of
from sim.base.statistics import paired, z_for
from sim.contract.capabilities import DealsToOrder, never_used_cards
from sim.contract.game import Match
from sim.contract.totals import Totals
from sim.running.sampler import Sampler, blocks
from sim.running.watch import unfinished_code
from sim.sheets.rows.tables import Row

_FIRST_PAIRS = 500
# The standard errors at which a card gets no more games. To be flagged, it needs more than to pass.
_ALIVE_Z = 3.5
_DEAD_Z = 4.5
_LOOKS = 10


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
        if not pairs:
            return False
        low = paired(total, squares, pairs, _ALIVE_Z)[1]
        high = paired(total, squares, pairs, _DEAD_Z)[2]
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
        names = names_of(match)
        rows = []
        for row, totals, (pairs, wins, total, squares) in zip(
            self._rows, self._totals, self._sums.tolist(), strict=True
        ):
            effect, low, high = paired(total, squares, pairs, z)
            is_idle = not self._trusted and row.card.id in never_used_cards(match, totals)
            finished = 1 - totals.endings[unfinished_code(match)] / pairs
            named = row.card.id, row.spec.kind, names[row.card.id]
            rows.append((*named, pairs, wins / pairs, effect, low, high, (high - effect) / z, finished, is_idle))
        return as_way(pd.DataFrame(rows, columns=["id", "kind", "name", *FIGURES]), BLANK, "beside a blank card", BLANK)
