"""The bundled games.

To add one with a hand-written kernel:

1. Declare the record's fields, each with how long it lasts and who may see it (`compile/layout.py`).
2. Write `start`, `step` and `count`, and make a kernel of them with `core.loop.kernel_of`. A step is one turn.
3. Put every choice of a player through `core.decisions.decide`.
4. Write a `Match` and a `Game`, as `contract/game.py` describes them. `contract/capabilities.py` has the optional
   parts, and `SeatsStrongBots` adds `expert` and `search`.
5. Define `GAME` in the folder's `game.py`, and add the folder's name here. `tests/contract/` then runs over it.
"""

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
