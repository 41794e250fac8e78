"""Bytes to text, whichever way an editor or a spreadsheet saved them."""

import codecs
import re
import tomllib
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.content.problems import BadInput, Place, Problem, refusal

MAX_FILE_BYTES = 20 * 2**20


def read_bytes(path: Path, shown: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise refusal(shown, f"cannot be read: {error.strerror}.") from None
    if len(content) > MAX_FILE_BYTES:
        raise refusal(shown, f"is larger than the limit of {MAX_FILE_BYTES // 2**20} MB. Take out pictures or notes.")
    return content


def read_text(path: Path, shown: str) -> str:
    content = read_bytes(path, shown)
    try:
        text = content.decode(_encoding(content))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise refusal(shown, "is not text in an encoding that can be told. Save it as UTF-8.")
    return re.sub("\r\n?", "\n", text)


def _encoding(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        if re.search(rb"^\xef\xbb\xbf|(?:[\xd0\xd1][\x80-\xbf]){4}", content):
            return "utf-8"  # Damaged UTF-8, which a code page would turn into nonsense.
        # Russian words are runs of high bytes, while a Western accent stands among plain letters.
        russian = len(re.findall(rb"[\xc0-\xff]{3}", content))
        western = len(re.findall(rb"[A-Za-z][\xc0-\xff]|[\xc0-\xff][A-Za-z]", content))
        return "cp1251" if russian > western else "cp1252"
    return "utf-8-sig"


def tidy(text: str) -> str:
    """Without stray, non-breaking or invisible spaces, and with accents composed."""
    return unicodedata.normalize("NFC", re.sub(r"[^\S\n]+", " ", re.sub("[\u200b\ufeff\xad]", "", text))).strip()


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


def read_toml(path: Path, shown: str) -> TomlFile:
    text = read_text(path, shown)
    try:
        return TomlFile(shown, text, tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        message = f"is not valid TOML: {error}. Text goes in straight double quotes, and a list has commas."
        raise BadInput([Problem(Place(shown), message)]) from None
