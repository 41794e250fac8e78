"""The page of `compare --out`, which is put in its place without harm to a user's files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.analysis.runs.results import AnalysisData
from sim.base.errors import unwritable
from sim.base.files import write_atomically
from sim.sheets.editing.as_played import check_new
from sim.sheets.formats.text import read_bytes

_MARK = b'<meta name="description" content="Before and after">'


def place_for(out: Path) -> Path:
    """Choose the file of the page.

    It replaces only an earlier page of this kind. Any other place is refused now, before the games.
    """
    path = out if out.suffix.casefold() in (".html", ".htm") else out / "index.html"
    if not (path.is_file() and _MARK in read_bytes(path, str(path))[:1000]):
        check_new(path)
    return path


def _html(result: AnalysisData, edits: Mapping[str, list[tuple[Any, ...]]]) -> str:
    """Render the page without the commands, which would not work on a reader's machine."""
    from sim.rendering.cells import sections_of, summary_of
    from sim.rendering.page import rendered, shown

    return rendered(
        "comparison.html",
        result=result,
        game=result._match.game,
        notes=[note for note in result.notes if not note.startswith(" ") and not note.endswith(":")],
        footer=summary_of(result)[-1],
        edits=edits,
        sections=[shown(result, section, charts=True) for section in sections_of(result)],
    )


def write(path: Path, result: AnalysisData, edits: Mapping[str, list[tuple[Any, ...]]]) -> None:
    """Write the page. `edits` has each variant's, by its label."""
    try:
        write_atomically(path, _html(result, edits).encode(errors="replace"))
    except OSError as error:
        raise unwritable(path, error) from None
