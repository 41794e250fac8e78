"""A run's result, from its counts."""

from dataclasses import replace
from typing import TYPE_CHECKING

from sim.api.results.classes import Result

if TYPE_CHECKING:
    from sim.contract.game import Match
    from sim.contract.totals import Totals
    from sim.running.sampler import Sampler


def result_of(
    match: "Match", totals: "Totals", sampler: "Sampler | None", seconds: float, warnings: list[str]
) -> Result:
    """Make a run's result from its counts. Without a `sampler` it has only the tables that every game has."""
    from sim.analysis.runs import outcomes
    from sim.analysis.runs.results import described
    from sim.analysis.shared.naming import with_ids
    from sim.base.statistics import mean_interval
    from sim.compile.jit import jit_is_off
    from sim.contract.capabilities import WarnsOfPlay, leaks_in_use, warnings_of, wins_by_order

    seats = outcomes.players_table(match, totals)
    tables = outcomes.common_tables(match, totals, seats)
    if sampler:
        tables |= match.game.tables(match, totals)
        if match.game.studies and any(player.searches for player in match.players):
            warnings = [*warnings, "The tables that take further games are left out, since `search` is slow."]
        elif match.game.studies and jit_is_off() and match.python():
            warnings = [*warnings, "The tables that take further games are left out, since plain Python is slow."]
        elif match.game.studies:
            tables |= match.game.studies(match, replace(sampler, advance=lambda games: None), totals.games)
        of_play = match.play_warnings(match.signs(totals)) if isinstance(match, WarnsOfPlay) else []
        warnings = leaks_in_use(match) + warnings_of(match, tables) + of_play + warnings
    mean, low, high = mean_interval(totals.lengths)
    return Result(
        **described(match),
        games=totals.games,
        seed=totals.seed,
        timing={"play_seconds": seconds, "threads": sampler.executor.size if sampler else 1},
        players=seats,
        endings={name: totals.endings[code] for code, name in enumerate(match.game.endings)},
        mean_rounds=mean,
        mean_rounds_low=low,
        mean_rounds_high=high,
        _wins_by_order=wins_by_order(match, totals) if sampler else [],
        warnings=[*match.doubts, *outcomes.common_warnings(match, totals), *warnings, *match.game.caveats],
        tables=with_ids(match, tables),
        _sections=outcomes.SECTIONS + match.game.sections,
    )
