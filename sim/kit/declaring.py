"""What a designer declares his state, settings, cards and bots with. A wrong argument fails at his own line."""

import math
from dataclasses import dataclass
from inspect import isfunction
from typing import Any

from sim.compile.jit import F
from sim.compile.layout import Seen

MAX_CELLS, MAX_VALUE = 100_000, 1_000_000
EXTRAS = ("question", "moves", "memory")
SEEN_BY = {"everyone": Seen.BY_ALL, "owner": Seen.BY_OWNER, "nobody": Seen.BY_NOBODY}


@dataclass(frozen=True)
class Held:
    """A field of `State`. One with a `label` is a measure."""

    kind: type
    shape: tuple[int, ...] = ()
    label: str = ""
    seen: Seen = Seen.BY_ALL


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


def array(*shape: int, of: type = int, seen_by: str = "everyone") -> Any:
    """Numbers in `State`, as in `array(2)` or `array(4, 10)`. Each game begins with all of them at 0.

    They are `seen_by` "everyone", by "nobody", or by their "owner": each player then sees the row of his own number.
    """
    if any(isinstance(size, range) for size in shape):
        raise ValueError("make it large enough for the most players, as in array(max(PLAYERS))")
    if of not in (int, float) or not all(type(n) is int and n > 0 for n in shape) or math.prod(shape) > MAX_CELLS:
        raise ValueError(f"give its sizes, as in array(2) or array(4, 10, of=float), for up to {MAX_CELLS:,} numbers")
    if seen_by not in SEEN_BY or (seen_by == "owner" and not shape):
        raise ValueError('seen_by is "everyone" or "nobody", or for an array with a row for each player "owner"')
    return Held(of, shape, seen=SEEN_BY[seen_by])


def number(of: type = int, seen_by: str = "everyone") -> Any:
    """One number in `State`. Each game begins with it at 0."""
    return array(of=of, seen_by=seen_by)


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
    """Marks `function(s, p)` as a strategy that returns its move. It may take `question`, `moves` and `memory`."""
    if not isfunction(function) or function.__code__.co_argcount < 2 or len(extras_of(function)) > len(EXTRAS):
        raise TypeError("a bot is a function of (s, p), and after those of any of question, moves and memory")
    if len(set(extras_of(function))) < len(extras_of(function)):
        raise TypeError("a bot's parameters after (s, p) must be named question, moves or memory")
    function.is_bot = True  # type: ignore[attr-defined]
    return function


def extras_of(function: Any) -> list[str]:
    """What a bot takes after (s, p). The question may go by any name."""
    names = function.__code__.co_varnames[2 : function.__code__.co_argcount]
    return [name if name in EXTRAS else "question" for name in names]
