"""The power of cards that are picked, bought, built into a deck or drawn in play. All are measured in the same games.

In each, a player gets some card by lot out of several that he might have got. In others he may not take some card.
"""

import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.rating.contrasts import Moments, beside_typical
from sim.analysis.rating.gauge import Gauge, IdleIn
from sim.analysis.rating.ways import MAIN, MATCH_UP, NEEDED, PICKED, STAPLE, TAKEN, averaged, joined, ways_of
from sim.analysis.shared.seating import naming, seating
from sim.base.statistics import exact_interval, z_for
from sim.bots.learning.strategy_file import header_of
from sim.contract.capabilities import RunsTrials, never_used_cards, unused_cards
from sim.contract.design import BANNED, CHOSEN, DRAWN, LISTED, WHOLE, Sources
from sim.contract.game import Match
from sim.contract.totals import Totals, has_won
from sim.running.runner import Chunk
from sim.running.sampler import Sampler
from sim.sheets.cell_types import kind_of
from sim.sheets.rows.table_spec import LABELS
from sim.sheets.rows.tables import Row

PRICES = ("cost", "price", "mana")
# A dead card is taken less than this share of what blind picks would take, and of the players who are offered it.
_OF_BLIND = 1 / 6
_OF_PLAYERS = 1 / 4
_SURVEY = range(1 << 31, (1 << 31) + 1000)  # Games that no trial is judged on.
_IGNORED = {*LABELS, "copies"}


def _surveyed(match: Any, sampler: Sampler, survey: Sources) -> tuple[Totals, set[int]]:
    table = match.on_trial(survey)
    totals = Totals(sampler.seed)
    dealt = set[int]()
    digest = partial(_with_opening, len(match.players))
    for part, rows in sampler.watched(table, _SURVEY, digest, table.job(sampler.seed)):
        totals.add(part)
        dealt |= rows
    return totals, dealt


def _with_opening(players: int, chunk: Chunk) -> tuple[Totals, set[int]]:
    return chunk.totals(), set(np.unique(np.asarray(chunk.outcomes)["opening"][:, :players]).tolist())


def sources_at(match: Match, sampler: Sampler) -> Sources:
    """Play some games to see how the cards are come by."""
    if not (isinstance(match, RunsTrials) and match.game.design.chosen):
        return Sources()
    totals, dealt = _surveyed(match, sampler, match.survey(None))
    if (survey := match.survey(totals)).drafts or survey.barred:
        totals, dealt = _surveyed(match, sampler, survey)
    return match.sources(survey, totals, dealt)


def price_of(row: Row) -> float:
    """Return a card's cost, with all its resources added up; or NaN."""
    for name in (name for name in PRICES if name in row.spec.columns):
        value = getattr(row.card, name)
        if resources := getattr(kind_of(row.spec.model, name), "resources", None):
            return sum(resources.amounts(value))
        if type(value) is int:
            return value
    return np.nan


def knows_bans(match: Match) -> bool:
    """Whether every bot was trained with cards banned. Otherwise a ban would measure only its surprise."""
    return all(one.has_network and header_of(one.file).varied_on for one in match.as_played())


def _lineups(match: Any, wanted: Collection[str]) -> Iterator[tuple[str, ...]]:
    """A deck list meets the others of this table, or the next lists; and it meets itself.

    A card that makes its list win nearly every game would otherwise seem to add little, as would all the others.
    """
    count = len(match.players)
    lists = list(match.deck_lists())
    for deck in wanted:
        named = [one.who for one in match.chosen or () if one.who and one.who != deck]
        place = lists.index(deck)
        rivals = named or lists[place + 1 :] + lists[:place] or lists
        yield (deck,) * count
        for p in range(count):
            others = [rivals[(q - p) % len(rivals)] for q in range(count - 1)]
            yield (*others[:p], deck, *others[p:])


def _digest(table: int, starts: np.ndarray, width: int, chunk: Chunk) -> tuple[Totals, Moments]:
    """`starts` has the first column of each kind of trial, by seat."""
    from scipy.sparse import csr_array

    won = has_won(chunk.outcomes, starts.shape[1])
    game, kind, p, row, value = chunk.marks[chunk.marks[:, 1] < 0].T
    columns = starts[-kind, p] + row
    x = csr_array((value, ((game - chunk.first) * won.shape[1] + p, columns)), shape=(won.size, width))
    # The marks of a trial follow each other, and only its last brings their sum to 0. A ban is a mark by itself.
    goes_on = np.flatnonzero(np.cumsum(value * (-kind != BANNED)))
    links = csr_array((np.ones_like(goes_on), (columns[goes_on], columns[goes_on + 1])), shape=(width, width))
    return chunk.totals(), Moments.of(table, x, links, won)


