"""`--watch`: running a command again whenever the designer saves a file that it reads."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from sim.api.executors import executor_of
from sim.base.errors import BadInput, refusal
from sim.base.files import user_path
from sim.base.notices import notice
from sim.base.waiting import dropped_when

_LOOK_SECONDS = 0.1
_ROUGH_GAMES = (1000, 8000, 64_000)
_PAST_SAVING = ("GAME", "compare", "--games", "--precision", "--seed", "--threads", "--records", "--cluster")
_READ = (".csv", ".xlsx", ".xlsm", ".ods", ".toml", ".py")


def _places(game: str, options: Mapping[str, Any]) -> Iterator[Path]:
    """Found without reading anything, so that a file with a fault is watched too."""
    from sim.content.locating import RULES, named
    from sim.content.parameters import split_parameters
    from sim.content.players import split_spec
    from sim.loading.registry import is_game_file

    path = user_path(game)
    name = path.stem if is_game_file(game) else game.casefold()
    if is_game_file(game):
        yield from (path, *path.parent.glob("*.py"))  # Any of which it may import.
    for root in (Path(), path.parent):
        yield from (*named(root / "cards", [name.casefold()]), root / "strategies" / name)
    for deck in map(user_path, filter(None, (options.get("cards"), *(options.get("against") or ())))):
        yield from (deck,) if deck.is_dir() else (deck, *named(deck.parent, [RULES]))
    yield from (user_path(split_parameters(split_spec(spec)[1])[0]) for spec in options.get("players") or ())


def _stamps(places: Iterable[Path]) -> dict[Path, tuple[int, int, int]]:
    """A spreadsheet's lock files begin with ~ or a dot."""
    stamps = {}
    for place in places:
        with suppress(OSError):
            for path in place.glob("[!.~]*") if place.is_dir() else [place]:
                with suppress(OSError):
                    if path.suffix.casefold() in _READ:
                        stamps[path] = (stat := path.stat()).st_mtime_ns, stat.st_size, stat.st_ino
    return stamps


def _saved_since(seen: Mapping[Path, Any], game: str, options: Mapping[str, Any]) -> Callable[[], bool]:
    """It may be asked thousands of times a second, and looks at the files only now and then."""
    looked = time.monotonic()

    def has_changed() -> bool:
        nonlocal looked
        if time.monotonic() - looked < _LOOK_SECONDS:
            return False
        looked = time.monotonic()
        return _stamps(_places(game, options)) != seen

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
        rows, cards = result.tables["edited"].to_dict("records"), result.tables["cards"].query("change == 'new'")
        lines = [f"{row['variant']}: {went(row)}" if "variant" in row else went(row) for row in rows]
        for card in cards.itertuples():
            effect, low, high = (points(value) for value in (card.effect, card.low, card.high))
            lines.append(f"{card.name}, which is new: {effect} points ({low} to {high})")
        if not lines:
            return
        notice("\n  ".join([f"After {games:,} games:", *lines]))


def watch(work: Callable[[Any], None], game: str, options: Mapping[str, Any], drops: bool = False) -> None:
    """`work` takes the cluster. Files are polled, which also works on network drives. Only Ctrl-C ends it.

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
            seen = now = _stamps(_places(game, options))
            try:
                with dropped_when(_saved_since(seen, game, options)) if drops else nullcontext():
                    work(executor)
            except BadInput as error:
                if any(problem.place.source in _PAST_SAVING for problem in error.problems):
                    raise
                notice(str(error))
            notice("\nWatching the cards and strategies. Save one to run again, or press Ctrl-C to stop.")
            # A save may take several writes, so wait for the files to stand still.
            earlier = None
            while now == seen or now != earlier:
                time.sleep(_LOOK_SECONDS)
                earlier, now = now, _stamps(_places(game, options))
            changed = sorted(str(path) for path in seen.keys() | now.keys() if seen.get(path) != now.get(path))
            notice(f"\n{time.strftime('%H:%M:%S')} Changed: {', '.join(changed)}")
