"""The report: one HTML page that needs no other file."""

import base64
import os
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sim.content.problems import refusal
from sim.engine.matches import command_for
from sim.engine.views import Section
from sim.files import write_atomically
from sim.report.cells import cells_of, rows_of, sections_of, summary_of
from sim.results import Analysis, Findings, Result
from sim.version import __version__

_MARK = '<meta name="generator" content="Brawlsim'
_PAGES = Environment(
    loader=PackageLoader("sim.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


def check_writable(path: Path) -> None:
    """Refuse before any game is played, rather than after a long run."""
    try:
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise refusal(folder, "is not a folder that can be written to. Choose another with --out.")
        if path.exists() and _MARK.encode() not in path.read_bytes()[:1000]:
            raise refusal(path, "is not a Brawlsim report, so it is left alone. Choose another folder with --out.")
    except OSError as error:
        raise refusal(path, f"cannot be used: {error.strerror}. Choose another folder with --out.") from None


def write(path: Path, result: Result) -> None:
    page = _PAGES.get_template("report.html").render(
        result=result,
        game=result._match.game,
        summary=summary_of(result),
        sections=[_shown(result, section, charts=True) for section in sections_of(result)],
        command=command_for(result._match, "report", "-n", result.games, "--seed", result.seed),
        version=__version__,
    )
    try:
        write_atomically(path, page.encode(errors="replace"))
    except OSError as error:
        raise refusal(path, f"cannot be written: {error.strerror}. Choose another folder with --out.") from None


def notebook_html(result: Findings) -> str:
    sections = [
        _shown(result, section, charts=False)
        for section in sections_of(result)
        if section.brief is None or (section.brief and isinstance(result, Analysis))
    ]
    return _PAGES.get_template("notebook.html").render(result=result, summary=summary_of(result), sections=sections)


def _shown(result: Findings, section: Section, charts: bool) -> dict[str, Any]:
    chart = _chart(result, section) if charts and section.chart else None
    return {"spec": section, "cells": cells_of(rows_of(result, section), section.columns), "chart": chart}


def _chart(result: Findings, section: Section) -> str:
    from sim.report.charts import draw, render

    return base64.b64encode(render(draw(result, section), "svg")).decode()
