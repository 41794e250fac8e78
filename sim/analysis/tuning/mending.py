"""Fixes for one card: those that the search finds, each tried again on fresh games."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sim.analysis.rating import flags as flagging
from sim.analysis.rating.lineups import Known
from sim.analysis.rating.rating import power_rows
from sim.analysis.rating.ways import BLANK, TAKEN, bands_of, with_verdicts
from sim.analysis.shared.found import listed
from sim.analysis.tuning.card_search import CardSearch
from sim.analysis.tuning.knobs import knobs_of
from sim.analysis.tuning.rounds import Rounds
from sim.base.errors import BadInput
from sim.contract.game import Match
from sim.loading.matches import varied
from sim.sheets.rows.tables import Row

_TRIAL_SHARE = 25
_CONFIRMING_SHARE = 5
_FEWEST_GAMES = 2000
_LEVELS = ["effect", "least", "most"]
_GROWTH = 4
_NEAREST = 2  # Of an edit's neighbours. A further one is tried only if all leave the card outside.
_MOST_GAMES = 250_000
_NARROW = 0.25  # Of a card's band.
_CENTRAL = 0.5  # Another training could put a card that is nearer to the edge of its band beyond it.


def with_excess(ways: pd.DataFrame, tolerance: float) -> pd.DataFrame:
    """The ways but for single match-ups, each with how far its estimate is `beyond` its band."""
    rows = flagging.general(ways)
    least, most = bands_of(rows, tolerance)
    beyond = np.maximum(least - rows.effect, rows.effect - most).where(
        ~rows.idle.astype(bool) | ~rows.scale.isin([BLANK, TAKEN]), -1
    )
    # A card has several ways, and in some way chance would put many a fair card just outside.
    return rows.assign(beyond=beyond - 2 * rows.error * (rows.way != ""))


def excess_of(ways: pd.DataFrame, tolerance: float) -> "pd.Series[float]":
    """Return how far each card lies outside the tolerance in its worst way, by id."""
    return with_excess(ways, tolerance).groupby("id", sort=False).beyond.max()


def is_mended(ways: pd.DataFrame, card: str, tolerance: float) -> bool:
    """Whether `power` would call the card fair, and it seems out of line in no other way."""
    own = with_verdicts(ways[ways.id == card], tolerance)
    return bool((power_rows(own).verdict == "fair").all() and excess_of(own, tolerance)[card] <= 0)


def _off_centre(power: pd.DataFrame, tolerance: float) -> "pd.Series[float]":
    """Return how far each estimate is from the middle of its band, where the edges are at 1."""
    least, most = bands_of(power, tolerance)
    return (2 * power.effect - least - most).abs() / np.maximum(most - least, 1e-9)


def confirming_ways(
    rounds: Rounds,
    deck: Match,
    games: int,
    cards: list[str],
    tolerance: float,
    hope: float = np.inf,
    adapts: bool = True,
) -> pd.DataFrame:
    """Measure some cards on fresh games; and on more, while one seems mended but its interval is too wide to say.

    A card that is further off the centre of its band than `hope` gets no more games.
    """
    while True:
        ways = rounds.ways(deck, games, rounds.next_sampler(), cards, trainings=int(adapts))
        power = power_rows(ways)
        least, most = bands_of(power, tolerance)
        excess = excess_of(ways, tolerance)
        wide = power.id[(power.high - power.low > _NARROW * (most - least)) & (_off_centre(power, tolerance) <= hope)]
        games *= _GROWTH
        if games > _MOST_GAMES or all(excess[card] > 0 or is_mended(ways, card, tolerance) for card in wide):
            return ways


class Fix(NamedTuple):
    """An edit of one card, with what it does.

    `excess` is how far it leaves the card outside, and `power` is the card's row after it.
    That is `off_centre` by 1 at the edges of its band.
    """

    row: Row
    cells: dict[str, int | str]
    deck: Match
    excess: float
    power: Any
    is_confirmed: bool
    off_centre: float

    @property
    def changes(self) -> dict[str, int | str]:
        return _changes(self.row, self.cells)

    def __str__(self) -> str:
        return ", ".join(
            f"{key}: {value}" if isinstance(value, str) else f"{key} {getattr(self.row.card, key)} to {value}"
            for key, value in self.cells.items()
        )

    def in_words(self) -> str:
        return listed(
            f"its text to “{value}”"
            if isinstance(value, str)
            else f"{key.replace('_', ' ')} from {getattr(self.row.card, key)} to {value}"
            for key, value in self.cells.items()
        )


def _changes(row: Row, cells: dict[str, int | str]) -> dict[str, int | str]:
    return {f"{row.card.id}.{field}": value for field, value in cells.items()}


def _moved_to(before: pd.DataFrame, unedited: pd.DataFrame, trial: pd.DataFrame) -> pd.DataFrame:
    """Return a trial's ways, less the luck that all the trials share because they play the same games."""
    known = before[before.id.isin(unedited.id)].drop_duplicates("way")
    luck = unedited.set_index("way")[_LEVELS] - known.set_index("way")[_LEVELS]
    return trial.assign(**{name: trial[name] - trial.way.map(luck[name]).fillna(0) for name in _LEVELS})


