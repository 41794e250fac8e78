"""For each card that a report calls a problem, the fix or the reason that there is none."""

from dataclasses import replace

from sim.analysis.findings import Finding, in_points
from sim.analysis.rating.denials import choices_at
from sim.analysis.tuning.knobs import knobs_of
from sim.analysis.tuning.mending import fixes_for
from sim.analysis.tuning.rounds import Rounds
from sim.contract.game import Match
from sim.loading.matches import command_for
from sim.running.journal import Journal
from sim.running.sampler import Sampler

_FEWEST_GAMES = 15_000  # With fewer, chance alone would confirm a fix.


def _with_fix(finding: Finding, match: Match, rounds: Rounds, games: int, tolerance: float, is_chosen: bool) -> Finding:
    row = next(row for row in match.content.rows if row.card.id == finding.card)
    command = command_for(match, "tune", "--only", row.card.id, "--out", "tuned")
    fixes = fixes_for(match, row, rounds, games, tolerance, is_bought=False, is_quick=True)
    if not knobs_of(row, match.game.design):
        advice = "There is no open number on it, so edit its text, or unlock a field."
    elif is_chosen or not match.game.design.dealt:
        # Each trial would play every lineup, or train the bots again, and a report would take minutes.
        advice = f"Look for a fix with `{command}`."
    elif games < _FEWEST_GAMES:
        advice = f"These are too few games to confirm a fix. Look for one with `{command}`."
    elif fix := next((one for one in fixes if not one.excess), None):
        evidence = f"{finding.evidence} With {fix}, it is worth {in_points(fix.power)} on fresh games."
        figures = {key: float(fix.power[key]) for key in ("effect", "low", "high")}
        return replace(finding, evidence=evidence, fix={"set": fix.changes, **figures})
    else:
        advice = f"No small edit of its numbers was found to mend it. `{command}` looks with more games."
    return replace(finding, evidence=f"{finding.evidence} {advice}")


def with_fixes(findings: list[Finding], match: Match, sampler: Sampler, games: int, tolerance: float) -> list[Finding]:
    """Each fix is tried alone, with the other cards as they are."""
    if not any(one.card for one in findings):
        return findings
    rounds = Rounds(match, sampler.fresh(), Journal())
    chosen = {choice.card.id for choice in choices_at(match, sampler)}
    return [
        _with_fix(one, match, rounds, games, tolerance, one.card in chosen) if one.card else one for one in findings
    ]
