"""The power of cards that are dealt at random: the deal is the experiment."""

from collections.abc import Collection, Iterable
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating.contrasts import beside_typical
from sim.analysis.rating.ways import MAIN, as_way, joined
from sim.analysis.shared.naming import names_of
from sim.base.statistics import exact_interval, z_for
from sim.contract.capabilities import DealsCards, HasSecondRole, never_used_cards, unused_cards
from sim.contract.game import Match
from sim.contract.totals import Totals, has_won
from sim.running.runner import Chunk
from sim.running.sampler import Sampler
from sim.running.watch import unfinished_code
from sim.sheets.rows.tables import Row

DEALT = "when it is dealt at the start"


def _tallied(codes: np.ndarray, won: np.ndarray) -> tuple[Any, Any]:
    """From each player's codes, padded with -1: the codes, and for each its count, its wins and its squared repeats."""
    there = codes >= 0
    repeats = (codes[:, :, None] == codes[:, None, :]).sum(axis=2)[there]
    numbers, keys = pd.factorize(codes[there])
    weights = (None, np.broadcast_to(won[:, None], codes.shape)[there], repeats)
    return keys, np.transpose([np.bincount(numbers, weight, len(keys)) for weight in weights]).astype(np.int64)


def _interval(counts: np.ndarray, alpha: float) -> tuple[Any, Any, Any]:
    """The win rate and its bounds. A player who drew a card twice counts twice, but is trusted as one."""
    dealt, wins, repeats = counts.T.astype(float)
    return wins / dealt, *exact_interval(wins / dealt, dealt**2 / repeats, alpha)


def named_rows(match: Match, rows: Iterable[Row]) -> pd.DataFrame:
    names = names_of(match)
    return pd.DataFrame([(r.card.id, r.spec.kind, names[r.card.id]) for r in rows], columns=["id", "kind", "name"])


def against_usual(counts: np.ndarray, usual: np.ndarray, alpha: float) -> dict[str, Any]:
    """From rows of deals, wins and squared repeats."""
    rate, low, high = _interval(counts, alpha)
    error = np.sqrt(np.maximum(rate * (1 - rate), 0.01) * counts[:, 2]) / counts[:, 0]
    bounds = {"effect": rate - usual, "low": low - usual, "high": high - usual, "error": error}
    return {"games": counts[:, 0], "win_rate": rate, **bounds}


def in_role(match: Match, totals: Totals, alpha: float, shares: np.ndarray | None = None) -> pd.DataFrame:
    """A card comes into its second role by chance too. `shares` has each row's part of the deck, if not this one's."""
    assert isinstance(match, HasSecondRole)
    rows = match.content.rows_of(match.role.table)
    (lost, won) = match.role_counts(totals).T
    copies = np.array([row.card.copies for row in rows])
    drawn = lost + won
    seen = np.flatnonzero((drawn > 0) & (drawn < drawn.sum()))
    others = drawn.sum() - drawn[seen]
    scale = 1 - (copies / copies.sum() if shares is None else shares)[seen]
    usual = (won.sum() - won[seen]) / others
    own = against_usual(np.transpose([drawn, won, drawn])[seen], usual, alpha)
    # The two are from the same games, so their errors are added as they are, and not as squares.
    doubt = np.sqrt(np.maximum(usual * (1 - usual), 0.01) / others)
    own |= {"low": own["low"] - z_for(alpha, 1) * doubt, "high": own["high"] + z_for(alpha, 1) * doubt}
    own |= {key: own[key] * scale for key in ("effect", "low", "high", "error")}
    finished = 1 - totals.endings[unfinished_code(match)] / totals.games
    table = named_rows(match, (rows[i] for i in seen)).assign(**own, finished=finished, idle=False)
    return as_way(table, match.role.name, match.role.words)


