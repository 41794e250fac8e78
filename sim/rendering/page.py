"""The report's pages, which need no other file and no network; and writing them without harm to a user's files."""

import base64
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sim.analysis.results import AnalysisData, Findings
from sim.base.errors import refusal
from sim.base.files import write_atomically
from sim.base.version import __version__
from sim.contract.sections import Section
from sim.rendering.cells import cells_of, rows_of, sections_of, summary_of

if TYPE_CHECKING:
    from sim.rendering.report_data import ReportData

_MARK = '<meta name="generator" content="Brawlsim'
_BESIDE = ("findings.md", "report.json", "report.xlsx", "csv")
_PAGES = Environment(
    loader=PackageLoader("sim.rendering"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def check_writable(folder: Path) -> None:
    """Refuse before any game is played, rather than after a long run."""
    page = folder / "index.html"
    try:
        nearest = next(parent for parent in page.absolute().parents if parent.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise refusal(nearest, "is not a folder that can be written to. Choose another with --out.")
        ours = page.exists() and _MARK.encode() in page.read_bytes()[:1000]
        if (
            taken := None
            if ours
            else next((path for path in (page, *map(folder.joinpath, _BESIDE)) if path.exists()), None)
        ):
            raise refusal(taken, "is not a Brawlsim report, so it is left alone. Choose another folder with --out.")
    except OSError as error:
        raise refusal(page, f"cannot be used: {error.strerror}. Choose another folder with --out.") from None


def write(folder: Path, page: str, files: Mapping[str, bytes]) -> None:
    """What an earlier report's page links to goes, so that no table of it is left to pass for a new one."""
    index = folder / "index.html"
    try:
        earlier = (
            re.findall(r'<a download href="((?:csv/)?\w+\.\w+)"', index.read_text("utf-8")) if index.exists() else []
        )
        for name, content in {"index.html": page.encode(errors="replace"), **files}.items():
            write_atomically(folder / name, content)
        for name in set(earlier) - files.keys():
            (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise refusal(
            error.filename or index, f"cannot be written: {error.strerror}. Choose another folder with --out."
        ) from None


def game_page(data: "ReportData", files: list[str], in_site: bool) -> str:
    sections = [_shown(result, section, charts=True) | {"id": name} for name, result, section in data.parts()]
    return _PAGES.get_template("report.html").render(
        data=data,
        result=data.run,
        game=data.run._match.game,
        summary=summary_of(data.run),
        sections=sections,
        files=files,
        in_site=in_site,
        version=__version__,
    )


def index_page(reports: Mapping[str, "ReportData"]) -> str:
    return _PAGES.get_template("index.html").render(reports=reports, version=__version__)


def notebook_html(result: Findings) -> str:
    shown = [s for s in sections_of(result) if s.brief is None or (s.brief and isinstance(result, AnalysisData))]
    sections = [_shown(result, section, charts=False) for section in shown]
    return _PAGES.get_template("notebook.html").render(result=result, summary=summary_of(result), sections=sections)


def _shown(result: Findings, section: Section, charts: bool) -> dict[str, Any]:
    drawn = [_chart(result, section, narrow) for narrow in (False, True)] if charts and section.chart else None
    return {"spec": section, "cells": cells_of(rows_of(result, section), section.columns), "charts": drawn}


def _chart(result: Findings, section: Section, narrow: bool) -> str:
    from sim.rendering.charts import draw, render

    return base64.b64encode(render(draw(result, section, narrow, titled=False), "svg")).decode()
