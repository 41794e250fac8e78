"""Where Brawlsim's own files are, and how it writes."""

import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from sim.base.errors import closest, quoted
from sim.base.hashing import digest

_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6)


class InUse(PermissionError):
    """Windows neither moves nor replaces a file that another program has open."""


def bundled(*parts: str) -> Path:
    """A path among the shipped cards and strategies: beside the package in a checkout, inside it in a wheel."""
    package = Path(__file__).parents[1]
    return (package / "bundled" if (package / "bundled").is_dir() else package.parent).joinpath(*parts)


def user_path(path: str | os.PathLike[str]) -> Path:
    """Unlike `Path.expanduser`, this leaves a `~name` that is nobody's home as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def nearest_file(path: Path) -> str:
    """A sentence to follow the complaint that `path` is missing, or nothing. Notepad adds .txt, and a browser (1)."""
    stem = path.stem.casefold()
    suffix = path.suffix.casefold()
    try:
        names = sorted(other.name for other in path.parent.iterdir() if other.name[0] not in ".~" and other != path)
    except OSError:
        return ""
    alike = [name for name in names if suffix in name.casefold()]
    holding = (name for name in alike if re.search(rf"(?<![^\W_]){re.escape(stem)}(?![^\W\d_])", name.casefold()))
    near = min(holding, key=len, default=None) or closest(path.name, alike, 0.85)
    return f" The nearest name in that folder is {quoted(near)}." if near else ""


def cache_folder() -> Path:
    return Path(os.environ.get("BRAWLSIM_CACHE") or user_cache_path("brawlsim", appauthor=False))


def read_checked(path: Path) -> bytes | None:
    """What `write_checked` put in the cache, unless it is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, _, content = stored.partition(b"\n")
    return content if digest(content).encode() == checksum else None


def write_checked(path: Path, content: bytes) -> None:
    write_atomically(path, digest(content).encode() + b"\n" + content)


def write_to_disk(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def move(source: Path, target: Path) -> None:
    """Move a file over another.

    It waits a second for a reader to let go, such as a sync client or a virus scanner, and then raises `InUse`.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    for pause in (0, *_PAUSES):
        time.sleep(pause)
        try:
            source.replace(target)
            return
        except PermissionError as error:
            held = InUse(error.errno, error.strerror, str(target if target.exists() else source))
    raise held


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        write_to_disk(draft, content)
        move(draft, path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def turn_at(folder: Path) -> Iterator[None]:
    """One writer at a time. The system holds the lock, so it goes with the process, however that ends."""
    from filelock import FileLock

    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".brawlsim.lock"):
        yield


def forget_oldest(folder: Path, pattern: str, kept: int) -> None:
    """Delete all but the newest `kept` of the cache's files or folders that match."""
    with suppress(FileNotFoundError):  # Another process may be tidying too.
        for path in sorted(folder.glob(pattern), key=lambda one: one.stat().st_mtime)[:-kept]:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
