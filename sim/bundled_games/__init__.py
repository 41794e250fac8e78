"""The games. To register one, add its folder's name here; the folder's `game.py` defines `GAME`."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

NAMES = ("brawl", "pillar", "qi", "fudge", "uprising")
OF_THE_KIT = ("pillar", "qi", "fudge")  # The rules of each are a designer's file, which `init --from` copies.


def on_demand(name: str) -> Callable[..., Any]:
    """Return a stand-in for a game's function, such as `qi.tables:solve`, that imports it only when it is called.

    A game's tables need pandas, which is slow to import, and which only some commands use.
    """
    return lambda *arguments: resolve_name(f"{__name__}.{name}")(*arguments)
