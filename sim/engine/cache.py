"""Compiling a kernel, or loading it from the cache: one file for each fingerprint, so no entry can be stale."""

import hashlib
import os
import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from sim.engine.fingerprint import fingerprint
from sim.engine.jit import compile_kernel
from sim.engine.record import dtype_of
from sim.files import cache_folder, write_atomically
from sim.notices import notice

Kernel = Callable[[Any, Any, int], None]

_KEPT = 12
_loaded: dict[Kernel, Kernel] = {}
_lock = threading.Lock()


def compiled(name: str, kernel: Kernel, state: type, outcome: type, vectorised: bool = False) -> Kernel:
    """The machine code of `kernel(states, outcomes, first_game)`. It releases the GIL, and checks no argument types."""
    if numba.config.DISABLE_JIT:
        return kernel
    with _lock:
        if kernel not in _loaded:
            records = dtype_of(state), dtype_of(outcome)
            _loaded[kernel] = _load_or_compile(name, kernel, records, vectorised).entry_point
        return _loaded[kernel]


def _load_or_compile(name: str, kernel: Kernel, records: tuple[Any, ...], vectorised: bool) -> Any:
    path = cache_folder() / f"{name}-{fingerprint(kernel, [vectorised, *(record.descr for record in records)])}.kernel"
    if (result := _load(path)) is not None:
        return result
    notice(f"Compiling the {name} kernel. This takes up to a minute, once; editing cards never repeats it.")
    result = compile_kernel(kernel, records, vectorised)
    try:
        _save(path, result)
        _forget_oldest(path.parent, name)
    except OSError as error:
        notice(f"Cannot keep the kernel in {path.parent} ({error.strerror}). Set BRAWLSIM_CACHE to a writable folder.")
    return result


def _load(path: Path) -> Any:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, payload = stored[:32], stored[32:]
    if hashlib.sha256(payload).digest() != checksum:
        return None
    with suppress(OSError):
        os.utime(path)
    with global_compiler_lock:
        return CompileResult._rebuild(cpu_target.target_context.subtarget(enable_nrt=False), *pickle.loads(payload))


def _save(path: Path, result: Any) -> None:
    if result.library.has_dynamic_globals:
        return  # The code holds addresses of this process.
    payload = serialize.dumps(result._reduce())
    write_atomically(path, hashlib.sha256(payload).digest() + payload)


def _forget_oldest(folder: Path, name: str) -> None:
    with suppress(FileNotFoundError):  # Another process may be tidying too.
        for path in sorted(folder.glob(f"{name}-*.kernel"), key=lambda p: p.stat().st_mtime)[:-_KEPT]:
            path.unlink()
