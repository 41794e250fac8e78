"""The commands that answer a designer's questions about balance."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any

from sim.api.executors import sampler_for
from sim.api.replay import described
from sim.api.results import Analysis
from sim.base import arguments
from sim.base.arguments import Count, PathArg
from sim.base.errors import refusal
from sim.base.files import user_path

if TYPE_CHECKING:
    from sim.contract.game import Match
    from sim.running.sampler import Found, Sampler

DEFAULT_GAMES = {
    "power": 300_000,
    "compare": 200_000,
    "sweep": 100_000,
    "rulings": 100_000,
    "tournament": 500_000,
    "exploit": 4_000_000,
    "tune": 1_000_000,
}
DEFAULT_TOLERANCE = 2


def _prepare(game: PathArg, cards: PathArg | None, set: Mapping[str, object] | None, players: Any) -> "Match":
    from sim.loading.matches import prepare

    return prepare(game, cards, set, players)


def _answer(
    command: str,
    match: "Match",
    seed: int | str,
    threads: object,
    cluster: Any,
    analyse: Callable[["Sampler"], "Found"],
) -> Analysis:
    with sampler_for(match, arguments.seed(seed), threads, cluster) as sampler:
        started = time.perf_counter()
        found = analyse(sampler)
        seconds = time.perf_counter() - started
    facts = dict(found.facts)
    return Analysis(
        **described(match),
        warnings=[
            *match.doubts,
            *found.warnings,
            *[arguments.TOO_FEW] * (not facts.pop("precise", True)),
            *match.game.caveats,
        ],
        tables=found.tables,
        _sections=found.sections,
        command=command,
        finding=found.finding,
        notes=found.notes,
        games=facts.pop("games"),
        seed=sampler.seed,
        timing={"play_seconds": seconds, "threads": sampler.executor.size},
        facts=facts,
    )


def power(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    precision: Count | None = None,
    tolerance: Count = DEFAULT_TOLERANCE,
    strategies: Sequence[PathArg] | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """Each card's effect on winning, with a verdict against `tolerance` points; combos; and the worth of each stat.

    Each verdict is checked with every seat playing each of `strategies`. The default is two of the game's own.
    """
    from sim.analysis import power as analysis

    count, wanted = arguments.games(games, precision, DEFAULT_GAMES["power"])
    allowed, match = arguments.points("--tolerance", tolerance, 0), _prepare(game, cards, set, players)
    others = None if strategies is None else [str(one) for one in _many(strategies) if str(one) != "none"]
    return _answer(
        "power",
        match,
        seed,
        threads,
        cluster,
        lambda sampler: analysis.power(match, sampler, count, wanted, allowed, others),
    )


def compare(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    change: Mapping[str, object] | None = None,
    against: PathArg | None = None,
    precision: Count | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """What an edit does, on paired games. Before is `cards`. After is the deck `against`, or `change`, or both."""
    from sim.analysis import compare as analysis
    from sim.loading.matches import varied

    if not change and against is None:
        raise refusal("compare", "there is nothing to compare with. Give --change KEY=VALUE or --against PATH.")
    count, wanted = arguments.games(games, precision, DEFAULT_GAMES["compare"])
    before = _prepare(game, cards, set, players)
    after = varied(before if against is None else _prepare(game, against, set, players), change, option="--change")
    return _answer(
        "compare",
        before,
        seed,
        threads,
        cluster,
        lambda sampler: analysis.compare(before, after, sampler, count, wanted),
    )


def sweep(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    vary: Mapping[str, object],
    metric: str | None = None,
    target: Count | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """Play `games` at each value of one or two numbers: {"CARD.FIELD": range(6, 13)}, or "6..12"."""
    from sim.analysis import sweep as analysis

    count, grid = arguments.games(games, None, DEFAULT_GAMES["sweep"])[0], arguments.grid(vary)
    match = _prepare(game, cards, set, players)
    return _answer(
        "sweep",
        match,
        seed,
        threads,
        cluster,
        lambda sampler: analysis.sweep(match, sampler, count, grid, metric, target),
    )


def rulings(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """Flip every switch in turn, for `games` each, and rank them by how much they change the game."""
    from sim.analysis import rulings as analysis

    count, match = arguments.games(games, None, DEFAULT_GAMES["rulings"])[0], _prepare(game, cards, set, players)
    return _answer("rulings", match, seed, threads, cluster, lambda sampler: analysis.rulings(match, sampler, count))


def tournament(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    among: str = "strategies",
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """Every pair of entrants, with `games` shared among them. The entrants are `players`, or else all those `among`
    the "strategies" or the "fighters"."""
    from sim.analysis import tournament as analysis

    arguments.choice("--among", among, ("strategies", "fighters"))
    count, match = arguments.games(games, None, DEFAULT_GAMES["tournament"])[0], _prepare(game, cards, set, None)
    specs = [str(spec) for spec in _many(players)] if players else analysis.entrants_of(match, among)
    return _answer(
        "tournament", match, seed, threads, cluster, lambda sampler: analysis.tournament(match, sampler, count, specs)
    )


def exploit(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    out: PathArg | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """Search, in about `games` games, for what player 1 should play against the others. One player stands for all.

    The strategy is written to `out`, a new .toml file or folder. A build goes into a folder of cards beside it.
    """
    from sim.analysis import exploit as analysis
    from sim.content import writing
    from sim.loading.matches import command_for

    count = arguments.games(games, None, DEFAULT_GAMES["exploit"])[0]
    if players and len(_many(players)) == 1:
        players = _many(players) * len(_prepare(game, cards, set, None).players)
    match, path = _prepare(game, cards, set, players), user_path("." if out is None else out)
    if path.suffix not in ("", ".toml") and not path.is_dir():
        raise refusal(path, "a strategy is a TOML file. End its name with .toml.")
    path = path if path.suffix == ".toml" else path / "exploit.toml"
    folder = path.with_name(f"{path.stem}-cards")
    for new in (path, folder) if out is not None else ():
        writing.check_new(new)

    def analyse(sampler: "Sampler") -> "Found":
        found, text, best = analysis.exploit(match, sampler, count)
        if out is None:
            return replace(found, facts=found.facts | {"path": None, "text": text})
        writing.write_file(path, text.encode())
        content = match.content
        if found.facts["build"]:
            writing.write_folder(folder, writing.files_of(best.content))
            content = replace(content, path=str(folder), changes={})
        first, *others = best.players
        best.content, best.chosen = content, [replace(first, spec=f"{first.who}:{path}".lstrip(":")), *others]
        told = [f"The best that it tried is in {path}. To play it:", f"  {command_for(best, 'run')}"]
        return replace(found, notes=found.notes + told, facts=found.facts | {"path": str(path), "text": text})

    return _answer("exploit", match, seed, threads, cluster, analyse)


def tune(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    out: PathArg | None = None,
    tolerance: Count = DEFAULT_TOLERANCE,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """Few whole-number edits that bring every card within `tolerance`, found in rounds of `games`.

    The edited cards and `edits.csv` are written to `out`, a new folder. The input is never touched.
    """
    from sim.analysis import tune as analysis
    from sim.content import writing

    count, allowed = (
        arguments.games(games, None, DEFAULT_GAMES["tune"])[0],
        arguments.points("--tolerance", tolerance, 0),
    )
    match, folder = _prepare(game, cards, set, players), None if out is None else user_path(out)
    if folder:
        writing.check_new(folder)

    def analyse(sampler: "Sampler") -> "Found":
        found, tuned = analysis.tune(match, sampler, count, allowed)
        if folder:
            edits = found.tables["edits"].drop(columns="name")
            listing = writing.csv_bytes([list(edits.columns), *edits.to_numpy().tolist()])
            writing.write_folder(folder, writing.files_of(tuned.content) | {"edits.csv": listing})
        told = [f"The cards are written in {folder}, with the edits in edits.csv."] * bool(folder)
        return replace(found, notes=found.notes + told, facts=found.facts | {"path": folder and str(folder)})

    return _answer("tune", match, seed, threads, cluster, analyse)


def _many(values: Any) -> list[PathArg]:
    return [values] if isinstance(values, str | PathLike) else list(values)
