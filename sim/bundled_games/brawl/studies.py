"""The same deals with the order of turns drawn by lot, which shows what a place is worth apart from the cards."""

from sim.bundled_games.brawl.match import Brawl
from sim.bundled_games.brawl.tables import turn_order
from sim.contract.capabilities import DRAWN_ORDER, Sampling, Tables
from sim.contract.totals import Totals

# So many games show a place's share to 0.4 points. A long run gives a part of its own.
_ENOUGH = 50_000
_PART = 20


def make_tables(match: Brawl, sampler: Sampling, games: int) -> Tables:
    totals = Totals(sampler.seed)
    for part in sampler.totals(match.drawn_order(sampler.seed), range(min(games, max(_ENOUGH, games // _PART)))):
        totals.add(part)
    return {DRAWN_ORDER: turn_order(totals)}
