"""A position in the terminal: the story, the table as a player sees it, and his moves."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sim.rendering.screen import Screen


def show_story(screen: Screen, lines: Iterable[str]) -> None:
    for line in lines:
        if line.startswith(" "):
            screen.say(line)
        else:
            screen.say(f"\n{line}", "bold")


def ending_of(story: Sequence[str]) -> list[str]:
    """Return the lines that say why a game ended: its last, and if that is a heading, those that lead up to it."""
    return [line.strip() for line in (story[-1:] if story[-1].startswith(" ") else story[-3:])]


class Listing(NamedTuple):
    """One with no `headers` is a grid, such as a board."""

    title: str
    headers: list[str]
    cells: list[list[str]]
    are_numbers: list[bool]


def laid_out(view: Mapping[str, Any]) -> tuple[dict[str, str], list[Listing]]:
    """The single facts, and each list of rows. What is empty is left out."""
    facts = {}
    listings = []
    for key, value in view.items():
        if not _cell(value).strip(", "):
            continue
        if not (isinstance(value, list) and isinstance(value[0], dict | list)):
            facts[_title(key)] = _cell(value)
        elif isinstance(value[0], dict):
            keys = [key for key in value[0] if any(row[key] not in (None, [], "") for row in value)]
            cells = [[_cell(row[key]) for key in keys] for row in value]
            listings.append(
                Listing(
                    _title(key), [*map(_title, keys)], cells, [any(type(row[k]) is int for row in value) for k in keys]
                )
            )
        else:
            cells = [[f"[{_cell(item)}]" if isinstance(item, list) else _cell(item) for item in row] for row in value]
            listings.append(Listing(_title(key), [], cells, []))
    return facts, listings


def show_view(screen: Screen, view: Mapping[str, Any], on_screen: Mapping[str, Any]) -> None:
    """Facts go on one line, and then each list of rows is a table, unless it is `on_screen` already."""
    (facts, listings) = laid_out(view)
    unchanged = laid_out(on_screen)[1]
    screen.say()
    screen.paragraph("   ".join(f"{key}: {value}" for key, value in facts.items()))
    for listing in (one for one in listings if one not in unchanged):
        if listing.headers:
            screen.table(*listing)
        else:
            _show_grid(screen, listing.title, listing.cells)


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


def _show_grid(screen: Screen, title: str, cells: list[list[str]]) -> None:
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
