"""Telling whether a cluster's worker has the very Brawlsim that we have."""

from functools import cache
from pathlib import Path

from sim.base.hashing import digest

_PACKAGE = Path(__file__).parents[1]


@cache
def code_hash() -> str:
    """Hash all the source, whatever its line ends. Jobs name our classes and functions, so nothing less will do."""
    files = {path.relative_to(_PACKAGE).as_posix(): path.read_text("utf-8") for path in _PACKAGE.rglob("*.py")}
    return digest(repr(sorted(files.items())), 16)
