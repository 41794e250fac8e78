"""A position in the terminal: the story, the table as a player sees it, and his moves."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sim.rendering.screen import Screen


def show_story(screen: Screen, lines: Iterable[str]) -> None:
    for line in lines:
        if line.startswith(" "):
            screen.say(line)
        else:
            screen.say(f"\n{line}", "bold")


def show_view(screen: Screen, view: Mapping[str, Any], on_screen: Mapping[str, Any]) -> None:
    """Facts go on one line, and then each list of rows is a table, unless it is `on_screen` already."""
    shown = {_title(key): value for key, value in view.items() if _cell(value).strip(", ")}
    rows = {key: value for key, value in shown.items() if isinstance(value, list) and isinstance(value[0], dict | list)}
    screen.say()
    screen.paragraph("   ".join(f"{key}: {_cell(value)}" for key, value in shown.items() if key not in rows))
    unchanged = {_title(key) for key, value in view.items() if on_screen.get(key) == value}
    for title, table in rows.items():
        if title in unchanged:
            continue
        if isinstance(table[0], dict):
            keys = [key for key in table[0] if any(row[key] not in (None, [], "") for row in table)]
            cells = [[_cell(row[key]) for key in keys] for row in table]
            screen.table(title, [_title(key) for key in keys], cells, [type(table[0][key]) is int for key in keys])
        else:
            _show_grid(screen, title, table)


def show_moves(screen: Screen, heading: str, moves: Sequence[str]) -> None:
    screen.say(f"\n{heading}", "bold")
    for number, label in enumerate(moves, 1):
        screen.say(f"{number:>4}) {' '.join(label.split())}")


def show_hint(screen: Screen, moves: Sequence[str], estimates: Sequence[float | None]) -> None:
    if all(one is None for one in estimates):
        screen.paragraph("There is no hint here, since the search cannot imagine how the hidden cards might lie.")
        return
    best = max(one for one in estimates if one is not None)
    screen.say("\nYour estimated chance after each move", "bold")
    for number, (label, one) in enumerate(zip(moves, estimates, strict=True), 1):
        chance = "?" if one is None else f"{one:.0%}"
        screen.say(f"{number:>4}) {chance:>4}  {' '.join(label.split())}", "bold" if one == best else "")
    screen.paragraph("These come from playing on many times, with what you can see. A draw counts as a share of a win.")


def _show_grid(screen: Screen, title: str, rows: list[list[Any]]) -> None:
    cells = [[f"[{_cell(item)}]" if isinstance(item, list) else _cell(item) for item in row] for row in rows]
    width = max(len(cell) for row in cells for cell in row)
    screen.say(f"\n{title}", "bold")
    for row in cells:
        screen.say("  " + " ".join(cell.rjust(width) for cell in row))


def _title(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_cell, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
