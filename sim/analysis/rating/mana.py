"""Each deck list's mana curve, beside the mana that its player leaves unspent."""

from collections import Counter

import numpy as np
import pandas as pd

from sim.analysis.rating.trials import price_of
from sim.analysis.shared.seating import naming, seating
from sim.contract.capabilities import HasDeckLists
from sim.contract.game import Match
from sim.contract.sections import Column, Section
from sim.contract.totals import Totals
from sim.frontend.checking.typed_game import declared_in
from sim.frontend.declarations.declared_game import curve_names
from sim.running.runner import Chunk
from sim.running.sampler import Sampler

_GAMES = 2000
_DEAREST = 20  # Where costs go higher, they are no mana that grows by the round.
_FIELDS = ("unspent", "mana")
SECTION = Section(
    "mana",
    "Mana curves",
    "How many cards of each cost a deck list has, and the mana that its player leaves unspent in the round of that "
    "number, when the list plays against itself. Mana is left over where a list has too few cards that it can afford.",
    "mana",
    (
        Column("deck", "Deck"),
        Column("cost", "Cost, or round", "count", about="The cost of the cards, and the round of the unspent mana."),
        Column("cards", "Cards", "count", about="The list's cards of that cost."),
        Column("unspent", "Unspent", "number", about="The mana that is left when that round ends, on average."),
    ),
    brief=0,
    folded=True,
)


def _unspent(match: Match, deck: str, sampler: Sampler) -> "pd.Series[float]":
    """By round. It is empty unless the game charts one of the `_FIELDS` for each player."""
    curves = curve_names(declared_in(match.game.rules).curves) if match.game.rules else {}
    if not (charted := [curves[name] for name in _FIELDS if name in curves]):
        return pd.Series(dtype=float)
    table = seating(match, [naming(player, deck) for player in match.players])
    totals = Totals(sampler.seed)
    for part in sampler.watched(table, range(_GAMES), Chunk.totals):
        totals.add(part)
    curve = match.game.tables(table, totals)[charted[0]]
    return curve.groupby("round")["mean"].mean() if curve.group.nunique() > 1 else pd.Series(dtype=float)


def mana_curves(match: Match, sampler: Sampler) -> pd.DataFrame | None:
    """A card with no fixed cost is left out."""
    prices = {row.card.id: price for row in match.content.rows if not np.isnan(price := price_of(row))}
    if not (isinstance(match, HasDeckLists) and match.deck_lists() and 0 < max(prices.values(), default=0) <= _DEAREST):
        return None
    rows = []
    for deck in match.deck_lists():
        counts = Counter(prices[card] for card in Counter(match.deck_cards(deck)).elements() if card in prices)
        unspent = _unspent(match, deck, sampler)
        costs = range(int(min([1, *counts])), int(max(prices.values())) + 1)
        rows += [(deck, cost, counts[cost], unspent.get(cost, np.nan)) for cost in costs]
    return pd.DataFrame(rows, columns=["deck", "cost", "cards", "unspent"]).dropna(axis="columns", how="all")
