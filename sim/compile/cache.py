"""Compiling a function, or loading it from the cache: one file for each fingerprint, so no entry can be stale."""

import os
import pickle
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from sim.base.files import cache_folder, forget_oldest, read_checked, write_checked
from sim.base.notices import notice, waiting_for
from sim.base.waiting import awaited
from sim.compile.fingerprint import fingerprint
from sim.compile.layout import bounds_of, dtype_of, fixed_fields_of
from sim.compile.native import Code, address_of

_KEPT = 12
_PATIENCE_SECONDS = 120
_MOST_PARTS = 400
_FILES_OF_PARTS = 24
_SHARED = {
    "network": "the trained bots",
    "self-play": "the bots' training games",
    "optimiser": "the bots' learning",
    "search": "the bot `search`",
    "solver": "the solver for best play",
    "tabulator": "the maker of tables for small games",
    "lanes": "the fast way to play small games",
}
_OF_GAMES = {
    "inputs": "what a trained bot sees of {}",
    "search": "what the bot `search` sees of {}",
    "optimal": "the best play of {}",
    "text": "the card text of {}",
    "lines": "the strategy files of {}",
}
_loaded: dict[tuple[Any, ...], int] = {}
_lock = threading.Lock()


def compiled(name: str, function: Callable[..., Any], layouts: tuple[type, ...], style: str) -> int:
    """The address of its machine code. `backend.pipeline.compile_entry` says what the rest mean."""
    with _lock:
        if (key := (function, layouts)) not in _loaded:
            code = _load_or_compile(name, function, layouts, style)
            if code.needs_numba:
                from sim.compile.backend.pipeline import start_runtime

                start_runtime()
            _loaded[key] = address_of(code)
        return _loaded[key]


def _path_of(name: str, function: Callable[..., Any], layouts: tuple[type, ...], style: str) -> Path:
    records = [(repr(dtype_of(layout)), bounds_of(layout), fixed_fields_of(layout)) for layout in layouts]
    return cache_folder() / f"{name}-{fingerprint(function, [style, *records])}.kernel"


def is_compiled(name: str, function: Callable[..., Any], layouts: tuple[type, ...], style: str) -> bool:
    return (function, layouts) in _loaded or _path_of(name, function, layouts, style).exists()


def _spoken(name: str) -> str:
    """A part of a game is named as in `GAME.inputs`."""
    game, _, part = name.rpartition(".")
    return _OF_GAMES[part].format(game) if game and part in _OF_GAMES else _SHARED.get(name, name)


def _load_or_compile(name: str, function: Callable[..., Any], layouts: tuple[type, ...], style: str) -> Code:
    path = _path_of(name, function, layouts, style)
    if (code := _load(path)) is not None:
        return code
    wait = (
        "once for each edit of its code"
        if style == "plain"
        else "once: editing cards never repeats it. It takes up to a minute"
    )
    with waiting_for(f"Compiling {_spoken(name)}", wait), _turn_at(path.with_name(f".{name}.lock")):
        return _load(path) or _compile(name, function, layouts, style, path)


@contextmanager
def _turn_at(path: Path) -> Iterator[None]:
    """Wait for this process's turn at compiling.

    Of processes that start together, one compiles for all. That only saves work, so a lock that fails is no harm.
    """
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):
            stack.enter_context(FileLock(path, timeout=_PATIENCE_SECONDS))
        yield


def _compile(name: str, function: Callable[..., Any], layouts: tuple[type, ...], style: str, path: Path) -> Code:
    from sim.compile.backend.pipeline import code_of, compile_entry

    # Only a designer's code is edited and compiled again.
    parts_path = path.with_name(f"{name}-{fingerprint(None, None)}.parts")
    parts = pickle.loads(read_checked(parts_path) or pickle.dumps({})) if style == "plain" else None
    # On a thread of its own, so that Ctrl-C need not wait for LLVM.
    pool = ThreadPoolExecutor(1)
    with warnings.catch_warnings():
        # Newer Pythons warn of how numba reads a generator. As an error, that would hide numba's own, with its line.
        warnings.filterwarnings("ignore", "Assigning a code object of non-matching type", DeprecationWarning)
        compiling = pool.submit(lambda: (result := compile_entry(function, layouts, style, parts), code_of(result)))
        pool.shutdown(wait=False)
        result, code = awaited(compiling)
    try:
        if not result.library.has_dynamic_globals:  # Or else the code holds addresses of this process.
            payload = b"%d %s\n%s" % (code.needs_numba, code.symbol.encode(), code.content)
            write_checked(path, payload)
            forget_oldest(path.parent, f"{name}-{'?' * 24}.kernel", _KEPT)
        if parts:
            write_checked(parts_path, pickle.dumps(dict(list(parts.items())[-_MOST_PARTS:])))
            forget_oldest(path.parent, "*.parts", _FILES_OF_PARTS)
    except OSError as error:
        notice(f"Cannot keep the kernel in {path.parent} ({error.strerror}). Set BRAWLSIM_CACHE to a writable folder.")
    return code


def _load(path: Path) -> Code | None:
    if (payload := read_checked(path)) is None:
        return None
    with suppress(OSError):
        os.utime(path)
    head, _, content = payload.partition(b"\n")
    return Code(content, head[2:].decode(), head.startswith(b"1"))
