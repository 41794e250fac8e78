"""Bytes to text, whichever way an editor or a spreadsheet saved them."""

import math
import re
import unicodedata
from functools import cache
from pathlib import Path

from charset_normalizer import from_bytes

from sim.base.errors import refusal
from sim.base.files import nearest_file
from sim.base.notices import notice

MAX_FILE_BYTES = 20 * 2**20
_UNICODE = ("utf_8", "utf_16")
_CODE_PAGES = {"cp1252": "Western European", "cp1251": "Cyrillic"}
# With a terminal's colour codes, which a name would carry into a replay.
_INVISIBLE = re.compile(r"\x1b\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u2060\ufeff\xad]")

UNREADABLE = "cannot be read: "


def read_bytes(path: Path, shown: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        near = nearest_file(path) if isinstance(error, FileNotFoundError) else ""
        raise refusal(shown, f"{UNREADABLE}{error.strerror}.{near}") from None
    if len(content) > MAX_FILE_BYTES:
        raise refusal(shown, f"is larger than the limit of {MAX_FILE_BYTES // 2**20} MB. Take out pictures or notes.")
    return content


def read_encoded(path: Path, shown: str) -> tuple[str, str]:
    """The text with plain line ends, and the encoding that it was taken to have."""
    content = read_bytes(path, shown)
    # Unicode hardly ever fits by chance. The library's own `best()` takes some short UTF-8 files for a code page.
    fitting = from_bytes(
        content, cp_isolation=[*_UNICODE, *_CODE_PAGES], threshold=math.inf, preemptive_behaviour=False
    )
    best = min(fitting, key=lambda match: match.encoding in _CODE_PAGES, default=None)
    if best is None or "\0" in (text := str(best)):
        raise refusal(shown, "cannot be read as text. Save it as UTF-8.")
    if best.encoding in _CODE_PAGES:
        _tell_once(shown, best.encoding, path.absolute(), hash(content))
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), best.encoding


@cache
def _tell_once(shown: str, encoding: str, *_version: object) -> None:
    taken = f"{encoding} ({_CODE_PAGES[encoding]})"
    notice(f"{shown} is not Unicode, so it was read as {taken}. If names look wrong, save it as UTF-8.")


def read_text(path: Path, shown: str) -> str:
    return read_encoded(path, shown)[0]


def tidy(text: str) -> str:
    """Return the text without stray, non-breaking or invisible spaces, and with accents composed."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return unicodedata.normalize("NFC", re.sub(r"[^\S\n]{2,}|[^\S\n ]", " ", _INVISIBLE.sub("", text))).strip()
