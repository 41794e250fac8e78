"""Functions that are written as text for one game, since numba cannot name a field by a variable."""

from typing import Any

from sim.compile.jit import BODIES, SOURCE, rule


def written(text: str, **names: Any) -> Any:
    """The one function that this text defines."""
    names[SOURCE] = text
    exec(text, names)
    return next(reversed(names.values()))


def written_rule(lines: list[str], **names: Any) -> Any:
    """The first line is its `def`."""
    return rule(written("\n    ".join(lines), **names))


def as_a_designers(text: str, **names: Any) -> Any:
    """Make a function from this text. It is compiled as a designer's code is, so it can take his lists and arrays."""
    return written(text, **names, **{BODIES: {}})
