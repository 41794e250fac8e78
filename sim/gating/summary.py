"""The gate's verdict in words, as Markdown and as JUnit XML."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

from sim.gating.judging import EXCEPTED, FAILED, PASSED, UNCLEAR, Check
from sim.rendering.markdown import escaped, table

_LISTED = 100  # A summary of over 1 MiB is dropped by GitHub.
MARKS = {"summary.md": "# The gate ", "junit.xml": '<testsuites name="balance"'}
_HEADINGS = {FAILED: "Failed", UNCLEAR: "Could not tell", EXCEPTED: "Known exceptions"}


def _shown(value: float, unit: str) -> str:
    return {"rate": f"{min(max(value, 0), 1):.2%}", "points": f"{100 * value:+.2f}", "percent": f"{value:+.2%}"}.get(
        unit, f"{value:.2f}"
    )


def sentence(check: Check) -> str:
    reading = check.reading
    (least, most) = check.band
    value, low, high, first, last = (
        _shown(x, reading.unit) for x in (reading.value, reading.low, reading.high, least, most)
    )
    wanted = f"at most {last}" if least < 0 and reading.unit == "rate" else f"{first} to {last}"
    unit = " points" if reading.unit == "points" else ""
    text = f"{reading.label} is {value}{unit} ({low} to {high}); the target is {wanted}."
    if check.withheld:
        text = f"{reading.label} gets no verdict, since {check.withheld}."
    if check.status == EXCEPTED:
        return f"{text} {check.reason}"
    if check.is_disputed and not check.withheld:
        return f"{text} The bots disagree about it, so more games will hardly help. Make it an exception, or edit it."
    return text + (f" Likely cause: {'; '.join(check.causes)}." if check.causes else "")


def as_row(check: Check) -> dict[str, Any]:
    reading = check.reading
    named = {"game": check.game, "check": check.name, "status": check.status, "sentence": sentence(check)}
    figures = {"value": reading.value, "low": reading.low, "high": reading.high, "games": check.games}
    return (
        named
        | figures
        | {"least": check.band[0], "most": check.band[1], "causes": list(check.causes), "reason": check.reason}
    )


def status_of(checks: Sequence[Check], unmeasured: int) -> str:
    statuses = {check.status for check in checks} | ({UNCLEAR} if unmeasured else set())
    return next((status for status in (FAILED, UNCLEAR) if status in statuses), PASSED)


def finding(checks: Sequence[Check], unmeasured: int) -> str:
    counts = Counter(check.status for check in checks)
    if counts[FAILED]:
        return f"The gate failed: {counts[FAILED]} of {len(checks)} checks missed their targets."
    if counts[UNCLEAR]:
        untested = sum(check.status == UNCLEAR and bool(check.withheld) for check in checks)
        disputed = sum(check.status == UNCLEAR and check.is_disputed for check in checks)
        why = "need more games than the budget"
        if untested:
            why = f"are unclear, and {untested} of them untested"
        elif disputed:
            why = f"are unclear, and the bots disagree about {disputed} of them"
        return f"The gate could not tell: {counts[UNCLEAR]} of {len(checks)} checks {why}."
    if unmeasured:
        return f"The gate could not tell: {unmeasured} of the targets could not be measured."
    return (
        f"The gate passed: {counts[PASSED]} checks met their targets"
        + (f", and {counts[EXCEPTED]} are excepted" if counts[EXCEPTED] else "")
        + "."
    )


def markdown(headline: str, checks: Sequence[Check], edits: Sequence[dict[str, Any]], warnings: Sequence[str]) -> str:
    games = list(dict.fromkeys(check.game for check in checks))
    counts = Counter((check.game, check.status) for check in checks)
    statuses = (PASSED, FAILED, UNCLEAR, EXCEPTED)
    rows = [[game, *(str(counts[game, status]) for status in statuses)] for game in games]
    parts = [f"# {headline}", table(["Game", *(status.capitalize() for status in statuses)], rows)]
    for status, heading in _HEADINGS.items():
        if lines := [f"- **{c.game}**: {escaped(sentence(c)[:1500])}" for c in checks if c.status == status]:
            parts += [
                f"## {heading}",
                "\n".join(lines[:_LISTED] + (["- (`junit.xml` has the rest.)"] if len(lines) > _LISTED else [])),
            ]
    if edits:
        cells = [
            [str(edit[key])[:200] for key in ("game", "id", "field", "before", "after")] for edit in edits[:_LISTED]
        ]
        parts += [f"## Edits since the baseline ({len(edits)})", table(["Game", "Card", "Field", "From", "To"], cells)]
    if warnings:
        parts += ["## Notes", "\n".join(f"- {escaped(warning[:1000])}" for warning in warnings[:_LISTED])]
    return "\n\n".join(parts) + "\n"


def junit(checks: Sequence[Check]) -> str:
    """A check that could not tell is an error, and a known exception is skipped."""
    tags = {FAILED: "failure", UNCLEAR: "error", EXCEPTED: "skipped"}
    root = ElementTree.Element("testsuites", name="balance")
    for game in dict.fromkeys(check.game for check in checks):
        own = [check for check in checks if check.game == game]
        counts = Counter(check.status for check in own)
        totals = {"tests": len(own), "failures": counts[FAILED], "errors": counts[UNCLEAR], "skipped": counts[EXCEPTED]}
        suite = ElementTree.SubElement(root, "testsuite", {"name": game} | {key: str(n) for key, n in totals.items()})
        for check in own:
            case = ElementTree.SubElement(suite, "testcase", classname=game, name=check.name)
            if check.status in tags:
                ElementTree.SubElement(case, tags[check.status], message=sentence(check))
    ElementTree.indent(root)
    text = ElementTree.tostring(root, "unicode")
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n' + re.sub("[\x00-\x08\x0b-\x1f\ufffe\uffff]", "\ufffd", text) + "\n"
    )
