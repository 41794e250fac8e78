"""Reading a TOML file within limits, and finding the line of one of its keys."""

import re
import tomllib
from collections.abc import ValuesView
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.base.errors import Place, refusal
from sim.sheets.formats.text import read_text

MAX_TOML_LENGTH = 500_000
MAX_TOML_KEYS = 200
MAX_TOML_DEPTH = 16
WEIGHTS = "weights"  # The key of a trained bot's table. It is one long text, which is quick to read.
_TOO_DEEP = f"is nested more than {MAX_TOML_DEPTH} deep. Write plain `name = value` lines."
# tomllib's time and memory grow with the square of a dotted key's length.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}""")
# What may stand before a name in its line: as in `[game]`; and as in `drift = 2` or `[game.metrics]`.
_TABLE = r"[ \t]*\[[ \t]*"
_KEY = r"[ \t\[]*|[ \t]*\[[^\]\n]*\."


def _named(before: str, name: str) -> re.Pattern[str]:
    return re.compile(rf"^(?:{before})[\"']?{re.escape(name)}[\"']?\s*[=\].]", re.MULTILINE)


@dataclass(frozen=True)
class TomlFile:
    shown: str
    text: str
    values: dict[str, Any]

    def place(self, key: str, item: str = "", under: str = "") -> Place:
        """tomllib keeps no positions, so the line is found by searching for the key, and then for the item."""
        table = _named(_TABLE, under).search(self.text) if under else None
        found = _named(_KEY, key).search(self.text, table.start() if table else 0)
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
