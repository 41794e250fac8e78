"""The command `tune`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sim.api.questions import DEFAULT_GAMES, DEFAULT_TOLERANCE, answer
from sim.api.results import Analysis
from sim.base import arguments
from sim.base.arguments import Count, PathArg
from sim.base.files import user_path

if TYPE_CHECKING:
    from sim.analysis.found import Found
    from sim.running.sampler import Sampler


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
    from sim.loading.prepare import prepare

    count, allowed = (
        arguments.games(games, None, DEFAULT_GAMES["tune"])[0],
        arguments.points("--tolerance", tolerance, 0),
    )
    match, folder = prepare(game, cards, set, players), None if out is None else user_path(out)
    if folder:
        writing.check_new(folder)

    def analyse(sampler: "Sampler") -> "Found":
        found, tuned = analysis.tune(match, sampler, count, allowed)
        if folder:
            edits = found.tables["edits"].drop(columns="name")
            listing = writing.csv_bytes([list(edits.columns), *edits.to_numpy().tolist()])
            writing.write_folder(folder, writing.files_of(tuned.content) | {"edits.csv": listing})
        told = [f"The cards are written in {folder}, with the edits in edits.csv."] if folder else []
        return replace(found, notes=found.notes + told, facts=found.facts | {"path": folder and str(folder)})

    return answer("tune", match, seed, threads, cluster, analyse)
