"""The hash that names cache entries, checks stored files and makes numbers from words. It is SHA-256.

Saved runs and trained bots hold its values, so they must never change.
"""

import hashlib


def digest(content: str | bytes, length: int = 64) -> str:
    """Return the first `length` hexadecimal digits of the hash. Text is hashed as UTF-8."""
    encoded = content.encode(errors="replace") if isinstance(content, str) else content
    return hashlib.sha256(encoded).hexdigest()[:length]


def hashed_number(content: str | bytes, size: int = 7) -> int:
    """Return the first `size` bytes of the hash as a number. Seven fit a kernel's signed word."""
    return int(digest(content, 2 * size), 16)
