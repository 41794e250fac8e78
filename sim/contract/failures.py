"""When a designer's Python fails inside a kernel. Machine code knows no line, so the game is played again without."""

from typing import TYPE_CHECKING, Any

import numpy as np

from sim.compile.jit import no_jit
from sim.compile.layout import blank
from sim.compile.native import Kernel
from sim.content.callbacks import callbacks_in, linked
from sim.content.python_errors import is_mistake, knows_its_line, mistake

if TYPE_CHECKING:
    from sim.contract.game import Machine


def _strictly(machine: "Machine", states: Any, outcomes: Any, first: int) -> None:
    with np.errstate(divide="raise", over="raise", invalid="raise"):
        machine.kernel(states, outcomes, first)


def _in_python(machine: "Machine", states: Any, exploring: bool) -> Exception | None:
    """The solver was in no game, so then some are played in the hope of coming to the same position."""
    with no_jit():
        again = blank(machine.state)
        for name in again.dtype.names:
            again[name] = states[name]
        again["under_way"] = again["stepping"] = again["marks_at"] = 0
        if exploring:
            again["task"] = 0
        try:
            _strictly(
                machine, linked(machine, again), blank(machine.outcome, 500 if exploring else 1), int(states["game"][0])
            )
        except Exception as error:
            return error
    return None


def guarded(machine: "Machine", compiled: Kernel | None) -> Kernel:
    """The compiled kernel, or with None the plain one. A fault of the designer's becomes `BadInput`."""

    def kernel(states: Any, outcomes: Any, first: int) -> None:
        try:
            compiled(states, outcomes, first) if compiled else _strictly(machine, states, outcomes, first)
        except Exception as error:
            sources = [*filter(None, [machine.source]), *(callback.source for callback in callbacks_in(states))]
            if not sources or not is_mistake(error):
                raise
            exploring = bool(np.any(getattr(states, "exploring", False)))
            cause = (compiled and not knows_its_line(error) and _in_python(machine, states, exploring)) or error
            when = "" if exploring else f" That was in game {states['game'][0]}."
            raise mistake(cause, sources, machine.fields, when) from cause

    return kernel
