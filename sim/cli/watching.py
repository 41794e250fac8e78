"""`--watch`: running a command again whenever the designer saves a file that it reads."""

import time
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from sim.api.executors import executor_of
from sim.api.watched_files import LOOK_SECONDS, next_save, stamps_of
from sim.base.errors import BadInput, refusal
from sim.base.notices import notice
from sim.base.waiting import dropped_when

_ROUGH_GAMES = (1000, 8000, 64_000)
_PAST_SAVING = ("GAME", "compare", "--games", "--precision", "--seed", "--threads", "--records", "--cluster")


def _saved_since(seen: Mapping[Path, Any], game: str, options: Mapping[str, Any]) -> Callable[[], bool]:
    """Build a test of whether a file has been saved.

    It may be asked thousands of times a second, and looks at the files only now and then.
    """
    looked = time.monotonic()

    def has_changed() -> bool:
        nonlocal looked
        if time.monotonic() - looked < LOOK_SECONDS:
            return False
        looked = time.monotonic()
        return stamps_of(game, options) != seen

    return has_changed


def first_figures(compare: Callable[..., Any], game: str, options: Mapping[str, Any]) -> None:
    """The edited cards' win rates from more and more games, while the whole answer is still far off."""
    from sim.analysis.comparing.comparison import went
    from sim.api.questions import DEFAULT_GAMES
    from sim.base import arguments
    from sim.rendering.cells import points

    most = arguments.games(options["games"], options["precision"], DEFAULT_GAMES["compare"])[0]
    for games in (games for games in _ROUGH_GAMES if 2 * games < most):
        result = compare(game, **{**options, "games": games, "precision": None, "strategies": [], "out": None})
        rows = result.tables["edited"].to_dict("records")
        cards = result.tables["cards"].query("change == 'new'")
        lines = [f"{row['variant']}: {went(row)}" if "variant" in row else went(row) for row in rows]
        for card in cards.itertuples():
            effect, low, high = (points(value) for value in (card.effect, card.low, card.high))
            lines.append(f"{card.name}, which is new: {effect} points ({low} to {high})")
        if not lines:
            return
        notice("\n  ".join([f"After {games:,} games:", *lines]))


def watch(work: Callable[[Any], None], game: str, options: Mapping[str, Any], drops: bool = False) -> None:
    """Do the work again after each save. `work` takes the cluster. Only Ctrl-C ends it.

    If it `drops`, work on one save is left as soon as there is another.
    """
    if "resume" in options and (options["out"] or options["resume"]):
        raise refusal("--watch", "a saved run is of one deck only. Leave out --watch, or --out and --resume.")
    # Our own workers are kept between runs. A scheduler is called anew each time, so that it may be restarted.
    where = options.get("cluster")
    with (
        executor_of(options.get("threads"), where)
        if str(where).casefold() == "local"
        else nullcontext(where) as executor
    ):
        while True:
            seen = stamps_of(game, options)
            try:
                with dropped_when(_saved_since(seen, game, options)) if drops else nullcontext():
                    work(executor)
            except BadInput as error:
                if any(problem.place.source in _PAST_SAVING for problem in error.problems):
                    raise
                notice(str(error))
            notice("\nWatching the cards and strategies. Save one to run again, or press Ctrl-C to stop.")
            now = next_save(seen, game, options)
            changed = sorted(str(path) for path in seen.keys() | now.keys() if seen.get(path) != now.get(path))
            notice(f"\n{time.strftime('%H:%M:%S')} Changed: {', '.join(changed)}")
