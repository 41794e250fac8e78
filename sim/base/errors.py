"""Faults in what a user gave us, gathered so that all of them can be reported at once."""

from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

_SHOWN = 200
_NEIGHBOURS = 5


@dataclass(frozen=True)
class Place:
    """A file or an option, and where in it. Rows are numbered as a spreadsheet numbers them."""

    source: str
    row: int | None = None
    column: str | None = None
    row_word: str = "row"
    card: str = field(default="", compare=False)  # The name in that row, for a page to show.

    def at(self, column: str) -> "Place":
        return replace(self, column=column)

    def __str__(self) -> str:
        parts = [self.source]
        if self.row is not None:
            parts.append(f"{self.row_word} {self.row}")
        if self.column is not None:
            parts.append(f"column {self.column}" if self.row_word == "row" else self.column)
        return ", ".join(parts)


@dataclass(frozen=True)
class Problem:
    place: Place
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class BadInput(ValueError):
    """A fault in the files or the arguments. The message has a line for each, with its place and how to mend it."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:_SHOWN]]
        if len(self.problems) > _SHOWN:
            lines.append("... and more. Mend these first.")
        return "\n".join(lines)


class Mistake(ValueError):
    """A fault found by code that does not know where its text came from."""


class Problems(list[Problem]):
    def add(self, place: Place, message: object) -> None:
        """Reading stops once there are more than can be shown, since each hint takes a search."""
        self.append(Problem(place, str(message)))
        if len(self) > _SHOWN and (len(set(self)) > _SHOWN or len(self) > 4 * _SHOWN):
            self.raise_any()

    def raise_any(self) -> None:
        """File by file, from the top down."""
        if self:
            sources = {source: i for i, source in enumerate(dict.fromkeys(p.place.source for p in self))}
            raise BadInput(sorted(dict.fromkeys(self), key=lambda p: (sources[p.place.source], p.place.row or 0)))


def refusal(source: object, message: object) -> BadInput:
    return BadInput([Problem(Place(str(source)), str(message))])


def unwritable(path: object, error: OSError, fix: str = "Choose another with --out.") -> BadInput:
    return refusal(path, f"cannot be written: {error.strerror}. {fix}")


def quoted(text: object) -> str:
    short = " ".join(str(text)[:1000].split())
    return f"'{short}'" if len(short) <= 60 else f"'{short[:57]}...'"


def _beside(word: str, names: Iterable[str]) -> list[str]:
    in_order = sorted(names)
    at = bisect(in_order, word)
    return in_order[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]


def closest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    spellings = {name.casefold(): name for name in known}
    word = word[:80].casefold()
    near = list(spellings)
    if len(near) > 150 or sum(map(len, near)) > 2500:
        # Comparing is slow, and a slip leaves either the start or the end of a word as it was.
        near = _beside(word, near) + [name[::-1] for name in _beside(word[::-1], (name[::-1] for name in near))]
    matches = get_close_matches(word, near, n=1, cutoff=cutoff)
    return spellings[matches[0]] if matches else None


def hint(word: str, known: Iterable[str]) -> str:
    """A sentence to follow a complaint about an unknown word."""
    choices = list(dict.fromkeys(known))
    if match := closest(word, choices):
        return f"Did you mean '{match}'?"
    if not choices:
        return "There are none to choose from."
    count = 24 if sum(map(len, choices[:24])) < 400 else 3
    return f"Choose from: {', '.join(choices[:count])}{', ...' if len(choices) > count else '.'}"
