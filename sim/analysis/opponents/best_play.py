"""What are the exact odds when the game is played as well as is possible, and what is that play?"""

from dataclasses import replace

import pandas as pd

from sim.analysis.opponents.best_play_words import in_words
from sim.analysis.runs.outcomes import OPTIMAL, exact_tables
from sim.analysis.shared.found import Found
from sim.analysis.shared.naming import names_by_folded_id
from sim.analysis.shared.seating import seating, strategies_at, under
from sim.base.errors import BadInput
from sim.contract.game import Match, Solution
from sim.contract.sections import Column, Section

_EXACT = " (exact)"


def _solved(match: Match, usual: Solution | None) -> tuple[Solution, Solution] | None:
    """Solve the match as it is played, and under best play. Returns None where either has no exact answer."""
    game = match.game
    if game.solve is None or any(one.searches or one.has_network for one in match.players):
        return None
    try:
        best = game.solve_best(match) if game.solve_best else game.solve(under(match, "optimal"))
        return usual or game.solve(match), best
    except BadInput:
        return None


def _odds(match: Match, usual: Solution, best: Solution) -> pd.DataFrame:
    names = names_by_folded_id(match)
    rows = {
        "outcome": [
            f"{names.get(one.who.casefold(), one.who)} ({one.name})" if one.who else one.name for one in match.players
        ]
    }
    table = pd.DataFrame(rows).assign(
        usual=exact_tables(match, usual)[0].win_rate, best=exact_tables(match, best)[0].win_rate
    )
    unwon = [sum(chance for (winner, *_), chance in one.chances.items() if winner < 0) for one in (usual, best)]
    return pd.concat([table, pd.DataFrame([["nobody", *unwon]], columns=table.columns)], ignore_index=True)


def best_play(match: Match, usual: Solution | None = None) -> Found | None:
    """Find the odds and the moves of best play. `usual` is the match's own solution, if that is at hand."""
    if not (solved := _solved(match, usual)):
        return None
    odds = _odds(match, *solved)
    bots = strategies_at(match)
    best = solved[1]
    first = odds.iloc[0]
    finding = (
        f"Under best play, {first.outcome} wins {first.best:.1%} of games. Under {bots} that is {first.usual:.1%}."
    )
    columns = (
        Column("outcome", "Winner", about="Who wins the game."),
        Column("usual", f"Under {bots}", "rate", about="The exact chance with these bots."),
        Column(
            "best", "Under best play", "rate", about="The exact chance when the game is played as well as is possible."
        ),
    )
    about = (
        "Best play makes the most of the chance to win less the chance to lose, if any rival does the same. "
        "These odds are worked out, with no sampling."
    )
    exact = [one for one in match.game.sections if one.title.endswith(_EXACT) and one.table in best.tables]
    sections = (
        Section("best_odds", "Exact odds under best play", about, "best_odds", columns),
        *(replace(one, title=one.title.replace(_EXACT, " under best play (exact)")) for one in exact),
        replace(OPTIMAL, title="What best play is"),
    )
    tables = {"best_odds": odds} | {
        one.table: best.tables[one.table] for one in sections[1:] if one.table in best.tables
    }
    notes = [in_words(tables["optimal"], list(odds.outcome[:-1]))] if "optimal" in tables else []
    return Found(finding, list(filter(None, notes)), tables, sections, {"games": 0}, list(best.warnings))


def seating_best_play(match: Match) -> Match:
    """The table for which `exact` gives the odds under best play."""
    return match if match.game.solve_best else seating(match, under(match, "optimal").players)
