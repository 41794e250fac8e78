"""The commands `run` and `load`."""

import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sim import arguments
from sim.arguments import Count, PathArg
from sim.commands.crews import lab_for
from sim.content.problems import refusal
from sim.files import user_path
from sim.results import Result

if TYPE_CHECKING:
    from sim.analysis.lab import Lab
    from sim.engine.contract import Match
    from sim.engine.saving.folder import SavedRun
    from sim.engine.saving.writer import Writer
    from sim.engine.totals import Totals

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
    from sim.engine.matches import is_saved_run, prepare

    count, wanted = arguments.games(games, precision, DEFAULT_GAMES)
    seed, kinds, match = arguments.seed(seed), arguments.records(records), prepare(game, cards, set, players)
    if resume and out is None and is_saved_run(game):
        out, seed = game, seed or load_folder(game).manifest.seed
    if out is None and (resume or kinds):
        raise refusal("--resume" if resume else "--records", "is about a saved run. Name its folder with --out.")
    with ExitStack() as stack:
        writer = None if out is None else _writer(stack, match, out, resume, seed, kinds)
        if writer:
            count, wanted = _goal(writer, None if games is None else count, count, wanted)
        left = None if wanted else count - (writer.totals.games if writer else 0)
        lab = stack.enter_context(lab_for(match, seed, threads, cluster, left))
        result = _played(match, lab, count, wanted, writer)
        if writer:
            from sim.commands.stored import as_saved, document_of

            writer.finish(document_of(result := as_saved(result, writer.saved)))
    return result


def _writer(
    stack: ExitStack, match: "Match", out: PathArg, resume: bool, seed: int, kinds: Sequence[str] | None
) -> "Writer":
    from sim.engine.records import Recorder
    from sim.engine.saving.writer import check_usable, writing

    Recorder(match, kinds or ())
    check_usable(user_path(out), resume)
    match.warm_up()
    return stack.enter_context(writing(user_path(out), resume, match, seed, kinds))


def _goal(writer: "Writer", asked: int | None, count: int, wanted: float | None) -> tuple[int, float | None]:
    """What is not said again stays as the run was begun."""
    was, played = writer.progress, writer.totals.games
    if was.most and asked is None and wanted in (None, was.precision):
        count, wanted = was.most, was.precision
    elif wanted is None and was.precision and asked == was.most:
        wanted = was.precision
    if count < played:
        raise refusal("--games", f"{writer.path} has {played:,} games already. Ask for at least so many.")
    writer.note(most=count, precision=wanted, look=was.look if wanted == was.precision else played)
    writer.save()
    return count, wanted


def _played(match: "Match", lab: "Lab", most: int, precision: float | None, writer: "Writer | None") -> Result:
    from sim.analysis.lab import play_until
    from sim.analysis.outcomes import widest_margin
    from sim.engine.runner import with_totals
    from sim.engine.totals import Totals

    totals, earlier = (writer.totals, writer.progress.play_seconds) if writer else (Totals(lab.seed), 0)
    job = replace(match.job(lab.seed), marked=bool(writer and writer.recorder.marked))
    started = time.perf_counter()

    def extend(games: range) -> None:
        if writer and writer.recorder.kinds:
            for part, chunk in lab.digests(job, games, with_totals):
                writer.add(part, chunk, earlier + time.perf_counter() - started)
            return
        for part in lab.totals(job, games):
            writer.add(part, None, earlier + time.perf_counter() - started) if writer else totals.add(part)

    resumed: dict[str, Any] = {}
    if writer:
        resumed = {"played": totals.games, "look": writer.progress.look, "aim": lambda look: writer.note(look=look)}
    precise = play_until(extend, lambda: widest_margin(match, totals), precision, most, **resumed)
    seconds = earlier + time.perf_counter() - started
    if writer:
        writer.save()
    return result_of(match, totals, lab, seconds, [arguments.TOO_FEW] * (not precise))


def result_of(match: "Match", totals: "Totals", lab: "Lab | None", seconds: float, warnings: list[str]) -> Result:
    """Without a `lab` it has only the tables that every game has."""
    from sim.analysis import outcomes
    from sim.analysis.statistics import mean_interval
    from sim.commands.playing import described

    seats = outcomes.players_table(match, totals)
    tables = outcomes.common_tables(match, totals, seats)
    if lab:
        tables |= match.tables(totals) | match.studies(replace(lab, advance=lambda games: None), totals.games)
        warnings = match.warnings(tables) + warnings
    mean, low, high = mean_interval(totals.lengths)
    return Result(
        **described(match),
        games=totals.games,
        seed=totals.seed,
        timing={"play_seconds": seconds, "threads": lab.crew.size if lab else 1},
        players=seats,
        endings={name: totals.endings[code] for code, name in enumerate(match.game.endings)},
        mean_rounds=mean,
        mean_rounds_low=low,
        mean_rounds_high=high,
        _wins_by_order=match.wins_by_order(totals) if lab else [],
        warnings=[*match.doubts, *outcomes.common_warnings(match, totals), *warnings, *match.game.caveats],
        tables=tables,
        _sections=outcomes.SECTIONS + match.game.sections,
    )


def load_folder(path: PathArg) -> "SavedRun":
    from sim.engine.saving.folder import SavedRun

    return SavedRun(path)


def load(path: PathArg) -> Result:
    """A run that `out` saved, as it was played, whatever has become of the deck since. Raises `BadInput`.

    Of one that was stopped, it gives the games so far, with a warning.
    """
    from sim.commands.stored import as_saved, stored_result

    saved = load_folder(path)
    (progress, totals), finished = saved.progress(), stored_result(saved)
    if finished and finished.games == totals.games:
        return as_saved(finished, saved)
    going_on = f"brawlsim run {saved.path} --resume"
    if not totals.games:
        raise refusal(saved.path, f"was stopped before any game was saved. Go on with: {going_on}")
    warnings = [f"This run was stopped after {totals.games:,} games. Go on with: {going_on}"]
    with ExitStack() as stack:
        lab = stack.enter_context(lab_for(saved.match, totals.seed, None, None)) if saved.has_our_code else None
        warnings += ["Other rules code counted its games, so the game's own tables are left out."] * (not lab)
        return as_saved(result_of(saved.match, totals, lab, progress.play_seconds, warnings), saved)
