"""Functions that a kernel calls but that are compiled apart from it, so that a new bot costs no new kernel.

A record holds a key for each. Whichever process plays it looks the key up, and writes in the address.
"""

import hashlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

from sim.base.errors import refusal
from sim.compile.bits import PLAIN_CALLOUTS
from sim.compile.jit import jit_is_off
from sim.core.log import MAX_CALLOUTS

if TYPE_CHECKING:
    from sim.content.python_files import Source
    from sim.contract.game import Machine


class Callout(Protocol):
    """It can be pickled, and its `identity` changes with its code."""

    @property
    def source(self) -> "Source": ...

    @property
    def identity(self) -> str: ...

    def function(self) -> Callable[[Any, int], float]: ...

    def address(self, machine: "Machine") -> int: ...


_known: dict[int, Callout] = {}


def key_for(callout: Callout) -> int:
    key = int.from_bytes(hashlib.sha256(callout.identity.encode()).digest()[:7])
    _known[key] = callout
    return key


def slot_for(s: Any, callout: Callout) -> int:
    """Its place in this record, where it is put if it is new."""
    keys, key = s.callout_key[: s.callout_count].tolist(), key_for(callout)
    if key in keys:
        return int(keys.index(key))
    if len(keys) == MAX_CALLOUTS:
        raise refusal("--player", f"the Python bots have more than {MAX_CALLOUTS} functions. Use fewer.")
    s.callout_key[len(keys)], s.callout_count = key, len(keys) + 1
    return len(keys)


def callouts_in(states: Any) -> list[Callout]:
    return [_known[key] for key in states["callout_key"][0, : states["callout_count"][0]].tolist()]


def linked(machine: "Machine", states: Any) -> Any:
    """The same states, ready to be played in this process."""
    for slot, callout in enumerate(callouts_in(states)):
        if jit_is_off():
            PLAIN_CALLOUTS[address := key_for(callout)] = callout.function()
        else:
            address = callout.address(machine)
        states["callout_address"][0, slot] = address
    return states
