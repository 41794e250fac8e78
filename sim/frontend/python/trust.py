"""Which Python this user has run before. A saved run may come from anyone, so only that may run from one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from platformdirs import user_state_path

from sim.base.errors import refusal
from sim.base.files import cache_folder
from sim.frontend.python.own_imports import with_imports
from sim.frontend.python.source import Source
from sim.sheets.formats.text import read_text

_UNKNOWN = "is Python that you have never run here"
_named_by_run = ContextVar("named_by_run", default=False)
_unwritten: set[Path] = set()  # Marks that no folder would take. They last as long as this process.


def _folders() -> list[Path]:
    """The second serves when the cache is read-only. Neither is a place where a stranger could leave a mark."""
    return [cache_folder() / "known", user_state_path("brawlsim", appauthor=False) / "known"]


def _is_known(source: Source) -> bool:
    marks = [folder / source.digest for folder in _folders()]
    return any(mark in _unwritten or os.path.exists(mark) for mark in marks)  # noqa: PTH110 (pathlib may raise)


def _mark(name: str) -> bool:
    for folder in _folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            (folder / name).touch()
            return True
    return False


def read_source(path: Path, shown: str, game: Source | None = None, is_game: bool = False) -> Source:
    """Read a Python file that the user has named, and remember that he means it to run."""
    source = Source(shown, read_text(path, shown), game)
    if is_game:
        source = with_imports(source, path)
    if not _is_known(source):
        if _named_by_run.get():
            raise refusal(shown, f"{_UNKNOWN}, and the saved run has no copy of it. Ask for the run as it was saved.")
        if not _mark(source.digest):
            _unwritten.add(_folders()[0] / source.digest)
    return source


@contextmanager
def only_known() -> Iterator[None]:
    """Refuse Python that the user has never run.

    While a saved run is read, it is the run that names files, and not the user.
    """
    token = _named_by_run.set(True)
    try:
        yield
    finally:
        _named_by_run.reset(token)


def check_known(path: Path, command: str, is_game: bool = False) -> None:
    source = Source(str(path), read_text(path, str(path)))
    if _is_known(with_imports(source, path) if is_game else source):
        return
    if _mark("writable"):
        raise refusal(path, f"{_UNKNOWN}. Read it, and if you trust it, run: {command}")
    why = f"is Python, and Brawlsim cannot remember what you have run, since {cache_folder()} cannot be written"
    raise refusal(path, f"{why}. Set BRAWLSIM_CACHE to a writable folder. Then, if you trust the file, run: {command}")
