"""The power of cards that are dealt at random: the deal is the lot."""

from collections.abc import Collection
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating.gauge import Gauge, IdleIn, beside_median
from sim.analysis.rating.ways import MAIN, as_way, joined
from sim.base.errors import BadInput
from sim.base.statistics import exact_interval, z_for
from sim.contract.capabilities import DealsCards, DealsToOrder, HasSecondRole, never_used_cards, unused_cards
from sim.contract.game import Match
from sim.contract.totals import Totals, has_won, winners_of
from sim.loading.matches import varied
from sim.running.runner import Chunk
from sim.running.sampler import Sampler
from sim.sheets.rows.tables import Row

MOST_ORDERED = 6  # For more cards than this, ordinary games do as well.
_ENOUGH_DEALS = 50  # With fewer for each card, the median of their win rates is too coarse, and the mean stands in.
_PRIOR = 2
_REACH = 2  # Beside a card that is dealt to order, the others are measured only roughly.
_ROLE_SHARE = 8  # A card is given copies until it is about one in so many of its deck.


def can_order(match: Match, cards: Collection[str]) -> bool:
    """Say whether each of these cards can be dealt in every game, which measures a few in far fewer games."""
    return isinstance(match, DealsToOrder) and 0 < len(cards) <= MOST_ORDERED and all(map(match.dealing, cards))


def holder_won(outcomes: np.ndarray, first: int, players: int) -> Any:
    """For each game of a match that is `dealing` a card, whether the seat that had it won."""
    return (winners_of(outcomes) >> ((first + np.arange(len(outcomes))) % players)) & 1


