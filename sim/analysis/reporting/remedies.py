"""For each card that a report calls a problem, the fix or the reason that there is none."""

from dataclasses import replace

from sim.analysis.reporting.findings import Finding, in_points
from sim.analysis.tuning.knobs import knobs_of
from sim.analysis.tuning.mending import fixes_for
from sim.analysis.tuning.rounds import Rounds
from sim.base.notices import doing
from sim.contract.capabilities import all_meet_all
from sim.contract.game import Match
from sim.loading.matches import command_for
from sim.running.journal import Journal
from sim.running.sampler import Sampler
from sim.sheets.rows.tables import Row

FEWEST_GAMES = 15_000  # With fewer, chance alone would confirm a fix.
MOST_MENDED = 12
_FOR_LINEUPS = 4


def _with_fix(finding: Finding, row: Row, match: Match, rounds: Rounds, games: int, tolerance: float) -> Finding:
    command = command_for(match, "tune", "--only", row.card.id, "--out", "tuned")
    if games < FEWEST_GAMES:
        return replace(finding, advice=f"These are too few games to confirm a fix. Look for one with `{command}`.")
    if all_meet_all(match):
        games *= _FOR_LINEUPS
    doing(f"Looking for a fix for {row.card.name}")
    for fix in fixes_for(match, row, rounds, games, tolerance, is_quick=True):
        if not fix.excess:
            advice = f"Change {fix.in_words()}. On fresh games it is then worth {in_points(fix.power)}."
            figures = {key: float(fix.power[key]) for key in ("effect", "low", "high")}
            return replace(finding, advice=advice, fix={"set": fix.changes, **figures})
    return replace(
        finding, advice=f"No small edit of its numbers was found to mend it. `{command}` looks with more games."
    )


def _why_not_tried(row: Row, match: Match) -> str:
    if knobs_of(row, match.game.design):
        return (
            f"Mending the {MOST_MENDED} cards above it will move the average that it is measured against, so no fix "
            f"would hold yet. `{command_for(match, 'tune', '--out', 'tuned')}` mends them all together."
        )
    if knobs_of(replace(row, card=row.card.model_copy(update={"locked": ()})), match.game.design):
        return "All its numbers are locked. To allow a fix, take a field out of its `locked` cell."
    return "It has no number that a fix could change. Give it another effect, or change the rule behind it."


def with_fixes(findings: list[Finding], match: Match, sampler: Sampler, games: int, tolerance: float) -> list[Finding]:
    """Each fix is tried alone, with the other cards as they are."""
    rows = {row.card.id: row for row in match.content.rows}
    mended = {}
    if problems := [one for one in findings if one.card and knobs_of(rows[one.card], match.game.design)]:
        rounds = Rounds(match, sampler.fresh(), Journal())
        for one in problems[:MOST_MENDED]:
            mended[one.card] = _with_fix(one, rows[one.card], match, rounds, games, tolerance)
    return [
        mended.get(one.card) or replace(one, advice=_why_not_tried(rows[one.card], match)) if one.card else one
        for one in findings
    ]