def fixes_for(
    deck: Match,
    row: Row,
    rounds: Rounds,
    games: int,
    tolerance: float,
    must_mend: bool,
    adapts: bool = True,
    before: pd.DataFrame | None = None,
) -> Iterator[Fix]:
    """Different ones, the most promising first. `games` are those of a round, and each trial has a share of them.

    With `must_mend`, it passes over those that would only bring the card nearer. Unless the bot `adapts` to each
    edit, it is for the caller to confirm the fix under one that has.

    `before` has the deck's ways from a whole round. A trial by itself may be too rough to show the card outside.
    """
    card = row.card.id
    sampler = rounds.next_sampler()
    trial, confirming = (max(games // share, min(games, _FEWEST_GAMES)) for share in (_TRIAL_SHARE, _CONFIRMING_SHARE))

    known: Known = {}

    def played(cells: dict[str, int | str]) -> pd.DataFrame:
        return flagging.general(rounds.ways(varied(deck, _changes(row, cells)), trial, sampler, [card], known=known))

    def measure(cells: dict[str, int | str]) -> pd.DataFrame | None:
        try:
            ways = played(cells) if cells else unedited
        except BadInput:
            return None
        # A fighter's level moves too much as the others are mended.
        return ways if before is None or deck.game.design.fielded else _moved_to(before, unedited, ways)

    def confirm(cells: dict[str, int | str], hope: float) -> Fix:
        edited = varied(deck, _changes(row, cells), what_if=False)
        ways = confirming_ways(rounds, edited, confirming, [card], tolerance, hope, adapts)
        power = power_rows(ways)
        excess = max(excess_of(ways, tolerance)[card], 0)
        is_confirmed = is_mended(ways, card, tolerance)
        return Fix(row, cells, edited, excess, power.iloc[0], is_confirmed, _off_centre(power, tolerance).iloc[0])

    if not knobs_of(row, deck.game.design):
        return
    unedited = played({})
    hope = np.inf
    for first, *neighbours in CardSearch(row, deck.game.design, tolerance, measure).fixes(must_mend):
        # Near the edge it takes many games to confirm an edit, and a neighbour that is confirmed would be preferred.
        fix = confirm(first, _CENTRAL if neighbours else hope)
        tried = [fix]
        if neighbours and (fix.off_centre > _CENTRAL or not fix.is_confirmed):
            with suppress(BadInput):
                for cells in neighbours:
                    tried.append(confirm(cells, hope))
                    is_near = len(tried) > _NEAREST and not all(one.excess for one in tried)
                    if is_near or any(one.is_confirmed for one in tried):
                        break
            if _CENTRAL < fix.off_centre <= hope and not (fix.excess or any(one.is_confirmed for one in tried)):
                tried[0] = confirm(first, hope)
        if any(one.is_confirmed for one in tried):
            hope = _CENTRAL  # One fix is sure, so no other is worth those games.
        yield min(tried, key=lambda one: (not one.is_confirmed, one.excess, one.off_centre))
