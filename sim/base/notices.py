"""Notices and progress. Both go to standard error, so that standard output holds only the answer."""

import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

# Controls but for a line's end; separators of lines; marks that turn text round; and what is no character at all.
_STEERING = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")
_LEFTWARD = "\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_LEFTWARD_WORDS = re.compile(f"[{_LEFTWARD}](?:[ \u200c\u200d-]*[{_LEFTWARD}])*")
_listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)
_has_told_of_waiting: ContextVar[list[str] | None] = ContextVar("has_told_of_waiting", default=None)
_said: ContextVar[set[str] | None] = ContextVar("said", default=None)


def printable(text: str) -> str:
    """Users' text made harmless, so that it cannot steer a terminal, mirror a line or break a chart's XML."""
    return _STEERING.sub("\ufffd", text)


def isolated(text: str) -> str:
    """Hebrew or Arabic words would draw the figures after them into their own direction. An unseen mark stops that.

    It is for what is read, and not for commands or paths, which are copied.
    """
    return _LEFTWARD_WORDS.sub("\\g<0>\u200e", text)


@contextmanager
def told_to(listener: Callable[[str], None]) -> Iterator[None]:
    """Send what is being done to the listener, and nothing to the terminal."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def each_notice_once() -> Iterator[None]:
    """Drop repeated notices, for a command that is made of others which would all say the same."""
    token = _said.set(set() if _said.get() is None else _said.get())
    try:
        yield
    finally:
        _said.reset(token)


@contextmanager
def one_command() -> Iterator[None]:
    """Within this, only the first wait has a notice."""
    told = _has_told_of_waiting.get()
    token = _has_told_of_waiting.set([] if told is None else told)
    try:
        yield
    finally:
        _has_told_of_waiting.reset(token)


@contextmanager
def waiting_for(step: str, reason: str) -> Iterator[None]:
    """Tell of a wait. A command's later ones are shown only on a terminal, on one line that is written over."""
    told = _has_told_of_waiting.get()
    if not told or _listener.get():
        notice(f"{step}, {reason}.")
    if told is not None:
        told.append(step)
    with progress(step, None, ""):
        yield


def doing(step: str) -> None:
    if listener := _listener.get():
        listener(step)


def notice(text: str) -> None:
    if (said := _said.get()) is not None:
        if text in said:
            return
        said.add(text)
    if listener := _listener.get():
        listener(text)
    elif "tqdm" in sys.modules:
        sys.modules["tqdm"].tqdm.write(printable(text), file=sys.stderr)  # It goes above a bar, and not through it.
    else:
        print(printable(text), file=sys.stderr, flush=True)


def warn(warnings: Iterable[str]) -> None:
    """Print warnings, for a command whose result has no place for them."""
    for text in warnings:
        notice(f"Warning: {text}")


@contextmanager
def progress(title: str | Callable[[], str], total: int | None, unit: str = "games") -> Iterator[Callable[[int], None]]:
    """Draw a bar on a terminal or in a notebook. Yields a function to call with each number of games finished.

    With no `unit` it has only its title.
    """
    ipython = sys.modules.get("IPython")
    is_notebook = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
    if _listener.get() or not (is_notebook or sys.stderr.isatty()):
        yield lambda games: None
        return
    from tqdm import tqdm

    def advance(games: int) -> None:
        bar.set_description_str(printable(title() if callable(title) else title), refresh=False)
        bar.update(games)

    # A notebook shows standard error as an alarm.
    stream = sys.stdout if is_notebook else sys.stderr
    # Left to itself, tqdm draws nothing on a terminal that does not know its size.
    columns, rows = shutil.get_terminal_size()
    shown: dict[str, Any] = {"unit": f" {unit}"} if unit else {"bar_format": "{desc}…"}
    with tqdm(total=total, leave=False, file=stream, ncols=columns - 1, nrows=rows, **shown) as bar:
        advance(0)
        bar.refresh()
        yield advance
