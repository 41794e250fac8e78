"""The keys of `--set`, `--change` and `--vary`, each of which has several spellings."""

from collections.abc import Sequence
from typing import Any

from sim.base.errors import quoted, refusal
from sim.sheets.formats.csv_file import column_key


def target_of(key: str) -> tuple[str, str]:
    """The card and its field; or no card, and the setting."""
    card, _, field = key.strip().rpartition(".")
    return card.casefold(), column_key(field)


def distinct(option: str, pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    """Return the pairs as a dict, unless one value would take another's place."""
    first: dict[tuple[str, str], Any] = {}
    for key, value in pairs:
        if str(earlier := first.setdefault(target_of(key), value)).strip() != str(value).strip():
            raise refusal(f"{option} {key}", f"is given as {quoted(earlier)} and as {quoted(value)}. Keep only one.")
    return dict(pairs)
