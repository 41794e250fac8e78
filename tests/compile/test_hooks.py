"""Our compiler overrides parts of numba that are private. A numba that stopped calling one would fail in silence."""

import inspect

import pytest

from sim.compile.backend import access, pipeline
from sim.compile.jit import rule
from sim.compile.layout import array
from sim.compile.shapes import by_shape
from sim.core.state import Outcome
from sim.frontend.python.source import Source
from sim.frontend.python_files import module_of

OVERRIDES = [
    (ours, name)
    for module in (access, pipeline)
    for ours in vars(module).values()
    if inspect.isclass(ours) and ours.__module__ == module.__name__
    for name, member in vars(ours).items()
    if (inspect.isfunction(member) or isinstance(member, property)) and not name.startswith("__")
]


class State:
    cells = array("int16", 4)


class Longer(State):
    others = array("int16", 8)


def compile_each_style():
    designers = module_of(Source("helper.py", f"def double(n):\n    return 2 * n  # {object()}")).double

    @rule
    def first_of(cells):
        return cells[0]

    @rule
    def first_cell(s):
        return first_of(s.cells)

    @by_shape
    def itself(value):
        return rule(lambda value: value)

    def play(states, outcomes, first):
        outcomes[0].rounds = first_cell(states[0]) + designers(itself(first))

    for state, style in ((State, "scalar"), (Longer, "vector"), (State, "plain")):
        pipeline.code_of(pipeline.compile_entry(play, (state, Outcome), style))


def test_numba_calls_every_method_that_we_override(monkeypatch):
    called = set()

    def spy_on(ours, name):
        member = vars(ours)[name]
        real = member.fget if isinstance(member, property) else member

        def spy(*arguments, **options):
            called.add((ours, name))
            return real(*arguments, **options)

        monkeypatch.setattr(ours, name, property(spy) if isinstance(member, property) else spy)

    for override in OVERRIDES:
        spy_on(*override)
    compile_each_style()
    assert len(OVERRIDES) > 10 and set(OVERRIDES) - called == set()


@pytest.mark.parametrize("lowering", ["_load", "_store", "_item", "_member"])
def test_fields_are_reached_by_our_own_code(lowering, monkeypatch):
    real, calls = getattr(access, lowering), []
    monkeypatch.setattr(access, lowering, lambda *arguments: (calls.append(1), real(*arguments))[1])
    compile_each_style()
    assert calls
