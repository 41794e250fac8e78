"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

from sim.base.notices import isolated, printable

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def escaped(text: str) -> str:
    line = " ".join(isolated(printable(text)).split())
    return re.sub(r"[\\`*_\[\]|#$~!@<>&]|:(?=\S)|(?<=www)\.", lambda sign: _ENTITIES.get(sign[0], f"\\{sign[0]}"), line)


def code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if len(fence) > 1 else ""
    return f"{fence}{padding}{' '.join(printable(text).split())}{padding}{fence}"


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(map(escaped, cells))} |" for cells in (headers, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(headers), *lines[1:]])
