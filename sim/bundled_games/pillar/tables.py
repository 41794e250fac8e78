"""The duel's tables."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Any

import pandas as pd

from sim.base.statistics import shares
from sim.bots.solving.graph import Decision, Explorer, Key
from sim.bots.solving.match import ChainMatch
from sim.bots.solving.tables import ChainTables
from sim.bundled_games.pillar.state import DANCE, PEACE, STANDOFF, Dance, Move
from sim.contract.totals import Totals

MATRIX_FIGHTERS = 8


def make_tables(match: ChainMatch, tallies: Mapping[str, Any], totals: Totals | None) -> dict[str, pd.DataFrame]:
    winners = pd.DataFrame({"winner": ["first mover", "second mover", "neither"]})
    return {"first_move": shares(winners, tallies["mover_wins"], totals.games if totals else None)}


def matchups(match: ChainMatch) -> pd.DataFrame:
    """Exact, for the two players' strategies. In a large table, their fighters and those at its top."""
    playing = [side.fighters[0] for side in match.sides]
    others = [fighter for fighter in match.fighters if fighter not in playing][: MATRIX_FIGHTERS - len(set(playing))]
    fighters = [fighter for fighter in match.fighters if fighter in playing + others]
    rows = []
    for pair in product(fighters, repeat=2):
        chain = match.chain_of([replace(side, fighters=(one,)) for side, one in zip(match.sides, pair, strict=True)])
        chances = chain.chances().items()
        unwon = [sum(chance for (_, ending, _), chance in chances if ending == code) for code in (PEACE, STANDOFF)]
        rows.append((*(one.id for one in pair), *(one.name for one in pair), *chain.win_rates(), *unwon))
    columns = ["first", "second", "first_name", "second_name", "first_wins", "second_wins", "peace", "standoff"]
    return pd.DataFrame(rows, columns=columns)


def lessons(match: ChainMatch, explorer: Explorer, decisions: Mapping[Key, Decision]) -> pd.DataFrame:
    rows = []
    for key, decision in sorted(decisions.items()):
        p = decision.chooser
        turns = explorer.read(key, "turns")
        dancing = explorer.read(key, "stage") == DANCE
        gap = explorer.read(key, "gap")
        facts = ["moving first" if explorer.read(key, "first") == p else "moving second"]
        facts += [] if dancing else ["next to the other" if gap == 1 else f"{gap} places apart"]
        facts += [
            f"{who} missed" for who, q in (("he has", p), ("the other has", 1 - p)) if explorer.read(key, "missed", q)
        ]
        rows.append(
            {
                "player": match.players[p].name,
                "stage": "lap" if dancing else "move",
                "situation": ", ".join(facts),
                "choice": (Dance if dancing else Move)(decision.best).name.lower(),
                "turn": turns // 2 + 1 if dancing else turns + 1,
                "value": decision.values[decision.best],
                "margin": decision.margin,
            }
        )
    table = pd.DataFrame(rows, columns=["player", "stage", "situation", "choice", "turn", "value", "margin"])
    # Runs of turns with the same choice make one line, with the figures of the first.
    situations = ["player", "stage", "situation"]
    table["run"] = table.groupby(situations).choice.transform(lambda choice: (choice != choice.shift()).cumsum())
    merged = table.groupby([*situations, "run", "choice"], as_index=False).agg(
        low=("turn", "min"), high=("turn", "max"), value=("value", "first"), margin=("margin", "first")
    )
    spans = zip(merged.stage, merged.low, merged.high, strict=True)
    merged["when"] = [f"{stage} {low}" if low == high else f"{stage}s {low} to {high}" for stage, low, high in spans]
    return merged[["player", "when", "situation", "choice", "value", "margin"]]


TABLES = ChainTables(make_tables, lambda match: {"matchups": matchups(match)}, lessons)
