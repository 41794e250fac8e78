"""Notices and progress. Both go to standard error, so that standard output holds only the answer."""

import html
import sys
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def printable(text: str) -> str:
    """Users' text with control characters made harmless, so that it cannot steer a terminal."""
    return "".join("\ufffd" if c != "\n" and unicodedata.category(c) == "Cc" else c for c in text)


def notice(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def _in_notebook(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Plain HTML, which needs no widgets."""
    handle, done, shown_at = (
        sys.modules["IPython.display"].display({"text/html": ""}, raw=True, display_id=True),
        0,
        0.0,
    )

    def advance(games: int) -> None:
        nonlocal done, shown_at
        done += games
        if time.monotonic() > shown_at + 0.2:
            bar = f'<progress value="{done}" max="{total}"></progress>' if total else "<progress></progress>"
            handle.update({"text/html": f"{bar} {html.escape(label)}: {done:,} games"}, raw=True)
            shown_at = time.monotonic()

    try:
        yield advance
    finally:
        handle.update({"text/html": ""}, raw=True)


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each number of games finished. The bar is drawn on a terminal or in a notebook."""
    if hasattr(getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)(), "kernel"):
        yield from _in_notebook(label, total)
        return
    if not sys.stderr.isatty():
        yield lambda games: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=total)
        yield lambda games: bar.advance(task, games)
