"""Telling when a designer has saved a file that a command reads. Polling also works on network drives."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from sim.base.files import user_path

LOOK_SECONDS = 0.1
_READ = (".csv", ".tsv", ".json", ".txt", ".xlsx", ".xlsm", ".ods", ".toml", ".py")
Stamps = dict[Path, tuple[int, int, int]]


def _places(game: str, options: Mapping[str, Any]) -> Iterator[Path]:
    """Found without reading anything, so that a file with a fault is watched too."""
    from sim.frontend.languages.parameters import split_parameters
    from sim.frontend.languages.players import split_spec
    from sim.loading.registry import is_game_file
    from sim.sheets.locating import RULES, named

    path = user_path(game)
    name = path.stem if is_game_file(game) else game.casefold()
    if is_game_file(game):
        yield from (path, *path.parent.glob("*.py"))  # Any of which it may import.
    for root in (Path(), path.parent):
        yield root / "strategies" / name
        for folder in named(root / "cards", [name.casefold()]):
            yield from (folder, *named(folder, ["decks"]))
    for deck in map(user_path, filter(None, (options.get("cards"), *(options.get("against") or ())))):
        yield deck
        yield from named(deck, ["decks"]) if deck.is_dir() else named(deck.parent, [RULES, "decks"])
    for spec in (*(options.get("players") or ()), *(options.get("strategies") or ())):
        yield user_path(split_parameters(split_spec(spec)[1])[0])


def stamps_of(game: str, options: Mapping[str, Any]) -> Stamps:
    """A spreadsheet's lock files begin with ~ or a dot."""
    stamps = {}
    for place in _places(game, options):
        with suppress(OSError):
            for path in place.glob("[!.~]*") if place.is_dir() else [place]:
                with suppress(OSError):
                    if path.suffix.casefold() in _READ:
                        stamps[path] = (stat := path.stat()).st_mtime_ns, stat.st_size, stat.st_ino
    return stamps


def next_save(seen: Stamps, game: str, options: Mapping[str, Any], gives_up: Callable[[], bool] = bool) -> Stamps:
    """A save may take several writes, so this waits for the files to stand still."""
    earlier = None
    now = seen
    while (now == seen or now != earlier) and not gives_up():
        time.sleep(LOOK_SECONDS)
        earlier = now
        now = stamps_of(game, options)
    return now
