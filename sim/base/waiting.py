"""Waiting for another thread in a way that Ctrl-C can end, and so can a newer save."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
_LOOK_SECONDS = 0.1
_is_outdated: ContextVar[Callable[[], bool]] = ContextVar("is_outdated", default=lambda: False)


class Outdated(BaseException):
    """Nobody wants this answer any more. Like Ctrl-C, it is no fault, and it passes those who catch faults."""


@contextmanager
def dropped_when(is_outdated: Callable[[], bool]) -> Iterator[None]:
    """The work within is left, at its next wait, once this holds."""
    token = _is_outdated.set(is_outdated)
    try:
        with suppress(Outdated):
            yield
    finally:
        _is_outdated.reset(token)


def awaited(future: Future[T]) -> T:
    """Wait for the result, unless the work is outdated meanwhile.

    On Windows, Ctrl-C is heeded only between waits, so each is short.
    """
    while True:
        if _is_outdated.get()():
            raise Outdated
        if future.done():
            return future.result()
        with suppress(TimeoutError):
            future.exception(_LOOK_SECONDS)
