"""Functions that a kernel calls but that are compiled apart from it, so that a new bot costs no new kernel.

A record holds a key for each. Whichever process plays it looks the key up, and writes in the address.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from sim.base.errors import refusal
from sim.base.hashing import hashed_number
from sim.compile.bits import PLAIN_CALLBACKS
from sim.compile.cache import compiled
from sim.compile.jit import jit_is_off
from sim.core.state import MAX_CALLBACKS

if TYPE_CHECKING:
    from sim.frontend.python.source import Source


class Callback(Protocol):
    """A function that a kernel calls by its address.

    It can be pickled, and its `identity` changes with its code. Our own have no `source`.

    It may have a `table`, which is an array. One that needs room of its own for each record has `link(states)`.
    """

    @property
    def source(self) -> "Source | None": ...

    @property
    def identity(self) -> str: ...

    def function(self) -> Callable[[Any, int], float]: ...

    def address(self, state: type) -> int: ...


@dataclass(frozen=True)
class Part:
    """A function of ours that is compiled apart, for a game's record or else once for the `layout` that all share."""

    identity: str
    body: Callable[[Any, int], float]
    layout: type | None = None
    source = None

    def function(self) -> Callable[[Any, int], float]:
        return self.body

    def address(self, state: type) -> int:
        return compiled(self.identity, self.body, (self.layout or state,), "scalar")


_known: dict[int, Callback] = {}


def key_for(callback: Callback) -> int:
    key = hashed_number(callback.identity)
    _known[key] = callback
    return key


def slot_for(s: Any, callback: Callback) -> int:
    """Return a callback's slot: its place in this record, where it is put if it is new."""
    keys = s._callback_key[: s._callback_count].tolist()
    key = key_for(callback)
    if key in keys:
        return int(keys.index(key))
    if len(keys) == MAX_CALLBACKS:
        raise refusal("--player", f"the Python bots have more than {MAX_CALLBACKS} functions. Use fewer.")
    s._callback_key[len(keys)] = key
    s._callback_count = len(keys) + 1
    return len(keys)


def callbacks_in(states: np.ndarray) -> list[Callback]:
    return [_known[key] for key in states["_callback_key"][0, : states["_callback_count"][0]].tolist()]


def address_for(callback: Callback, state: type) -> int:
    if not jit_is_off():
        return callback.address(state)
    function = callback.function()
    PLAIN_CALLBACKS[address := id(function)] = function
    return address


def linked(state: type, states: Any) -> Any:
    """The same states, ready to be played in this process. A copy must be linked again if it is played beside them."""
    states.workspaces = []
    for slot, callback in enumerate(callbacks_in(states)):
        states["_callback_address"][0, slot] = address_for(callback, state)
        if (table := getattr(callback, "table", None)) is not None:
            states["_callback_table"][0, slot] = table.ctypes.data
        if link := getattr(callback, "link", None):
            states.workspaces.append(link(states))
    return states
