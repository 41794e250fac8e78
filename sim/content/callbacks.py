"""Functions that a kernel calls but that are compiled apart from it, so that a new bot costs no new kernel.

A record holds a key for each. Whichever process plays it looks the key up, and writes in the address.
"""

import hashlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from sim.base.errors import refusal
from sim.compile.bits import PLAIN_CALLBACKS
from sim.compile.jit import jit_is_off
from sim.core.state import MAX_CALLBACKS

if TYPE_CHECKING:
    from sim.content.source import Source


class Callback(Protocol):
    """It can be pickled, and its `identity` changes with its code. It may have a `table`, which is an array."""

    @property
    def source(self) -> "Source": ...

    @property
    def identity(self) -> str: ...

    def function(self) -> Callable[[Any, int], float]: ...

    def address(self, state: type) -> int: ...


_known: dict[int, Callback] = {}


def key_for(callback: Callback) -> int:
    key = int.from_bytes(hashlib.sha256(callback.identity.encode()).digest()[:7])
    _known[key] = callback
    return key


def slot_for(s: Any, callback: Callback) -> int:
    """Its place in this record, where it is put if it is new."""
    keys, key = s._callback_key[: s._callback_count].tolist(), key_for(callback)
    if key in keys:
        return int(keys.index(key))
    if len(keys) == MAX_CALLBACKS:
        raise refusal("--player", f"the Python bots have more than {MAX_CALLBACKS} functions. Use fewer.")
    s._callback_key[len(keys)], s._callback_count = key, len(keys) + 1
    return len(keys)


def callbacks_in(states: Any) -> list[Callback]:
    return [_known[key] for key in states["_callback_key"][0, : states["_callback_count"][0]].tolist()]


def linked(state: type, states: Any) -> Any:
    """The same states, ready to be played in this process."""
    for slot, callback in enumerate(callbacks_in(states)):
        if jit_is_off():
            PLAIN_CALLBACKS[address := key_for(callback)] = callback.function()
        else:
            address = callback.address(state)
        states["_callback_address"][0, slot] = address
        if (table := getattr(callback, "table", None)) is not None:
            states["_callback_table"][0, slot] = table.ctypes.data
    return states
