"""The types of the public functions' arguments. Arrays and Series become lists here, so no command meets one."""

import functools
import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from numbers import Number
from typing import Any, TypeVar, cast

from sim.base.errors import BadInput, refusal
from sim.base.notices import one_command
from sim.sheets.changes import distinct

F = TypeVar("F", bound=Callable[..., Any])
_LONGEST = 10_000  # More than any command takes. A range or a generator may have no end.


def _wrong(name: str, value: object, wanted: str) -> BadInput:
    given = "None" if value is None else f"a value of type {type(value).__name__}"
    return refusal(name, f"{given} is not possible here. Give {wanted}.")


def _plain(value: Any) -> Any:
    """One of numpy's numbers, truths or texts as Python's. A float goes by its digits, so that 0.1 stays 0.1."""
    if getattr(value, "shape", None) != () or not hasattr(value, "dtype"):
        return value
    return float(str(value)) if value.dtype.kind == "f" else value.item()


def _is_frame(value: object) -> bool:
    """Whether pandas' or polars', without importing either."""
    return hasattr(value, "shape") and hasattr(value, "columns") and not isinstance(value, type)


def _is_list(value: object) -> bool:
    is_flat = len(getattr(value, "shape", "1")) == 1 if isinstance(value, Iterable) else False
    return is_flat and not isinstance(value, str | bytes | bytearray | Mapping)


def _items(values: Iterable[Any]) -> list[Any]:
    return [_plain(item) for item in islice(values, _LONGEST)]


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise _wrong(name, value, "text in quotes")
    return value


def _path(name: str, value: Any, wanted: str = "a name or a path, as text or a Path") -> Any:
    if not isinstance(value, str | os.PathLike) or not isinstance(text := os.fspath(value), str):
        raise _wrong(name, value, wanted)
    if "\0" in text:
        raise refusal(name, "a name or a path cannot hold the character \\0. Write r before its quotes.")
    return text


def _number(name: str, value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, Number | str):
        raise _wrong(name, value, "a number")
    return value


def _switch(name: str, value: Any) -> bool:
    if value is not None and not (isinstance(value, int) and value in (0, 1)):
        raise _wrong(name, value, "True or False")
    return bool(value)


def _strategies(name: str, value: Any) -> Any:
    wanted = 'a list of names or paths, such as ["random", "bot.toml"]'
    return [_path(name, one, wanted) for one in _items(value)] if _is_list(value) else _path(name, value, wanted)


def _cards(name: str, value: Any) -> Any:
    wanted = "a path, a DataFrame, or a dict with a DataFrame for each table's name"
    if not isinstance(value, Mapping):
        return value if _is_frame(value) else _path(name, value, wanted)
    for table, frame in value.items():
        if not isinstance(table, str) or not _is_frame(frame):
            raise _wrong(name, frame if isinstance(table, str) else table, wanted)
    return value


def _cell(name: str, value: Any) -> Any:
    if value is not None and not isinstance(value, str | Number | os.PathLike):
        raise _wrong(name, value, "a number, text, True or False, or a list of those")
    return None if value != value else value  # pandas has NaN for an empty cell.


def _changes(name: str, value: Any) -> dict[str, Any]:
    wanted = 'a dict such as {"SETTING": 25, "CARD.FIELD": 9}'
    if isinstance(value, list | tuple) and not value:
        return {}
    if isinstance(value, type) or not hasattr(value, "items") or _is_frame(value):
        raise _wrong(name, value, wanted)
    pairs = []
    for key, given in (map(_plain, pair) for pair in value.items()):
        if not isinstance(key, str):
            raise _wrong(name, key, wanted)
        place = f"{name} {key}"
        pairs.append((key, [_cell(place, one) for one in _items(given)] if _is_list(given) else _cell(place, given)))
    return distinct(name, pairs)


def _ranges(name: str, value: Any) -> dict[str, Any]:
    ranges = _changes(name, value)
    for key, values in ranges.items():
        if None in (values if isinstance(values, list) else [values]):
            raise _wrong(f"{name} {key}", None, 'values such as [6, 7, 10] or "6..12"')
    return ranges


def _ids(name: str, value: Any) -> list[str]:
    return [_path(name, one, 'ids such as ["billy-bones"]') for one in (_items(value) if _is_list(value) else [value])]


def _one_or_several(check: Callable[[str, Any], Any]) -> Callable[[str, Any], Any]:
    return lambda name, value: (
        [check(name, one) for one in value] if isinstance(value, list | tuple) else check(name, value)
    )


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    **dict.fromkeys(("game", "games", "precision", "tolerance", "target", "seed", "threads", "port"), _number),
    **dict.fromkeys(("out", "history", "targets", "field"), _path),
    **dict.fromkeys(("records", "metric", "among", "format", "from_", "kind", "name", "since"), _text),
    **dict.fromkeys(("resume", "accept", "each", "force", "no_browser"), _switch),
    **dict.fromkeys(("players", "strategies"), _strategies),
    **dict.fromkeys(("card", "only"), _ids),
    "cards": _cards,
    "against": _one_or_several(_cards),
    "set": _changes,
    "change": _one_or_several(_changes),
    "vary": _ranges,
    # Those that read these refuse a wrong type themselves, with advice of their own.
    **dict.fromkeys(("self", "cluster", "moves"), lambda name, value: value),
}


def typed(function: F) -> F:
    """Each argument is checked by its name, except that a command's first is always a game or a folder."""
    parameters = inspect.signature(function).parameters
    first = next(iter(parameters))
    checks = {name: _path if name == first != "self" else _CHECKS[name] for name in parameters}
    placed = [name for name, one in parameters.items() if one.kind is not one.KEYWORD_ONLY]

    def checked(name: str, value: Any) -> Any:
        if name not in parameters or (value is None and parameters[name].default is None):
            return value
        return checks[name](name, _plain(value))

    @functools.wraps(function)
    def call(*values: Any, **named: Any) -> Any:
        leading = map(checked, placed, values)
        with one_command():
            return function(*leading, *values[len(placed) :], **{key: checked(key, one) for key, one in named.items()})

    if first != "self":
        call.__module__ = "sim"  # Where pickle finds it, as when it is given to a pool of processes.
    return cast(F, call)