def _digest(chosen: list[bool], rows: int, with_pairs: bool, chunk: Chunk) -> tuple[Any, ...]:
    """`chosen` says of each player whether he named his first card, which was then not dealt."""
    players = len(chosen)
    opening = np.asarray(chunk.outcomes)["opening"][:, :players].astype(np.int64)
    opening[:, chosen, 0] = -1
    second = np.unique(opening[:, :, 1:])
    opening = opening[:, :, (opening >= 0).any(axis=(0, 1))]
    won = has_won(chunk.outcomes, players).ravel()
    by_seat = np.where(opening >= 0, opening + rows * np.arange(players)[:, None], -1).reshape(len(won), -1)
    dealt = np.sort(opening.reshape(len(won), -1))
    places = list(combinations(range(dealt.shape[1]), 2)) if with_pairs else []
    low, high = (dealt[:, [pair[side] for pair in places]] for side in range(2))
    pairs = np.where(low >= 0, low * rows + high, -1)
    return chunk.totals(), second[second >= 0], _tallied(by_seat, won), _tallied(pairs, won)


def _beside_median(table: pd.DataFrame, piles: list[str], copies: list[int]) -> pd.DataFrame:
    """From effects beside the mean, by which one broken card would make all the others of its pile look weak."""
    groups, _ = pd.factorize(pd.Series(piles))
    sizes = np.bincount(groups)[groups]
    # The cards of a small pile meet each other, so their errors are opposed.
    variances = table.error**2 * sizes / np.maximum(sizes - 1, 1)
    effect, error = beside_typical(table.effect.to_numpy(), np.diag(variances), groups, np.array(copies))
    ends = {end: effect + (table[end] - table.effect) * error / table.error for end in ("low", "high")}
    return table.assign(effect=effect, error=error, **ends)


