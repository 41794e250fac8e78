"""A terminal on which users' text stays text."""

from collections.abc import Iterable, Sequence
from typing import IO

from rich import box
from rich.console import Console
from rich.table import Table

from sim.base.notices import printable

_PIPED_WIDTH = 120


class Screen(Console):
    def __init__(self, file: IO[str]) -> None:
        width = None if file.isatty() else _PIPED_WIDTH
        super().__init__(file=file, width=width, markup=False, emoji=False, highlight=False, force_jupyter=False)

    def say(self, text: str = "", style: str | None = None) -> None:
        self.print(printable(text), style=style, soft_wrap=True)

    def paragraph(self, text: str) -> None:
        """Print a paragraph. It is broken between words, so use `say` for what may be copied."""
        self.print(printable(text))

    def wipe(self) -> None:
        """What has scrolled off the top goes too."""
        self.clear()
        if self.is_terminal:
            self.file.write("\x1b[3J")

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self.say(f"\nWarning: {warning}", "yellow")

    def table(self, title: str, headers: Sequence[str], rows: Iterable[Sequence[str]], numeric: Sequence[bool]) -> None:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for header, right in zip(headers, numeric, strict=True):
            table.add_column(printable(header), justify="right" if right else "left", overflow="fold")
        for row in rows:
            table.add_row(*map(printable, row))
        self.say(f"\n{title}", "bold")
        self.print(table)
