"""What a designer declares his state, settings, cards and bots with. A wrong argument fails at his own line."""

import math
from dataclasses import dataclass
from inspect import isfunction
from typing import Any

from sim.compile.jit import F

MAX_CELLS, MAX_VALUE = 100_000, 1_000_000


@dataclass(frozen=True)
class Held:
    """A field of `State`. One with a `label` is a measure."""

    kind: type
    shape: tuple[int, ...] = ()
    label: str = ""


@dataclass(frozen=True)
class Setting:
    default: int
    about: str
    low: int
    high: int


@dataclass(frozen=True)
class Column:
    low: int
    high: int


def _check_range(*values: object) -> None:
    if not all(type(value) is int and abs(value) <= MAX_VALUE for value in values) or [*values] != sorted(values):  # type: ignore[type-var]
        raise ValueError(
            f"give whole numbers (or percents) within ±{MAX_VALUE:,}, the least first, any default between"
        )


def array(*shape: int, of: type = int) -> Any:
    """Numbers in `State`, as in `array(2)` or `array(4, 10)`. Each game begins with all of them at 0."""
    if any(isinstance(size, range) for size in shape):
        raise ValueError("make it large enough for the most players, as in array(max(PLAYERS))")
    if of not in (int, float) or not all(type(n) is int and n > 0 for n in shape) or math.prod(shape) > MAX_CELLS:
        raise ValueError(f"give its sizes, as in array(2) or array(4, 10, of=float), for up to {MAX_CELLS:,} numbers")
    return Held(of, shape)


def number(of: type = int) -> Any:
    """One number in `State`. Each game begins with it at 0."""
    return array(of=of)


def measure(label: str) -> Any:
    """A whole number in `State` whose mean at the end of a game is reported, compared and gated under its name."""
    return Held(int, (), str(label) or "?")


def setting(default: int, about: str = "", low: int | None = None, high: int = MAX_VALUE) -> Any:
    """A whole number or a switch in `Settings`, which `--set` can change. `low` is 0, unless the default is less."""
    if not isinstance(default, bool):
        _check_range(
            low := (0 if type(default) is not int or default >= 0 else -MAX_VALUE) if low is None else low,
            default,
            high,
        )
    return Setting(default, str(about), low or 0, high)


def column(low: int, high: int) -> Any:
    """A whole number on each card, in `Cards`. `tune` keeps it from `low` to `high`."""
    _check_range(low, high)
    return Column(low, high)


def bot(function: F) -> F:
    """Marks `function(s, p)`, or `function(s, p, question)`, as a strategy: it answers `choose` with a whole number."""
    if not isfunction(function) or function.__code__.co_argcount not in (2, 3):
        raise TypeError("a bot is a function of (s, p), or of (s, p, question)")
    function.is_bot = True  # type: ignore[attr-defined]
    return function
