"""Putting the page of `compare --out` in its place, without harm to a user's files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.analysis.results import AnalysisData
from sim.base.errors import refusal
from sim.base.files import write_atomically
from sim.content.text import read_bytes
from sim.content.writing import check_new

_MARK = b'<meta name="description" content="Before and after">'


def place_for(out: Path) -> Path:
    """It replaces only an earlier page of this kind. Any other place is refused now, before the games."""
    path = out if out.suffix.casefold() in (".html", ".htm") else out / "index.html"
    if not (path.is_file() and _MARK in read_bytes(path, str(path))[:1000]):
        check_new(path)
    return path


def write(path: Path, result: AnalysisData, edits: Mapping[str, list[tuple[Any, ...]]]) -> None:
    """`edits` has each variant's, by its label."""
    from sim.rendering.page import comparison_page

    try:
        write_atomically(path, comparison_page(result, edits).encode(errors="replace"))
    except OSError as error:
        raise refusal(path, f"cannot be written: {error.strerror}. Choose another with --out.") from None
