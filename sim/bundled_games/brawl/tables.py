"""The brawl's tables, from the kernel's counts."""

from typing import Any

import numpy as np
import pandas as pd

from sim.base.statistics import percentiles, with_rate
from sim.bundled_games.brawl.deck import Deck
from sim.bundled_games.brawl.kernel.codes import CURVE_MANA
from sim.bundled_games.brawl.match import Brawl
from sim.contract.capabilities import DRAWN_ORDER, Sampling, Tables
from sim.contract.totals import Totals

# So many games show a place's share to 0.4 points. A long run gives a part of its own.
_ENOUGH = 50_000
_PART = 20


def make_tables(match: Brawl, totals: Totals) -> Tables:
    abilities = _abilities(match.deck, totals.tallies)
    return {
        "turn_order": _turn_order(totals),
        "mana_curve": _mana_curve(totals.tallies),
        "cards": _cards(match.deck, totals.tallies, abilities),
        "abilities": abilities.drop(columns="row"),
    }


def studies(match: Brawl, sampler: Sampling, games: int) -> Tables:
    """Play the same deals with the order of turns drawn by lot, which shows a place's worth apart from the cards."""
    studied = range(min(games, max(_ENOUGH, games // _PART)))
    totals = Totals(sampler.seed)
    for part in sampler.totals(match.drawn_order(sampler.seed), studied):
        totals.add(part)
    return {DRAWN_ORDER: _turn_order(totals)}


def _turn_order(totals: Totals) -> pd.DataFrame:
    wins = totals.tallies["order_wins"]
    table = pd.DataFrame({"position": np.arange(1, len(wins) + 1), "games": totals.games, "wins": wins})
    return with_rate(table, "wins", "games")


def _mana_curve(tallies: dict[str, Any]) -> pd.DataFrame:
    """Mana at the end of each round, over the games that reached it. A game's last round counts as it ended."""
    seen = tallies["mana_seen"]
    sums = tallies["mana_sum"]
    players = len(tallies["order_wins"])
    games = seen.sum(axis=(1, 2)) // players
    parts = []
    for group, sides in (("all", [0, 1]), ("winners", [1]), ("losers", [0])):
        counts = seen[:, sides].sum(axis=1)
        gangs = counts.sum(axis=1)
        part = pd.DataFrame({"round": np.arange(1, len(games) + 1), "group": group, "games": games, "gangs": gangs})
        part["mean"] = sums[:, sides].sum(axis=1) / np.maximum(gangs, 1)
        for name, mana in percentiles(counts).items():
            part[name] = np.where(mana < CURVE_MANA - 1, mana, np.nan)
        parts.append(part[gangs > 0])
    return pd.concat(parts, ignore_index=True)


def _abilities(deck: Deck, tallies: dict[str, Any]) -> pd.DataFrame:
    table = pd.DataFrame(deck.ability_rows(tallies), columns=["row", "id", "name", "ability", "entered", "fired"])
    return table.astype(dict.fromkeys(("row", "entered", "fired"), "int64"))


def _cards(deck: Deck, tallies: dict[str, Any], abilities: pd.DataFrame) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "id": [row.card.id for row in deck.rows],
            "kind": [row.spec.kind for row in deck.rows],
            "name": [row.card.name for row in deck.rows],
            "name_ru": [row.card.name_ru for row in deck.rows],
            "dealt": tallies["dealt"],
            "dealt_wins": tallies["dealt_wins"],
        }
    ).pipe(with_rate, "dealt_wins", "dealt")
    fired = abilities.groupby("row").fired.sum().reindex(table.index, fill_value=0)
    uses = [deck.by_row(tallies["attacks_with"]).sum(axis=1), deck.by_row(tallies["played"])]
    table = table.assign(
        entered=deck.by_row(tallies["entered"]),
        used=np.select([table.kind == "adventurer", table.kind == "influence"], uses, fired),
        knocked_out=deck.by_row(tallies["knocked_out"]),
        damage=deck.by_row(tallies["damage"]),
        mana=deck.by_row(tallies["mana_brought"]),
    )
    entries = table.entered.where(table.entered > 0)
    per_entry = {f"{name}_per_entry": table[name] / entries for name in ("used", "knocked_out", "damage", "mana")}
    return table.assign(
        **per_entry,
        abilities=["; ".join(ability.text for ability in abilities) for abilities in deck.abilities],
        locked=[" ".join(row.card.locked) for row in deck.rows],
    )
