"""Notices and progress. Both go to standard error, so that standard output holds only the answer."""

import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def printable(text: str) -> str:
    """Users' text with control characters made harmless, so that it cannot steer a terminal."""
    return "".join("\ufffd" if c != "\n" and unicodedata.category(c) == "Cc" else c for c in text)


def notice(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each number of games finished. The bar is drawn only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda games: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=total)
        yield lambda games: bar.advance(task, games)
