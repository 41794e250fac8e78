"""What the gate keeps between runs: the accepted baseline, and a line of history for each game and run."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sim.base.errors import refusal, unwritable
from sim.base.files import InUse, turn_at, write_atomically
from sim.base.version import __version__
from sim.sheets.formats.text import read_text

FORMAT = 1
_KEPT_LINES = 5000


def _is_whole(game: Any) -> bool:
    readings = game["readings"].values()
    fields = game["fields"].values()
    numbers = all(len(pair) == 2 and all(isinstance(number, int | float) for number in pair) for pair in readings)
    return numbers and all(isinstance(card, dict) for card in fields)


def read_baseline(path: Path) -> dict[str, Any]:
    """Read the baseline, by game. It is empty if there is no file."""
    if not path.exists():
        return {}
    text = read_text(path, str(path))
    try:
        stored = json.loads(text)
        if stored["format"] > FORMAT:
            raise refusal(path, f"has format {stored['format']}, and this Brawlsim reads {FORMAT}. Upgrade Brawlsim.")
        if all(map(_is_whole, stored["games"].values())):
            return dict(stored["games"])
    except (json.JSONDecodeError, RecursionError, KeyError, TypeError, AttributeError):
        pass
    raise refusal(path, "is not a whole baseline. Restore it, or delete it and run `brawlsim gate --accept`.")


def _lines(value: Any, depth: int) -> str:
    """A line for each card and reading, so that a change reads well in a diff."""
    if depth == 4 or not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    items = (
        f"{' ' * (depth + 1)}{json.dumps(key, ensure_ascii=False)}: {_lines(item, depth + 1)}"
        for key, item in value.items()
    )
    return "{\n" + ",\n".join(items) + f"\n{' ' * depth}}}"


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        fix = "Close any program that has it open." if isinstance(error, InUse) else "Choose another place."
        raise unwritable(path, error, fix) from None


def save(path: Path, text: str) -> None:
    with _explained(path):
        write_atomically(path, text.encode(errors="replace"))


def add_baselines(path: Path, accepted: dict[str, Any]) -> None:
    """The file is read again, since another run may have accepted other games while this one played."""
    with _explained(path), turn_at(path.parent):
        games = read_baseline(path) | accepted
        save(path, _lines({"format": FORMAT, "version": __version__, "games": games}, 0) + "\n")


def read_history(path: Path, game: str) -> list[dict[str, Any]]:
    """Lines that are damaged are passed over."""
    entries = []
    if path.is_file():
        for line in read_text(path, str(path)).splitlines():
            try:
                entry = json.loads(line)
                if (
                    entry["format"] == FORMAT
                    and entry["game"] == game
                    and entry.keys() >= {"date", "status", "readings"}
                ):
                    entries.append(
                        entry | {"readings": {k: [*map(float, v[:3])] for k, v in entry["readings"].items()}}
                    )
            except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
                continue
    return entries


def add_history(path: Path, entries: list[dict[str, Any]]) -> None:
    with _explained(path), turn_at(path.parent):
        earlier = read_text(path, str(path)).splitlines() if path.is_file() else []
        lines = [*earlier, *(json.dumps({"format": FORMAT} | entry) for entry in entries)]
        save(path, "".join(f"{line}\n" for line in lines[-_KEPT_LINES:]))
