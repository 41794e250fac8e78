"""The function `load`."""

from contextlib import ExitStack
from dataclasses import replace

from sim.api.executors import sampler_for
from sim.api.results.classes import Result
from sim.api.results.from_counts import result_of
from sim.base.arguments import PathArg
from sim.base.errors import refusal


def load(path: PathArg) -> Result:
    """A run that `out` saved, as it was played, whatever has become of the deck since. Raises `BadInput`.

    A finished run opens without running its game, or any other Python that it holds.
    Of one that was stopped, it gives the games so far, with a warning.
    """
    from sim.api.results.from_files import as_saved, stored_result
    from sim.loading.saved_run import SavedRun

    saved = SavedRun(path)
    (progress, totals) = saved.progress()
    finished = stored_result(saved)
    if finished and finished.games == totals.games:
        return as_saved(finished, saved)
    if not totals.games:
        raise refusal(saved.path, f"was stopped before any game was saved. Go on with: {saved.going_on}")
    warnings = [f"This run was stopped after {totals.games:,} games. Go on with: {saved.going_on}"]
    with ExitStack() as stack:
        sampler = stack.enter_context(sampler_for(saved.match, totals.seed, None, None)) if saved.has_our_code else None
        if not sampler:
            cause = saved.obstacle or "The rules have changed since this run was begun."
            warnings.append(f"The game's own tables are left out. {cause}")
        result = result_of(saved.shown_match, totals, sampler, progress.play_seconds, warnings)
        return replace(as_saved(result, saved), content_hash=saved.manifest.content_hash)


def saved_result(game: PathArg, seed: int, cards: object, **options: object) -> "Result | None":
    """Load GAME if it is a saved run. It has its own seed and options, so others are refused."""
    from sim.loading.prepare import is_saved_run

    if not is_saved_run(game):
        return None
    result = load(game)
    if cards is not None or any(options.values()) or seed not in (0, result.seed):
        raise refusal(game, "is a saved run, with its own games, seed, cards and players. Leave those options out.")
    return result
