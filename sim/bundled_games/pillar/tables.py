"""The duel's tables."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

import pandas as pd

from sim.base.statistics import shares
from sim.contract.capabilities import Tables
from sim.contract.game import Solution
from sim.contract.totals import Totals
from sim.kit.bundling import SolvedMatch, solved_with_lessons

MATRIX_FIGHTERS = 8


def make_tables(match: SolvedMatch, totals: Totals) -> Tables:
    return _tables(match, totals.tallies, totals.games)


def solve(match: SolvedMatch) -> Solution:
    return solved_with_lessons(match, _tables, _lessons)


def _tables(match: SolvedMatch, tallies: Mapping[str, Any], games: int | None = None) -> Tables:
    """Without `games`, the tallies are exact."""
    winners = pd.DataFrame({"winner": match.declared.tallies["first_move"].names})
    return {"first_move": shares(winners, tallies["first_move"], games)} | _matchups(match)


def _matchups(match: SolvedMatch) -> Tables:
    """Exact, for the two players' strategies. In a large table, their fighters and those at its top."""
    playing = [fighter for _, fighter in match.seated]
    others = [fighter for fighter in match.fighters if fighter not in playing][: MATRIX_FIGHTERS - len(set(playing))]
    fighters = [fighter for fighter in match.fighters if fighter in playing + others]
    codes = [match.game.endings.index(ending) for ending in ("peace", "standoff")]
    rows = []
    for first, second in product(fighters, repeat=2):
        solution = match.fielding(((first,), (second,))).solution()
        if not solution:
            return {}
        unwon = [sum(chance for (_, ending, _), chance in solution.chances.items() if ending == one) for one in codes]
        rows.append((first.id, second.id, first.name, second.name, *solution.wins, *map(float, unwon)))
    columns = ["first", "second", "first_name", "second_name", "first_wins", "second_wins", "peace", "standoff"]
    return {"matchups": pd.DataFrame(rows, columns=columns)}


def _lessons(match: SolvedMatch, choices: Iterable[tuple[Any, Any]]) -> pd.DataFrame:
    rows = []
    for at, figures in sorted(choices, key=lambda choice: choice[0]["turns"]):
        p = figures["p"]
        is_dancing = at["stage"] == "dance"
        facts = ["moving first" if at["first"] == p else "moving second"]
        if not is_dancing:
            facts.append("next to the other" if at["gap"] == 1 else f"{at['gap']} places apart")
        facts += [f"{who} missed" for who, q in (("he has", p), ("the other has", 1 - p)) if at["missed", q]]
        when = {"stage": "lap" if is_dancing else "move", "turn": at["turns"] // (1 + is_dancing) + 1}
        rows.append(figures | when | {"player": match.players[p].name, "situation": ", ".join(facts)})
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
