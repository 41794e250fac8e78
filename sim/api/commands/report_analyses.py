"""The analyses that a report makes beside its run. The live page shows the same."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.analysis.opponents.best_play import best_play
from sim.analysis.opponents.feel import feel
from sim.analysis.opponents.habits import card_habits
from sim.analysis.reporting.example_games import example_games
from sim.analysis.reporting.findings import command_of, findings_of, run_command
from sim.analysis.reporting.remedies import with_fixes
from sim.analysis.runs.results import AnalysisData
from sim.analysis.shared.found import Found
from sim.api.commands.power import power
from sim.api.commands.rulings import rulings
from sim.api.commands.tournament import tournament
from sim.api.executors import sampler_for
from sim.api.questions import answer
from sim.api.results.classes import Result
from sim.base.arguments import PathArg
from sim.base.errors import BadInput
from sim.base.notices import doing
from sim.contract.capabilities import HasDeckLists
from sim.gating.baseline import read_history
from sim.rendering.report_data import ReportData

# For each analysis: its games for each one of the run's, and the most.
_SIZES = {
    "power": (3, 300_000),  # Or as many as the run has.
    "rulings": (0.5, 50_000),
    "tournament": (2, 200_000),
    "skill": (1, 100_000),
    "decks": (1, 30_000),
    "habits": (1, 4000),
    "feel": (1, 4000),
    "best_play": (0, 0),
}


def _commands(game: PathArg, run: Result, sizes: dict[str, int], options: dict[str, Any]) -> dict[str, AnalysisData]:
    """What cannot be measured becomes a warning of the run's."""
    analyses = dict[str, AnalysisData]()
    rules = run._match.game
    try:
        if rules.has_power:
            doing("Rating the cards")
            analyses["power"] = power(game, sizes["power"], **options)
    except BadInput as error:
        if not rules.source:
            raise
        run.warnings.append(f"The cards are not rated. {error}")
    doing("Trying the rulings")
    analyses["rulings"] = rulings(game, sizes["rulings"], **options)
    doing("Comparing the strategies")
    try:
        table = {key: value for key, value in options.items() if key != "players"}
        if len(rules.catalog().strategies) > 1:
            analyses["tournament"] = tournament(game, sizes["tournament"], **table)
        if rules.has_choices:
            default = rules.default_strategy(run._match.content)
            analyses["skill"] = tournament(game, sizes["skill"], field=default, **table)
        if isinstance(run._match, HasDeckLists) and len(run._match.deck_lists()) > 1:
            analyses["decks"] = tournament(game, sizes["decks"], among="decks", **table)
    except BadInput as error:
        run.warnings.append(f"The strategies are not compared. {error}")
    for name, analysis in analyses.items():
        told = {text.partition(": ")[0] for text in run.warnings}  # Another list after the same words is no news.
        news = (text for text in analysis.warnings if text.partition(": ")[0] not in told)
        run.warnings.extend(
            f"In {name}: {text}" for text in news if not ("decks" in analyses and "--among decks" in text)
        )
    return analyses


def report_data(game: PathArg, run: Result, history: Path, options: dict[str, Any]) -> ReportData:
    """Run the analyses of a report. `options` are those that every command takes."""
    if run._saved and run._saved.obstacle:
        run.warnings.append(f"This report has only the run's own figures. {run._saved.obstacle}")
        return ReportData(run, {}, findings_of(run, {}, {}), read_history(history, run.game), {}, {})
    if run._saved:
        run = replace(run, _match=run._saved.match)
    sizes = {name: max(min(int(share * run.games), most), 1) for name, (share, most) in _SIZES.items()}
    for_fixes = sizes["power"] // 2
    sizes["power"] = max(sizes["power"], run.games)
    analyses = _commands(game, run, sizes, options)
    match = run._match

    def add(name: str, command: str, analyse: Callable[[], Found | None]) -> None:
        if found := analyse():
            analyses[name] = answer(command, match, run.seed, None, options["cluster"], lambda sampler: found)

    add("best_play", "exact", lambda: best_play(match))
    if run._saved and not run._saved.has_our_code:
        run.warnings.append("The rules have changed since this run was played. The rest of the report is of today's.")
    commands = {"": run_command(run)} | {name: command_of(one, sizes[name]) for name, one in analyses.items()}
    findings = findings_of(run, analyses, sizes)
    examples = {}
    if rated := analyses.get("power"):
        with sampler_for(rated._match, rated.seed, None, options["cluster"]) as sampler:
            findings = with_fixes(findings, rated, sampler, for_fixes)
            doing("Looking for a game in which each card mattered")
            furthest = rated.tables["power"].sort_values("effect", key=abs, ascending=False).id.tolist()
            examples = example_games(rated._match, sampler, run.games, furthest)
        add("habits", "report", lambda: card_habits(match, run.seed, sizes["habits"]))
    try:
        with sampler_for(match, run.seed, None, options["cluster"]) as sampler:
            add("feel", "report", lambda: feel(match, sampler, sizes["feel"]) if "skill" in analyses else None)
    except BadInput as error:
        run.warnings.append(f"The report cannot say how the game feels in skilled hands. {error}")
    for text in analyses["feel"].warnings if "feel" in analyses else ():
        if not any(text in told for told in run.warnings):
            run.warnings.append(f"In skilled hands: {text}")
    return ReportData(run, analyses, findings, read_history(history, run.game), commands, examples)
