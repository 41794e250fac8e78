"""A game's kernel with its records, and a job of games for it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sim.base.errors import BadInput
from sim.compile.bits import PLAIN_KERNELS
from sim.compile.cache import compiled, is_compiled
from sim.compile.jit import jit_is_off, no_jit
from sim.compile.layout import Lasts, as_plain_record, blank, field_names, fields_of
from sim.compile.native import Kernel, kernel_at
from sim.core.decisions import Stopped
from sim.core.snapshots import copy_snapshot
from sim.core.state import BaseState, Outcome
from sim.frontend.python.callbacks import callbacks_in, linked
from sim.frontend.python.error_hints import explained, is_mistake, knows_its_line, mistake
from sim.frontend.python.source import Source


@dataclass(frozen=True)
class Machine:
    """A game's kernel with its records.

    `kernel(states, outcomes, first)` plays the games numbered from `first` on `states[0]`, one for each outcome.
    """

    name: str
    kernel: Kernel
    state: type[BaseState]
    outcome: type[Outcome] = Outcome
    style: str = "scalar"  # See `compile_entry`.
    source: Source | None = None  # If a designer wrote it.

    @property
    def fields(self) -> list[str]:
        return field_names(self.state)

    def address(self) -> int:
        """Return the compiled kernel's address, for `call_kernel`."""
        if jit_is_off():
            PLAIN_KERNELS[id(self.kernel)] = self.kernel
            return id(self.kernel)
        with explained([*filter(None, [self.source])], self.fields):
            return compiled(self.name, self.kernel, (self.state, self.outcome), self.style)

    def is_compiled(self) -> bool:
        with explained([*filter(None, [self.source])], self.fields):
            return is_compiled(self.name, self.kernel, (self.state, self.outcome), self.style)

    def compiled(self) -> Kernel:
        return guarded(self, None if jit_is_off() else kernel_at(self.address()))


@dataclass(frozen=True)
class Job:
    """All that playing takes: a seeded record, and its fields that add up over games, each with its extent."""

    machine: Machine
    states: Any
    tallies: Mapping[str, tuple[int, ...]]
    marked: bool = False  # Per-round records are wanted.


def _strictly(machine: Machine, record: Any, outcomes: np.ndarray, first: int) -> None:
    with np.errstate(divide="raise", over="raise", invalid="raise"):
        machine.kernel([record], outcomes, first)


def _in_python(machine: Machine, states: np.ndarray, game: int) -> Exception | None:
    """Play the game again, or the turn if there is a snapshot of it.

    A solver was in no game, and a search would take too long. So then some are played, at random in its seat, in the
    hope of coming to the same position.
    """
    s = states[0]
    if s._snapshot_at:
        copy_snapshot(s, s._snapshot_at, False)
    with no_jit():
        again = blank(machine.state)
        for name, field in fields_of(machine.state).items():
            if field.lasts in (Lasts.MATCH, Lasts.GAME) or name in ("_answers", "_answer_count"):
                again[name] = states[name]
        is_lost = bool(s._exploring or s._delegated & ~s._asked)
        again["stepping"] = bool(s._snapshot_at)
        again["under_way"] &= again["stepping"]
        try:
            record = as_plain_record(linked(machine.state, again))
            record._random = record._random | (s._delegated & ~s._asked)
            record._delegated = 0
            _strictly(machine, record, blank(machine.outcome, 500 if is_lost else 1), game)
        except Stopped:
            return None
        except Exception as error:
            return error
    return None


def guarded(machine: Machine, compiled: Kernel | None) -> Kernel:
    """The compiled kernel, or with None the plain one. A fault of the designer's becomes `BadInput`.

    Machine code knows no line, so the game is then played again in plain Python.
    """

    last: list[Any] = [None, None]  # A game is told turn by turn on one record, so its plain form is kept.

    def in_python(states: np.ndarray, outcomes: np.ndarray, first: int) -> None:
        known, record = last
        if known is not states:
            record = as_plain_record(states)
            last[:] = states, record
        _strictly(machine, record, outcomes, first)

    def kernel(states: np.ndarray, outcomes: np.ndarray, first: int) -> None:
        try:
            (compiled or in_python)(states, outcomes, first)
        except Stopped:
            raise
        except Exception as error:
            sources = [*filter(None, [machine.source, *(callback.source for callback in callbacks_in(states))])]
            if not sources or not is_mistake(error):
                raise
            game = int(states["game"][0])
            cause = (compiled and not knows_its_line(error) and _in_python(machine, states, game)) or error
            when = "" if states[0]._exploring else f" That was in game {game}."
            if isinstance(cause, BadInput):
                raise BadInput(replace(one, message=one.message + when) for one in cause.problems) from None
            raise mistake(cause, sources, machine.fields, when) from cause

    return kernel
