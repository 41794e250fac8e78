"""A designer's Python file: a game or a bot. It is kept as text, so that it can be saved, and sent to a cluster."""

import re
from dataclasses import dataclass
from pathlib import Path

from sim.base.errors import Place
from sim.base.hashing import digest


@dataclass(frozen=True)
class Source:
    """A bot for a designer's own game has that as its `game`, and may import from it.

    A game has as `imports` the files beside it that it imports, each after those that it needs.
    """

    path: str
    text: str
    game: "Source | None" = None
    imports: tuple["Source", ...] = ()

    @property
    def files(self) -> tuple["Source", ...]:
        return (*self.imports, self)

    @property
    def digest(self) -> str:
        return digest("".join([*(f"{one.name}\0{one.text}\0" for one in self.imports), self.text]), 32)

    @property
    def name(self) -> str:
        return Path(self.path).stem

    def place(self, line: int | None) -> Place:
        return Place(self.path, line, None, "line")

    def place_of(self, name: str) -> Place:
        """Return the place where a name is declared, in this file or in one that it imports."""
        for file in reversed(self.files):
            if found := re.search(rf"^[ \t]*(?:(?:def|class) {name}\b|{name}\s*[=:])", file.text, re.MULTILINE):
                return file.place(file.text.count("\n", 0, found.start()) + 1)
        return self.place(None)
