"""The command `sweep`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sim.api.questions import DEFAULT_GAMES
from sim.api.results.classes import Analysis
from sim.api.searches import journal_for, search
from sim.base import arguments
from sim.base.arguments import Count, PathArg
from sim.base.files import user_path

if TYPE_CHECKING:
    from sim.analysis.shared.found import Found
    from sim.running.sampler import Sampler


def sweep(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    vary: Mapping[str, object],
    metric: str | None = None,
    target: Count | None = None,
    out: PathArg | None = None,
    resume: bool = False,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """Play `games` at each value of one or two numbers: {"CARD.FIELD": range(6, 13)}, or "6..12".

    A key such as "money@limit" is a parameter of the first player with that strategy. `target` may be "max" or "min".
    The table is written to sweep.csv in `out`, a new folder. `resume` goes on with a sweep that was begun with this
    `out`, and stopped.
    """
    from sim.analysis.comparing import sweep as analysis
    from sim.loading.prepare import prepare
    from sim.sheets.editing import as_played as writing

    count = arguments.games(games, None, DEFAULT_GAMES["sweep"])[0]
    grid = arguments.grid(vary)
    match = prepare(game, cards, set, players)
    folder = None if out is None else user_path(out)
    varying = " --vary ".join(f"{key}={','.join(map(str, values))}" for key, values in grid.items())
    options = {"--games": count, "--vary": varying, "--metric": metric, "--target": target}
    journal = journal_for("sweep", match, seed, options, [folder] if folder else [], resume)

    def analyse(sampler: "Sampler") -> "Found":
        found = analysis.sweep(match, sampler, count, grid, metric, target, journal)
        if journal.stop or not folder:
            return replace(found, facts=found.facts | {"path": None})
        table = found.tables["sweep"].astype(object).fillna("")
        writing.write_folder(folder, {"sweep.csv": writing.csv_bytes([list(table), *table.to_numpy().tolist()])})
        told = f"The table is written in {folder / 'sweep.csv'}."
        return replace(found, notes=[*found.notes, told], facts=found.facts | {"path": str(folder)})

    return search("sweep", match, seed, threads, cluster, journal, analyse)
