"""The command `run`."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from sim.api.executors import sampler_for
from sim.api.results.classes import Result
from sim.api.results.from_counts import result_of
from sim.base import arguments
from sim.base.arguments import Count, PathArg
from sim.base.errors import refusal
from sim.base.files import user_path

if TYPE_CHECKING:
    from sim.contract.game import Match
    from sim.loading.run_writer import Writer
    from sim.running.progress import Goal, Progress

DEFAULT_GAMES = 100_000


def run(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    precision: Count | None = None,
    out: PathArg | None = None,
    resume: bool = False,
    records: str | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Result:
    """Play many games, and find who wins, how, and how long it takes.

    `game` is a name, the path of your own game's file, or a saved run, whose content is then played.
    `players` has a "[WHO:]STRATEGY" for each seat. `cards` is a folder or a workbook; the default is `cards/GAME`
    here if there is one, else the bundled. `set` changes rules ({"SETTING": 25}) or cards
    ({"CARD.FIELD": 9}) for this run. With a `precision` in points, it plays until each player's win rate is
    known that well, and `games` is the most to play.

    `out` is a new folder to save the run in, with `records` of its "games", or of its "rounds" too. `resume` goes on
    with the run there, or tops it up. `cluster` is a Dask scheduler's address, "local", or a `distributed.Client`.
    Only `timing` depends on `threads`, `cluster` or interruptions. Raises `BadInput`.
    """
    from sim.contract.totals import Totals
    from sim.loading.prepare import is_saved_run, prepare
    from sim.running.progress import Goal, Progress

    goal = Goal(*arguments.games(games, precision, DEFAULT_GAMES))
    seed = arguments.seed(seed)
    kinds = arguments.records(records)
    match = prepare(game, cards, set, players)
    if resume and out is None and is_saved_run(game):
        out = game
    if out is None:
        if resume or kinds:
            raise refusal("--resume" if resume else "--records", "is about a saved run. Name its folder with --out.")
        return _played(match, Progress(Totals(seed), goal), threads, cluster)

    from sim.api.results.from_files import as_saved, document_of
    from sim.loading.run_writer import writing
    from sim.loading.saved_run import SavedRun

    if out is game:
        seed = seed or SavedRun(out).manifest.seed
    with writing(user_path(out), resume, match, seed, goal, kinds) as writer:
        _aim(writer, match, goal, capped=games is not None)
        result = as_saved(_played(match, writer, threads, cluster), writer.saved)
        writer.finish(document_of(result))
    return result


def _aim(writer: "Writer", match: "Match", asked: "Goal", capped: bool) -> None:
    """What is not said again stays as it was; but more games top up a run that has reached its precision."""
    from sim.analysis.runs.outcomes import widest_margin

    goal = writer.goal
    played = writer.totals.games
    reached = goal.precision and played >= goal.look > 0 and widest_margin(match, writer.totals) <= goal.precision
    most = asked.most if capped or (asked.precision and not goal.precision) else goal.most
    precision = asked.precision or (None if reached and most != goal.most else goal.precision)
    if most < played:
        raise refusal("--games", f"{writer.path} has {played:,} games already. Ask for at least so many.")
    goal.most, goal.precision, goal.look = most, precision, goal.look if precision == goal.precision else played
    writer.save()


def _played(match: "Match", progress: "Progress", threads: object, cluster: Any) -> Result:
    from sim.analysis.runs.outcomes import widest_margin
    from sim.running.runner import counted
    from sim.running.sampler import play_until

    totals = progress.totals
    goal = progress.goal
    with sampler_for(
        match, totals.seed, threads, cluster, None if goal.precision else goal.most - totals.games
    ) as sampler:
        is_marked = "rounds" in progress.records
        digest = partial(counted, bool(progress.records))

        def extend(games: range) -> None:
            for digested in sampler.digests_of_run(match, games, digest, is_marked):
                progress.add(*digested)

        progress.start_clock()
        precise = play_until(extend, lambda: widest_margin(match, totals), goal, totals.games)
        progress.save()
        return result_of(match, totals, sampler, progress.play_seconds, ([arguments.TOO_FEW] if not precise else []))
