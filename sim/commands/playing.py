"""The commands that play games: `run`, `exact`, and `replay`."""

import time
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

from sim import arguments
from sim.notices import progress
from sim.results import Odds, Replay, Result

if TYPE_CHECKING:
    from sim.engine.contract import Match

PathArg = str | PathLike[str]
Count = int | float | str
DEFAULT_GAMES = 100_000


def run(
    game: str,
    /,
    games: Count | None = None,
    *,
    precision: int | float | str | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
) -> Result:
    """Play many games, and find who wins, how, and how long it takes.

    `players` has a "[WHO:]STRATEGY" for each seat. `cards` is a folder or a workbook; the default is `cards/GAME`
    here if there is one, else the bundled. `set` changes rules ({"mana_to_win": 25}) or cards
    ({"billy-bones.vigor": 9}) for this run. With a `precision` in points, it plays until each player's win rate is
    known that well, and `games` is the most to play. Only `timing` depends on `threads`. Raises `BadInput`.
    """
    from sim.analysis.lab import play_until
    from sim.engine import runner
    from sim.engine.matches import prepare
    from sim.engine.totals import Totals

    count, wanted = arguments.games(games, precision, DEFAULT_GAMES)
    seed, workers = arguments.seed(seed), arguments.threads(threads)
    match = prepare(game, cards, set, players)
    job, totals = match.job(seed), Totals(seed)
    job.machine.compiled()

    def widest() -> float:
        from sim.analysis.outcomes import players_table

        seats = players_table(match, totals)
        return float(max((seats.high - seats.win_rate).max(), (seats.win_rate - seats.low).max()))

    with progress(match.game.title, None if wanted else count) as advance:
        started = time.perf_counter()
        precise = play_until(
            lambda more: totals.add(runner.play(job, more, workers, advance=advance)), widest, wanted, count
        )
        seconds = time.perf_counter() - started

    from sim.analysis import outcomes
    from sim.analysis.statistics import mean_interval
    from sim.analysis.studies import Study

    seats = outcomes.players_table(match, totals)
    tables = outcomes.common_tables(match, totals, seats) | match.tables(totals)
    tables |= match.studies(Study(seed, totals.games, workers))
    mean, low, high = mean_interval(totals.lengths)
    return Result(
        **described(match),
        games=totals.games,
        seed=seed,
        timing={"play_seconds": seconds, "threads": workers},
        players=seats,
        endings={name: totals.endings[code] for code, name in enumerate(match.game.endings)},
        mean_rounds=mean,
        mean_rounds_low=low,
        mean_rounds_high=high,
        _wins_by_order=match.wins_by_order(totals),
        warnings=match.doubts
        + outcomes.common_warnings(match, totals)
        + match.warnings(tables)
        + [arguments.TOO_FEW] * (not precise)
        + list(match.game.caveats),
        tables=tables,
        _sections=outcomes.SECTIONS + match.game.sections,
    )


def exact(
    game: str,
    /,
    *,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
) -> Odds:
    """The exact odds, and the optimal play, with no sampling. Raises `BadInput` where there is no exact answer."""
    from sim.analysis import outcomes
    from sim.engine.matches import prepare

    match = prepare(game, cards, set, players)
    solution = match.solve()
    seats, tables = outcomes.exact_tables(match, solution)
    return Odds(
        **described(match),
        players=seats,
        endings=dict(zip(tables["endings"].ending, tables["endings"].rate.tolist(), strict=True)),
        mean_rounds=float(tables["length"].rounds @ tables["length"].rate),
        warnings=[*match.doubts, *match.warnings(tables), *solution.warnings],
        tables=tables,
        _sections=(*outcomes.SECTIONS, *match.game.sections, outcomes.OPTIMAL),
    )


def described(match: "Match") -> dict[str, Any]:
    from sim.engine.matches import content_hash

    return {
        "game": match.game.name,
        "cards": match.content.source,
        "content_hash": content_hash(match),
        "settings": match.settings(),
        "changes": match.content.changes,
        "_match": match,
    }


def replay(
    name: str,
    /,
    game: int | str = 0,
    *,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
) -> Replay:
    """Tell game number `game`, counting from 0, of the run that has these arguments."""
    from sim.engine.matches import prepare

    index, seed = arguments.number("--game", game, 0, arguments.MAX_GAMES - 1), arguments.seed(seed)
    return tell(prepare(name, cards, set, players), seed, index)


def tell(match: "Match", seed: int, index: int) -> Replay:
    from sim.engine.record import blank

    outcomes = blank(match.machine.outcome)
    told = match.narrate(match.steps(match.seeded(seed), index, outcomes))
    lines = ["  " * depth + text for depth, text in told]
    outcome = outcomes[0]
    winner = match.players[outcome.winner].name if outcome.winner >= 0 else None
    ending = match.game.endings[outcome.ending]
    return Replay(match.game.name, index, seed, match.content.source, winner, ending, int(outcome.rounds), lines)


def records_of(result: Result) -> Any:
    import numpy as np
    import polars as pl

    from sim.analysis.lab import Lab, blocks

    match, parts = result._match, []
    names = {"winner": [player.name for player in match.players], "ending": list(match.game.endings)}
    ids = [row.card.id for row in match.content.rows]

    def labelled(name: str, codes: Any, labels: list[str]) -> Any:
        return pl.Series(name, [*labels, None], pl.Enum(labels)).gather(np.where(codes < 0, len(labels), codes))

    with progress(f"{match.game.title}: records", result.games) as advance:
        for block in blocks(range(result.games)):
            outcomes = Lab(result.seed, int(result.timing["threads"]), advance).outcomes(match, block)
            columns = [pl.Series("game", np.arange(block.start, block.stop))]
            for name in (name for name in outcomes.dtype.names if outcomes[name].ndim == 1):
                values = np.ascontiguousarray(outcomes[name])
                columns.append(labelled(name, values, names[name]) if name in names else pl.Series(name, values))
            for p in range(len(match.players) * match.game.design.dealt):
                for place in range(outcomes["opening"].shape[2]):
                    columns.append(labelled(f"player_{p + 1}_card_{place}", outcomes["opening"][:, p, place], ids))
            parts.append(pl.DataFrame(columns))
    table = pl.concat(parts)
    return table.drop(
        name for name in table.columns if "_card_" in name and table[name].null_count() == len(table)
    ).lazy()