class Trials(Gauge):
    """The trials under one bot. With `only`, the bans and the deck lists are just those of these ids.

    Each of the `lineups` has every seat's deck list.
    """

    def __init__(
        self,
        match: Match,
        sampler: Sampler,
        sources: Sources,
        only: Collection[str],
        bans: bool,
        lineups: Iterable[tuple[str, ...]] = (),
    ) -> None:
        wanted = {i for i, row in enumerate(match.content.rows) if not only or row.card.id in only}
        unlisted = [i for i in sources.unlisted if i in wanted]
        listed = {deck: rows for deck, rows in sources.listed.items() if unlisted or wanted.intersection(rows)}
        banned = [i for i in sources.chosen if i in wanted and bans]
        self._sources = replace(sources, listed=listed, unlisted=unlisted, banned=banned)
        lineups = dict.fromkeys(lineups or _lineups(match, listed))
        tables: list[Any] = [seating(match, list(map(naming, match.players, one))) for one in lineups] or [match]
        # A table may have room for only some of the cards that are in no list.
        room = max(sources.room - max(map(len, listed.values()), default=0), 1)
        parts = max(-(-len(unlisted) // room), 1)
        shares = [replace(self._sources, unlisted=unlisted[part::parts]) for part in range(parts)]
        self._tables = [table.on_trial(share) for table in tables for share in shares]
        self._decks = [table.decks_by_seat() or [""] * len(match.players) for table in self._tables]
        super().__init__(match, sampler, len(self._tables))
        # What a script leaves lying, or never plays, may still be a good card.
        self._is_strong = all(one.has_network or one.searches for one in match.players)
        self._moments = Moments()
        # Each experiment has a column for each row, and one for no card.
        experiments = [DRAWN, CHOSEN, BANNED, *dict.fromkeys(deck for decks in self._decks for deck in decks)]
        self._start = {key: (len(self._rows) + 1) * place for place, key in enumerate(experiments)}

    def extend(self, games: range) -> None:
        width = len(self._start) * (len(self._rows) + 1)
        for n, (table, decks, totals) in enumerate(zip(self._tables, self._decks, self.totals, strict=True)):
            starts = [[self._start.get(kind, self._start[deck]) for deck in decks] for kind in range(LISTED + 1)]
            digest = partial(_digest, n, np.array(starts), width)
            more = self._more(n, games)
            for part, moments in self._sampler.watched(table, more, digest, table.job(self._sampler.seed)):
                totals.add(part)
                self._moments.add(moments)

    def unused(self, idle_in: IdleIn = unused_cards) -> set[str]:
        """A card counts at the tables where some player has it."""
        used = set[str]()
        unused = set[str]()
        for table, totals in zip(self._tables, self.totals, strict=True):
            idle = idle_in(table, totals)
            unused |= idle
            used |= {self._rows[i].card.id for i in np.flatnonzero(totals.tallies["_times"].any(axis=1))} - idle
        return unused - used

    def _row(self, i: int, way: str, where: str, scale: str, **figures: float) -> dict[str, Any]:
        card = self._rows[i].card
        scale = STAPLE if scale and i in self._sources.staples else scale
        named = {"id": card.id, "kind": self._rows[i].spec.kind, "name": self._names[card.id]}
        return named | {"way": way, "where": where, "scale": scale, "finished": self.finished, "idle": False} | figures

    def _effects(self, key: int | str, rows: Sequence[int], z: float) -> Iterator[tuple[int, dict[str, float]]]:
        """Yield the figures of each of these rows in one experiment: a kind of trial, or a deck list."""
        from scipy.sparse.csgraph import connected_components

        moments = self._moments
        seats = [(n, p) for n, p in moments.games if key in (DRAWN, CHOSEN, self._decks[n][p])]
        # A trial of draws has all the cards of the pile.
        tried = np.arange(len(self._rows) + 1)
        tried = np.union1d(rows, tried[moments.xx.diagonal()[self._start[key] + tried] > 0])
        worths, covariance, links = moments.fit(self._start[key] + tried, seats)
        groups = connected_components(links)[1]
        copies = np.array([self._copies(key, i) for i in tried.tolist()])
        # Taking no card is what a card is compared with only if it meets no other.
        if len(self._rows) in tried and np.count_nonzero(groups == groups[-1]) > 2:
            groups[-1] = -1
        effects, errors = beside_typical(worths, covariance, groups, copies)
        counts = moments.xx.diagonal()[self._start[key] + tried] / WHOLE**2
        for i, games, effect, error in zip(tried.tolist(), np.ceil(counts), effects, errors, strict=True):
            if i in rows:
                bounds = {"effect": effect, "low": effect - z * error, "high": effect + z * error, "error": error}
                yield i, {"games": int(games), "win_rate": moments.rate(seats) + effect, **bounds}

    def _copies(self, key: int | str, i: int) -> int:
        if i == len(self._rows):
            return sys.maxsize
        card = self._rows[i].card
        return self._tables[0].deck_cards(key).get(card.id, 0) if isinstance(key, str) else card.copies

    def _needed(self, z: float) -> Iterator[dict[str, Any]]:
        """The interval is that of Agresti and Caffo, with more games added for a larger z."""
        sums = (self._moments.x, self._moments.xy)
        games, wins = (
            np.sum([*one.values()], axis=0)[self._start[BANNED] :][: len(self._rows) + 1] // WHOLE for one in sums
        )
        rates = (wins + z * z / 4) / (games + z * z / 2)
        variances = rates * (1 - rates) / (games + z * z / 2)
        for i in self._sources.banned:
            loss = rates[-1] - rates[i]
            error = (variances[-1] + variances[i]) ** 0.5
            figures = {"effect": loss, "low": loss - z * error, "high": loss + z * error, "error": error}
            figures |= {"games": games[i], "win_rate": rates[i], "most": rates[-1] / 2}
            yield self._row(i, NEEDED, "compared with having to play without it", NEEDED, **figures)

    def _taken(self, alpha: float) -> Iterator[dict[str, Any]]:
        """Of cards that are all alike, a bot needs only one. One that is on sale but never within reach is dead too."""
        takes = {i: self._takes(i) for i in self._sources.chosen}
        cells = {i: repr(self._rows[i].card.model_dump(exclude=_IGNORED)) for i in takes}
        fewest = {i: min(_OF_BLIND * one.blind, _OF_PLAYERS * one.games) for i, one in takes.items()}
        wanted = {cells[i] for i, one in takes.items() if one.takes > fewest[i]}
        for i, one in takes.items():
            if one.offers or i in self._sources.on_sale:
                share = one.takes / max(one.offers, 1)
                least = fewest[i] / one.offers if one.offers else _OF_BLIND / len(takes)
                low, high = map(float, exact_interval(np.array(share), one.games or self.games, alpha))
                figures = {"effect": share, "low": low, "high": high, "error": (high - low) / (2 * z_for(alpha, 1))}
                figures |= {"games": one.offers, "least": 0 if cells[i] in wanted and share < least else least}
                yield self._row(i, TAKEN, "as the percentage of its offers that are accepted", TAKEN, **figures)

    def _takes(self, row: int) -> Any:
        counts = [table.takes(totals, row) for table, totals in zip(self._tables, self.totals, strict=True)]
        return type(counts[0])(*map(sum, zip(*counts, strict=True)))

    def _of_lists(self, z: float) -> list[pd.DataFrame]:
        rows = ways_of(
            self._row(i, MATCH_UP + deck, f"for each copy in the deck {deck}", "", **figures)
            for deck, own in self._sources.listed.items()
            for i, figures in self._effects(deck, [*own, *self._sources.unlisted], z)
        )
        shared = rows[rows.id.duplicated(keep=False)]
        overall = [part.assign(way=MAIN, where="for each copy, over its decks") for _, part in shared.groupby("way")]
        return [rows.drop(shared.index).assign(way=MAIN), *([averaged(overall)] if overall else []), shared]

    def ways(self, alpha: float) -> pd.DataFrame:
        z = z_for(alpha, 1)
        sources = self._sources
        offered = [i for i in sources.chosen if self._takes(i).offers or i in sources.on_sale]
        rows = []
        for key, own, where, scale in (
            (DRAWN, sources.drawn, "when it is drawn", ""),
            (CHOSEN, offered, "when it is taken in place of a typical card", PICKED),
        ):
            rows += [self._row(i, MAIN, where, scale, **one) for i, one in (self._effects(key, own, z) if own else ())]
        rows += self._needed(z)
        rows += self._taken(alpha) if self._is_strong else []
        table = joined([ways_of(rows), *self._of_lists(z)])
        return table.assign(idle=table.id.isin(() if self._is_strong else self.unused(never_used_cards)))
