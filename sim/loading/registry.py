"""From GAME to a game: a bundled one, a designer's file, or one that a package has registered."""

import os
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

from sim.base.arguments import PathArg
from sim.base.errors import hint, quoted, refusal
from sim.base.files import user_path
from sim.bundled_games import NAMES, OF_THE_KIT
from sim.contract.game import Game
from sim.frontend.python.trust import read_source

GROUP = "brawlsim.games"


def _registered() -> dict[str, str]:
    return {point.name.casefold(): point.module for point in entry_points(group=GROUP)}


def game_names() -> list[str]:
    return list(dict.fromkeys([*NAMES, *sorted(_registered())]))


def is_game_file(name: PathArg) -> bool:
    return str(name).casefold().endswith(".py")


def find_game(name: PathArg) -> Game:
    if (key := str(name).casefold()) in NAMES:
        game: Game = import_module(f"sim.bundled_games.{key}.game").GAME
        return game
    if is_game_file(name):
        return own_game(user_path(name), str(name), Path(name).stem)
    if key not in (registered := _registered()):
        fix = f"Did you mean '{name}.py'?" if os.path.isfile(f"{name}.py") else hint(key, game_names())  # noqa: PTH113
        if os.path.isdir(name) and "?" not in fix:  # noqa: PTH112 (pathlib raises for a name that is too long)
            fix = "Nor is this folder a saved run, since it has no manifest.json."
        raise refusal("GAME", f"there is no game {quoted(name)}. {fix}")
    try:
        origin = getattr(find_spec(registered[key]), "origin", None)
    except ImportError:
        origin = None
    if not origin:
        raise refusal(name, f"its package names the module {quoted(registered[key])}, which is missing. Reinstall it.")
    return own_game(Path(origin), origin, key, address=key)


def own_game(path: Path, shown: str, name: str, address: str = "") -> Game:
    from sim.kit.game import game_of

    if name.casefold() in {*NAMES, "all"} - {*OF_THE_KIT}:
        raise refusal(shown, f"the name {quoted(name)} is taken by Brawlsim. Rename the file.")
    return game_of(read_source(path, shown, is_game=True), name, address or shown, path.parent)
