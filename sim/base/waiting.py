"""Waiting for another thread in a way that Ctrl-C can end."""

from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")
_LOOK_SECONDS = 0.1


def awaited(future: Future[T]) -> T:
    """On Windows, Ctrl-C is heeded only between waits, so each is short."""
    while not future.done():
        with suppress(TimeoutError):
            future.exception(_LOOK_SECONDS)
    return future.result()
