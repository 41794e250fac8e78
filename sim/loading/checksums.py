"""How a saved run shows that its files are as they were written."""

import hashlib
import json
from io import BufferedIOBase
from typing import Any

from sim.base.hashing import digest

KEY = "checksum"


def checksum(content: bytes) -> str:
    """Return the checksum of text, whose line ends Git may change."""
    return digest(content.replace(b"\r\n", b"\n"), 16)


def binary_checksum(file: BufferedIOBase) -> str:
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def sealed(document: dict[str, Any]) -> dict[str, Any]:
    """Return the document with a checksum of its other keys.

    It is of the values, so the file's spacing does not count.
    """
    rest = {key: value for key, value in document.items() if key != KEY}
    return rest | {KEY: checksum(json.dumps(rest).encode())}