def _with_more_copies(match: Match, row: Row) -> Match:
    """Return the match in which a card often comes into its second role, into which it cannot be dealt."""
    others = sum(one.card.copies for one in match.content.rows_of(row.spec.name)) - row.card.copies
    try:
        return varied(match, {f"{row.card.id}.copies": max(others // (_ROLE_SHARE - 1), row.card.copies)})
    except BadInput:  # The deck is as large as it may be.
        return match


def _tallied(codes: np.ndarray, won: np.ndarray) -> tuple[Any, Any]:
    """From each player's codes, padded with -1: the codes, and for each its count, its wins and its squared repeats."""
    there = codes >= 0
    repeats = (codes[:, :, None] == codes[:, None, :]).sum(axis=2)[there]
    numbers, keys = pd.factorize(codes[there])
    weights = (None, np.broadcast_to(won[:, None], codes.shape)[there], repeats)
    return keys, np.transpose([np.bincount(numbers, weight, len(keys)) for weight in weights]).astype(np.int64)


def _products(codes: np.ndarray, won: np.ndarray, size: int) -> Any:
    """For each code, the sums over games of the products that `_repeats_by_game` names."""
    from scipy.sparse import csr_array

    games, seats, places = np.nonzero(codes >= 0)
    cells = games, codes[games, seats, places]
    dealt = csr_array((np.ones(len(games), np.int64), cells), (len(codes), size))
    wins = csr_array((won[games, seats].astype(np.int64), cells), (len(codes), size))
    winners = (won & (codes[:, :, -1] >= 0)).sum(axis=1)
    squares = [(a * b).sum(axis=0) for a, b in ((dealt, dealt), (dealt, wins), (wins, wins))]
    return np.transpose([*squares, dealt.T @ winners, wins.T @ winners])


def _repeats_by_game(counts: np.ndarray, products: np.ndarray, games: float) -> Any:
    """Return the repeats at which each card's lead over the seats would vary as it does from game to game.

    Rivals who hold the same card cancel out, and partners who do are one result. The last row is of all the seats.
    """
    dealt, wins, repeats = counts.T
    dealt_dealt, dealt_wins, wins_wins, dealt_winners, wins_winners = products.T
    rate = wins / np.maximum(dealt, 1)
    share = dealt / max(dealt[-1], 1)
    squares = wins_wins - 2 * rate * dealt_wins + rate**2 * dealt_dealt
    squares += share**2 * (wins_wins[-1] - wins[-1] ** 2 / games) - 2 * share * (wins_winners - rate * dealt_winners)
    # A few more deals, in which only a player's own repeats count, keep a short run from looking certain.
    return (squares * dealt + _PRIOR * repeats) / (rate * (1 - rate) * dealt + _PRIOR)


def _interval(counts: np.ndarray, alpha: float) -> tuple[Any, Any, Any]:
    """The win rate and its bounds. A player who drew a card twice counts twice, but is trusted as one."""
    dealt, wins, repeats = counts.T.astype(float)
    return wins / dealt, *exact_interval(wins / dealt, dealt**2 / repeats, alpha)


def _against(counts: np.ndarray, usual: Any, alpha: float) -> dict[str, Any]:
    """Return win rates less the usual ones, from rows of deals, wins and squared repeats."""
    rate, low, high = _interval(counts, alpha)
    error = np.sqrt(np.maximum(rate * (1 - rate), 0.01) * counts[:, 2]) / counts[:, 0]
    bounds = {"effect": rate - usual, "low": low - usual, "high": high - usual, "error": error}
    return {"games": counts[:, 0].astype(np.int64), "win_rate": rate, **bounds}


def _digest(chosen: list[bool], rows: int, with_pairs: bool, is_ordered: bool, chunk: Chunk) -> tuple[Any, ...]:
    """`chosen` says of each player whether he named his first card, which was then not dealt.

    One who was dealt a card to order tells nothing of the others. After the rows comes a code that all else count for.
    """
    players = len(chosen)
    opening = np.asarray(chunk.outcomes)["opening"][:, :players].astype(np.int64)
    opening[:, chosen, 0] = -1
    second = np.unique(opening[:, :, 1:])
    opening = opening[:, :, (opening >= 0).any(axis=(0, 1))]
    won = has_won(chunk.outcomes, players)
    codes = np.pad(opening, ((0, 0), (0, 0), (0, 1)), constant_values=rows)
    holders = np.arange(len(won)), (chunk.first + np.arange(len(won))) % players
    if is_ordered:
        codes[holders] = -1
    by_seat = np.where(codes >= 0, codes + (rows + 1) * np.arange(players)[:, None], -1).reshape(won.size, -1)
    dealt = np.sort(opening.reshape(won.size, -1))
    places = list(combinations(range(dealt.shape[1]), 2)) if with_pairs else []
    low, high = (dealt[:, [pair[side] for pair in places]] for side in range(2))
    pairs = np.where(low >= 0, low * rows + high, -1)
    tallies = _tallied(by_seat, won.ravel()), _tallied(pairs, won.ravel()), _products(codes, won, rows + 1)
    return chunk.totals(), second[second >= 0], int(won[holders].sum()), *tallies


class Deals(Gauge):
    """If `only` names a few cards, each may get tables of its own, at which it comes up often.

    The ids that are `left_out` are rated in another way.
    """

    def __init__(
        self,
        match: Match,
        sampler: Sampler,
        pairs: bool = True,
        only: Collection[str] = (),
        left_out: Collection[str] = (),
    ) -> None:
        rows = match.content.rows
        self._ordered = [i for i, row in enumerate(rows) if row.card.id in only] if can_order(match, only) else []
        role = match.role.table if isinstance(match, HasSecondRole) else None
        self._frequent = [i for i in self._ordered if rows[i].spec.name == role]
        dealing: list[Any] = [match.dealing(rows[i].card.id) for i in self._ordered]  # type: ignore[attr-defined]
        others: list[Any] = [_with_more_copies(match, rows[i]) for i in self._frequent] if dealing else [match]
        self._tables = dealing + [table.counting_role() if role else table for table in others]
        super().__init__(match, sampler, len(self._tables))
        self._left_out = left_out
        self._players = len(match.players)
        self._singles = np.zeros((self._players * (len(rows) + 1), 3), np.int64)
        self._products = np.zeros((len(rows) + 1, 5), np.int64)
        self._pairs = np.zeros((len(rows) ** 2 * pairs, 3), np.int64)
        self._holders_wins = np.zeros(len(self._tables), np.int64)
        self._second_deck = np.zeros(len(rows), bool)

    def extend(self, games: range) -> None:
        fixed = self.match.fixed_characters() if isinstance(self.match, DealsCards) else []
        chosen = fixed or [bool(player.who) for player in self.match.players]
        digest = partial(_digest, chosen, len(self._rows), len(self._pairs) > 0, bool(self._ordered))
        for n, (table, totals) in enumerate(zip(self._tables, self.totals, strict=True)):
            digests = self._sampler.watched(table, self._more(n, games), digest)
            for part, second, wins, singles, pairs, products in digests:
                totals.add(part)
                if n < max(len(self._ordered), 1):
                    self._holders_wins[n] += wins
                    self._second_deck[second] = True
                    self._singles[singles[0]] += singles[1]
                    self._pairs[pairs[0]] += pairs[1]
                    self._products += products

    def _by_card(self) -> tuple[Any, Any]:
        """Return each card's counts, and what the seats that were dealt it win on average."""
        by_seat = self._singles.reshape(self._players, -1, 3)
        seats = by_seat[:, -1, 1] / np.maximum(by_seat[:, -1, 0], 1)
        counts = by_seat[:, :-1].sum(axis=0)
        usual = seats @ by_seat[:, :-1, 0] / np.maximum(counts[:, 0], 1)
        for i, totals, wins in zip(self._ordered, self.totals, self._holders_wins, strict=False):
            counts[i] = totals.games, wins, totals.games
            usual[i] = np.mean([totals.wins[p] for p in range(self._players)]) / totals.games
        return counts, usual

    def _beside_median(self, rows: list[int], figures: dict[str, Any], piles: list[str]) -> pd.DataFrame:
        table = self._named(rows).assign(**figures, finished=self.finished)
        by_pile = table.games.groupby(np.array(piles, str))
        shares = (table.games / by_pile.transform("sum")).to_numpy(float)
        # The cards of a pile meet each other, so their errors are opposed, and the more so for a common one.
        variances = table.error.to_numpy() ** 2 / np.where(shares < 1, 1 - shares, 1)
        copies = [self._rows[i].card.copies for i in rows]
        moved = beside_median(table, piles, copies, np.diag(variances), _REACH if self._ordered else 0)
        has_enough = by_pile.transform("median") >= _ENOUGH_DEALS
        return moved if has_enough.all() else moved.where(has_enough, table, axis=0)

    def _in_role(self, totals: Totals, alpha: float) -> pd.DataFrame:
        """A card comes into its second role by chance too. Those that one player had in turn share his result."""
        assert isinstance(self.match, HasSecondRole)
        role = self.match.role
        lost, won = self.match.role_counts(totals).T
        drawn = lost + won
        seen = np.flatnonzero(drawn)
        figures = _against(np.transpose([drawn, won, drawn])[seen], won.sum() / max(drawn.sum(), 1), alpha)
        rows = np.array([i for i, row in enumerate(self._rows) if row.spec.name == role.table])[seen].tolist()
        return as_way(self._beside_median(rows, figures, [""] * len(rows)).assign(idle=False), role.name, role.words)

    def ways(self, alpha: float) -> pd.DataFrame:
        counts, usual = self._by_card()
        seen = [i for i in np.flatnonzero(counts[:, 0]).tolist() if self._rows[i].card.id not in self._left_out]
        piles = dict.fromkeys(np.flatnonzero(self._second_deck).tolist(), "")
        piles |= self.match.piles_by_row() if isinstance(self.match, DealsCards) else {}
        by_code = self._singles.reshape(self._players, -1, 3).sum(axis=0)
        games = max(by_code[-1, 0], 1) / max(self._players - bool(self._ordered), 1)
        repeats = _repeats_by_game(by_code, self._products, games)[:-1]
        repeats[self._ordered] = counts[self._ordered, 2]
        figures = _against(np.column_stack([counts[:, :2], repeats])[seen], usual[seen], alpha)
        table = self._beside_median(seen, figures, [piles.get(i, self._rows[i].spec.kind) for i in seen])
        table = table.assign(idle=table.id.isin(self.unused(never_used_cards)))
        tables = [as_way(table, MAIN, "when it is dealt at the start")]
        for i, totals in zip(self._frequent, self.totals[len(self._ordered) :], strict=False):
            roles = self._in_role(totals, alpha)
            tables.append(roles[roles.id == self._rows[i].card.id])
        if isinstance(self.match, HasSecondRole) and not self._ordered:
            tables.append(self._in_role(self.totals[0], alpha))
        return joined(tables)

    def unused(self, idle_in: IdleIn = unused_cards) -> set[str]:
        if not self._ordered:
            return idle_in(self.match, self.totals[0])
        cards = (self._rows[i].card.id for i in self._ordered)
        return {card for card, totals in zip(cards, self.totals, strict=False) if card in idle_in(self.match, totals)}

    def take_in(self, other: "Deals") -> None:
        """Add the games of the same cards under another bot."""
        self.totals[0].add(other.totals[0])
        self._singles = self._singles + other._singles
        self._pairs = self._pairs + other._pairs
        self._products = self._products + other._products
        self._second_deck |= other._second_deck

    def _in_several_decks(self) -> np.ndarray:
        """Such a card may do better in one deck than in another, which would pass for a combo with its cards."""
        decks = np.array(self.match.decks_by_seat() if isinstance(self.match, DealsCards) else [])
        dealt = self._singles[:, 0].reshape(self._players, -1)[:, :-1] > 0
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
        size = (isinstance(self.match, DealsCards) and self.match.deck_size()) or size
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
