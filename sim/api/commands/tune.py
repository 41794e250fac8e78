"""The command `tune`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from sim.api.questions import as_list, default_games
from sim.api.results.classes import Analysis
from sim.api.searches import journal_for, search, write_cards
from sim.base import arguments
from sim.base.arguments import DEFAULT_TOLERANCE, Count, PathArg
from sim.base.files import user_path

if TYPE_CHECKING:
    from sim.analysis.shared.found import Found
    from sim.running.sampler import Sampler


def tune(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    out: PathArg | None = None,
    resume: bool = False,
    tolerance: Count = DEFAULT_TOLERANCE,
    only: Sequence[str] | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Analysis:
    """Few whole-number edits that bring every card within `tolerance`, found in rounds of `games`.

    With `only` it touches no other cards, and offers up to three fixes for each.
    The edited cards and `edits.csv` are written to `out`, a new folder. The input is never touched.
    `resume` goes on with a search that was begun with this `out`, and stopped.
    """
    from sim.analysis.rating.rating import ids_of
    from sim.analysis.tuning import tune as analysis
    from sim.loading.prepare import prepare
    from sim.sheets.editing import as_played as writing
    from sim.sheets.editing.edited_copy import Originals

    allowed = arguments.points("--tolerance", tolerance, 0)
    match = prepare(game, cards, set, players)
    count = arguments.games(games, None, default_games("tune", match))[0]
    folder = None if out is None else user_path(out)
    chosen = ids_of(match, [str(one) for one in as_list(only or [])], "--only")
    options = {"--games": count, "--tolerance": f"{100 * allowed:.12g}", "--only": " ".join(chosen) or None}
    journal = journal_for("tune", match, seed, options, [folder] if folder else [], resume)
    originals = Originals(match.game.name, match.content) if folder else None

    def analyse(sampler: "Sampler") -> "Found":
        found, tuned = analysis.tune(match, sampler, count, allowed, journal, chosen)
        if journal.stop or not (folder and originals):
            return replace(found, facts=found.facts | {"path": None})
        edits = found.tables["edits"].drop(columns="name")
        copy = originals.edited(tuned.content)
        listing = writing.csv_bytes([list(edits.columns), *edits.to_numpy().tolist()])
        warnings = write_cards(folder, copy, tuned, {"edits.csv": listing})
        told = f"The cards are written in {folder}, with the edits in edits.csv."
        facts = found.facts | {"path": str(folder)}
        return replace(found, notes=[*found.notes, told], warnings=found.warnings + warnings, facts=facts)

    return search("tune", match, seed, threads, cluster, journal, analyse)
