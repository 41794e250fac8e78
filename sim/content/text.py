"""Bytes to text, whichever way an editor or a spreadsheet saved them."""

import math
import re
import tomllib
import unicodedata
from collections.abc import ValuesView
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from sim.base.errors import Place, refusal
from sim.base.files import nearest_file
from sim.base.notices import notice

MAX_FILE_BYTES = 20 * 2**20
MAX_TOML_LENGTH = 500_000
MAX_TOML_KEYS = 200
MAX_TOML_DEPTH = 16
WEIGHTS = "weights"  # The key of a trained bot's table. It is one long text, which is quick to read.
_UNICODE, _CODE_PAGES = ("utf_8", "utf_16"), {"cp1252": "Western European", "cp1251": "Cyrillic"}
# With a terminal's colour codes, which a name would carry into a replay.
_INVISIBLE = re.compile(r"\x1b\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u2060\ufeff\xad]")
_TOO_DEEP = f"is nested more than {MAX_TOML_DEPTH} deep. Write plain `name = value` lines."
# tomllib's time and memory grow with the square of a dotted key's length.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}""")


def read_bytes(path: Path, shown: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        near = nearest_file(path) if isinstance(error, FileNotFoundError) else ""
        raise refusal(shown, f"cannot be read: {error.strerror}.{near}") from None
    if len(content) > MAX_FILE_BYTES:
        raise refusal(shown, f"is larger than the limit of {MAX_FILE_BYTES // 2**20} MB. Take out pictures or notes.")
    return content


def read_encoded(path: Path, shown: str) -> tuple[str, str]:
    """The text with plain line ends, and the encoding that it was taken to have."""
    content = read_bytes(path, shown)
    # With no threshold it gives every encoding that fits, the likeliest first. Unicode hardly ever fits by chance.
    fitting = from_bytes(
        content, cp_isolation=[*_UNICODE, *_CODE_PAGES], threshold=math.inf, preemptive_behaviour=False
    )
    best = min(fitting, key=lambda match: match.encoding in _CODE_PAGES, default=None)
    if best is None or "\0" in (text := str(best)):
        raise refusal(shown, "is not text in an encoding that can be told. Save it as UTF-8.")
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
    """Without stray, non-breaking or invisible spaces, and with accents composed."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return unicodedata.normalize("NFC", re.sub(r"[^\S\n]{2,}|[^\S\n ]", " ", _INVISIBLE.sub("", text))).strip()


@dataclass(frozen=True)
class TomlFile:
    shown: str
    text: str
    values: dict[str, Any]

    def place(self, key: str, item: str = "", under: str = "") -> Place:
        """tomllib keeps no positions, so the line is found by searching for the key, and then for the item."""
        start = max(self.text.find(f"[{under}"), 0) if under else 0
        found = re.compile(rf"^[ \t\[]*[\"']?{re.escape(key)}[\"']?\s*[=\].]", re.MULTILINE).search(self.text, start)
        if not found:
            return Place(self.shown, None, key, "line")
        within = re.compile(rf"[\"']{re.escape(item)}[\"']").search(self.text, found.start()) if item else None
        return Place(self.shown, self.text.count("\n", 0, (within or found).start()) + 1, key, "line")


def _check_values(values: dict[str, Any], shown: str) -> None:
    """Python can print neither a deep list nor a huge number, and a complaint would have to."""
    if len(values) > MAX_TOML_KEYS:
        raise refusal(shown, f"sets {len(values):,} names, and the limit is {MAX_TOML_KEYS}. Take some out.")
    level: list[Any] = list(values.values())
    for _ in range(MAX_TOML_DEPTH + 1):
        if any(isinstance(value, int) and abs(value) > 2**64 for value in level):
            raise refusal(shown, "has a number that is too large for TOML. Write a smaller one.")
        groups = (value.values() if isinstance(value, dict) else value for value in level)
        level = [value for group in groups if isinstance(group, list | ValuesView) for value in group]
    if level:
        raise refusal(shown, _TOO_DEEP)


def read_toml(path: Path, shown: str) -> TomlFile:
    text = read_text(path, shown).replace("\N{NO-BREAK SPACE}", " ")
    if len(text) - len(text.partition(f"\n{WEIGHTS} = '''")[2].partition("'''")[0]) > MAX_TOML_LENGTH:
        raise refusal(shown, f"is longer than {MAX_TOML_LENGTH:,} characters. Take out comments or lines.")
    if _LONG_KEY.search(text):
        raise refusal(shown, _TOO_DEEP)
    try:
        values = tomllib.loads(text)
    except RecursionError:
        raise refusal(shown, _TOO_DEEP) from None
    except ValueError as error:
        message = f"is not valid TOML: {error}. Text goes in straight double quotes, and a list has commas."
        raise refusal(shown, message) from None
    _check_values(values, shown)
    return TomlFile(shown, text, values)
