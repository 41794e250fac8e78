"""What all pages share: the templates, and a section made ready for them."""

import base64
import hashlib
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sim.analysis.runs.results import AnalysisData, Findings
from sim.base.notices import isolated, printable
from sim.base.version import __version__
from sim.contract.narration import counted
from sim.contract.sections import Section
from sim.rendering.cells import cells_of, equal_share, rows_of, sections_of, summary_of
from sim.rendering.conclusions import conclusion
from sim.rendering.links import Links, anchor, as_command
from sim.rendering.meanings import column_heading, column_meaning
from sim.rendering.position import ending_of, laid_out

_SAY_IT_BEST = ("tournament", "rulings")  # The finding of each is the conclusion of its first chart.
_LOADER = PackageLoader("sim.rendering")
_PAGES = Environment(
    loader=_LOADER,
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value,
)
_PAGES.filters |= {"isolated": isolated, "command": as_command, "meaning": column_meaning, "counted": counted}
_PAGES.filters |= {"heading": column_heading, "zip": lambda a, b: list(zip(a, b, strict=True))}
_PAGES.globals |= {"laid_out": laid_out, "ending_of": ending_of}
_PAGES.globals |= {"anchor": anchor, "cells_of": cells_of, "version": __version__, "linked": Links({})}


@cache
def script_of(*names: str) -> tuple[Markup, str]:
    """Join these files into one script. Also returns the hash by which a page allows it and no other."""
    text = "\n".join(_LOADER.get_source(_PAGES, name)[0].replace("\r\n", "\n") for name in names)
    return Markup(text), f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def rendered(template: str, **context: Any) -> str:
    return _PAGES.get_template(template).render({"script": script_of("page.js")} | context)


def shown(result: Findings, section: Section, charts: bool) -> dict[str, Any]:
    rows = rows_of(result, section)
    drawn = [_chart(result, section, narrow) for narrow in (False, True)] if charts and section.chart else None
    said = conclusion(section, rows, equal_share(result)) if drawn else ""
    if (
        drawn
        and isinstance(result, AnalysisData)
        and result.command in _SAY_IT_BEST
        and section == sections_of(result)[0]
    ):
        said = result.finding
    return {"spec": section, "cells": cells_of(rows, section.columns), "charts": drawn, "conclusion": said}


def _chart(result: Findings, section: Section, narrow: bool) -> str:
    from sim.rendering.charts import draw, render

    return base64.b64encode(render(draw(result, section, narrow, titled=False), "svg")).decode()


def notebook_html(result: Findings) -> str:
    brief = [s for s in sections_of(result) if s.brief is None or (s.brief and isinstance(result, AnalysisData))]
    sections = [shown(result, section, charts=False) for section in brief]
    return rendered("notebook.html", result=result, summary=summary_of(result), sections=sections)
