"""Telling whether two installs of Brawlsim would play alike."""

import hashlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


@cache
def code_hash(*folders: str) -> str:
    """Of the source in these folders of the package, or in all of it, whatever its line ends."""
    paths = {path for folder in folders or (".",) for path in (_PACKAGE / folder).rglob("*.py")}
    digest = hashlib.sha256()
    for name, path in sorted((path.relative_to(_PACKAGE).as_posix(), path) for path in paths):
        digest.update(name.encode() + b"\0" + path.read_bytes().replace(b"\r\n", b"\n") + b"\0")
    return digest.hexdigest()[:16]
