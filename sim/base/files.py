"""Where Brawlsim's own files are, and how it writes."""

import hashlib
import os
import uuid
from pathlib import Path

from platformdirs import user_cache_path


def bundled(*parts: str) -> Path:
    """A path among the shipped cards and strategies: beside the package in a checkout, inside it in a wheel."""
    package = Path(__file__).parents[1]
    return (package / "bundled" if (package / "bundled").is_dir() else package.parent).joinpath(*parts)


def user_path(path: str | os.PathLike[str]) -> Path:
    """Unlike `Path.expanduser`, this leaves a `~name` that is nobody's home as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def cache_folder() -> Path:
    return Path(os.environ.get("BRAWLSIM_CACHE") or user_cache_path("brawlsim", appauthor=False))


def read_checked(path: Path) -> bytes | None:
    """What `write_checked` put in the cache, unless it is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    return stored[32:] if hashlib.sha256(stored[32:]).digest() == stored[:32] else None


def write_checked(path: Path, content: bytes) -> None:
    write_atomically(path, hashlib.sha256(content).digest() + content)


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
