"""The report's pages, which need no other file and no network."""

import base64
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sim.analysis.results import AnalysisData, Findings
from sim.base.notices import isolated, printable
from sim.base.version import __version__
from sim.contract.sections import Section
from sim.rendering.cells import cells_of, rows_of, sections_of, summary_of

if TYPE_CHECKING:
    from sim.rendering.report_data import ReportData

_PAGES = Environment(
    loader=PackageLoader("sim.rendering"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: type(value)(printable(value)) if isinstance(value, str) else value,
)
_PAGES.filters["isolated"] = isolated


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


def comparison_page(result: AnalysisData, edits: Mapping[str, list[tuple[Any, ...]]]) -> str:
    """Without the commands, which would not work on a reader's machine."""
    return _PAGES.get_template("comparison.html").render(
        result=result,
        game=result._match.game,
        notes=[note for note in result.notes if not note.startswith(" ") and not note.endswith(":")],
        footer=summary_of(result)[-1],
        edits=edits,
        sections=[_shown(result, section, charts=True) for section in sections_of(result)],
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