class Deals:
    """With the ids of the cards that are `rated_otherwise`, each of the rest is set beside the median of its pile."""

    def __init__(
        self, match: Match, sampler: Sampler, pairs: bool = True, rated_otherwise: Collection[str] | None = None
    ) -> None:
        self._left_out = rated_otherwise or ()
        self._piles = match.piles_by_row() if isinstance(match, DealsCards) and rated_otherwise is not None else {}
        if isinstance(match, HasSecondRole):
            match = match.counting_role()
        self._match = match
        self._sampler = sampler
        self._rows = match.content.rows
        self._players = len(match.players)
        self.totals = Totals(sampler.seed)
        self._names = names_of(match)
        self._singles = np.zeros((self._players * len(self._rows), 3), np.int64)
        self._pairs = np.zeros((len(self._rows) ** 2 * pairs, 3), np.int64)
        self._second_deck = np.zeros(len(self._rows), bool)

    @property
    def games(self) -> int:
        return self.totals.games

    @property
    def finished(self) -> float:
        return 1 - self.totals.endings[unfinished_code(self._match)] / self.games

    def extend(self, games: range) -> None:
        fixed = self._match.fixed_characters() if isinstance(self._match, DealsCards) else []
        digest = partial(
            _digest, fixed or [bool(p.who) for p in self._match.players], len(self._rows), bool(len(self._pairs))
        )
        for totals, second, singles, pairs in self._sampler.watched(self._match, range(self.games, games.stop), digest):
            self.totals.add(totals)
            self._second_deck[second] = True
            self._singles[singles[0]] += singles[1]
            self._pairs[pairs[0]] += pairs[1]

    def _by_card(self) -> tuple[Any, Any]:
        """Each card's counts, and what the seats that were dealt it win on average."""
        counts = self._singles.reshape(self._players, -1, 3)
        seats = np.array([self.totals.wins[p] for p in range(self._players)]) / self.games
        return counts.sum(axis=0), seats @ counts[:, :, 0] / np.maximum(counts[:, :, 0].sum(axis=0), 1)

    def ways(self, alpha: float) -> pd.DataFrame:
        counts, usual = self._by_card()
        seen = [i for i in np.flatnonzero(counts[:, 0]).tolist() if self._rows[i].card.id not in self._left_out]
        table = named_rows(self._match, (self._rows[i] for i in seen))
        idle = table.id.isin(never_used_cards(self._match, self.totals))
        table = table.assign(**against_usual(counts[seen], usual[seen], alpha), finished=self.finished, idle=idle)
        if self._piles and seen:
            table = _beside_median(
                table, [self._piles.get(i, "") for i in seen], [self._rows[i].card.copies for i in seen]
            )
        roles = [in_role(self._match, self.totals, alpha)] if isinstance(self._match, HasSecondRole) else []
        return joined([as_way(table, MAIN, DEALT), *roles])

    def take_in(self, other: "Deals") -> None:
        """The games of the same cards under another bot."""
        self.totals.add(other.totals)
        self._singles = self._singles + other._singles
        self._pairs = self._pairs + other._pairs
        self._second_deck |= other._second_deck

    def _in_several_decks(self) -> np.ndarray:
        """Such a card may do better in one deck than in another, which would pass for a combo with its cards."""
        decks = np.array(self._match.decks_by_seat() if isinstance(self._match, DealsCards) else [])
        dealt = self._singles[:, 0].reshape(self._players, -1) > 0
        return sum((dealt[decks == deck].any(axis=0) for deck in set(decks)), np.zeros(len(self._rows), int)) > 1

    def combos(self, alpha: float) -> pd.DataFrame:
        """A pair is expected to multiply the odds of winning as each of its cards does, which keeps within 0 and 1."""
        from scipy.special import expit, logit

        counts, usual = self._by_card()
        # One more game at the seats' own rate keeps the odds finite.
        usual = (usual * self.games + 0.5) / (self.games + 1)
        dealt, wins, repeats = counts.T + np.array([np.ones_like(usual), usual, np.ones_like(usual)])
        effect = logit(wins / dealt) - logit(usual)
        variance = repeats / (wins * (dealt - wins))
        size = sum(row.card.copies for row, second in zip(self._rows, self._second_deck, strict=True) if second)
        size = (isinstance(self._match, DealsCards) and self._match.deck_size()) or size
        a, b = np.divmod(np.flatnonzero(self._pairs[:, 0]), len(self._rows))
        one_deck = self._second_deck[a] & self._second_deck[b]
        is_fair = (~one_deck | (size > 2)) & ~self._in_several_decks()[a] & ~self._in_several_decks()[b]
        a, b, one_deck = (values[is_fair] for values in (a, b, one_deck))
        # A card's effect counts its not being drawn again, which must not be counted twice for a pair from one deck.
        scale = np.where(one_deck, (size - 1) / max(size - 2, 1), 1)
        odds = logit(np.where(self._second_deck[a], usual[b], usual[a])) + scale * (effect[a] + effect[b])
        error = scale * np.sqrt((variance[a] + variance[b]) * (1 + (a == b)))
        reach = z_for(alpha, max(len(a), 1)) * error
        least, expected, most = (expit(odds + sign * reach) for sign in (-1, 0, 1))
        pairs = self._pairs[a * len(self._rows) + b]
        rate, low, high = _interval(pairs, alpha / max(len(pairs), 1))
        ids = [row.card.id for row in self._rows]
        named = [(ids[i], ids[j], self._names[ids[i]], self._names[ids[j]]) for i, j in zip(a, b, strict=True)]
        # With few games, what is expected of the pair is in doubt too.
        below = np.hypot(rate - low, most - expected)
        above = np.hypot(high - rate, expected - least)
        bounds = {"effect": rate - expected, "low": rate - expected - below, "high": rate - expected + above}
        table = pd.DataFrame(named, columns=["first", "second", "first_name", "second_name"])
        return table.assign(games=pairs[:, 0], win_rate=rate, **bounds)

    def unused(self) -> set[str]:
        return unused_cards(self._match, self.totals)
