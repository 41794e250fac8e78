"""All that a report shows of one game."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd

from sim.analysis.reporting.example_games import ExampleGame
from sim.analysis.reporting.finding import Finding
from sim.analysis.runs.replays import replay_of
from sim.analysis.runs.results import AnalysisData, Findings, Replay, RunData
from sim.base.errors import BadInput
from sim.base.shell import command_line
from sim.base.statistics import Z95, z_for
from sim.contract.capabilities import teams_of
from sim.contract.sections import Column, Curve, Section
from sim.loading.matches import command_for
from sim.rendering.cells import sections_of

_TRENDS = {
    "rounds": "Rounds in a game",
    "card_power": "Power of the card furthest out",
    "turn_order": "The most uneven place",
    "dominance": "The best strategy's worst score",
}
_TREND_RUNS = 90


class Part(NamedTuple):
    """A section with a name that is its own. `source` names the analysis that it is drawn from, or is empty."""

    name: str
    source: str
    result: Findings
    section: Section


@dataclass(frozen=True)
class ReportData:
    run: RunData
    analyses: dict[str, AnalysisData]
    findings: list[Finding]
    history: list[dict[str, Any]]
    commands: dict[str, str]  # For each analysis, and under "" for the run.
    examples: dict[str, ExampleGame]

    @property
    def command(self) -> str:
        if self.run._saved:
            return command_line(["brawlsim", "report", str(self.run._saved.path)])
        return command_for(self.run._match, "report", "-n", self.run.games, "--seed", self.run.seed)

    def replay_command(self, number: int) -> str:
        if self.run._saved:
            return command_line(["brawlsim", "replay", str(self.run._saved.path), "--game", str(number)])
        return command_for(self.run._match, "replay", "--game", number, "--seed", self.run.seed)

    @property
    def replay(self) -> Replay | None:
        """Tell a typical game. Returns None for a saved run whose games today's rules would not play."""
        try:
            return replay_of(self.run, int(self.run.tables["landmarks"].game[1]))
        except BadInput:
            if self.run._saved is None:
                raise
            return None

    def trends(self) -> Findings:
        tables = {}
        sections = []
        for kind, title in _TRENDS.items():
            entries = [entry for entry in self.history[-_TREND_RUNS:] if len(entry["readings"].get(kind, ())) == 3]
            rows = [(n, str(e["date"])[:10], str(e["status"]), *e["readings"][kind]) for n, e in enumerate(entries, 1)]
            if len(rows) > 1:
                table = pd.DataFrame(rows, columns=["run", "date", "status", "value", "low", "high"])
                tables[name := f"trend_{kind}"] = table.assign(is_rate=kind != "rounds")
                columns = (
                    Column("run", "Run", about="The gate's runs, counted from the earliest that is shown."),
                    Column("date", "Date", about="The day of that run."),
                    Column("status", "Status", about="What the gate said."),
                    Column("value", "Value", "metric"),
                )
                about = "In each run of the gate, with the gate's own wide interval."
                sections.append(
                    Section(
                        name, f"Trend: {title.lower()}", about, name, columns, Curve("run", title, None), folded=True
                    )
                )
        return replace(self.run, tables=tables, _sections=tuple(sections))

    def parts(self) -> list[Part]:
        """List the report's parts that say something for this table."""
        results = {"": self.run, **self.analyses, "gate": self.trends()}
        return [
            Part(
                section.name if section.name.startswith(source) else f"{source}_{section.name}", source, result, section
            )
            for source, result in results.items()
            for section in sections_of(result)
            if section.table != "players" or self._players_differ()
        ]

    def _players_differ(self) -> bool:
        """Say whether players differ in how they play, or clearly in how they fare.

        A lone team's win rate is news too.
        """
        players = self.run.players
        error = (players.high - players.low) / (2 * Z95)
        is_uneven = (players.win_rate - players.win_rate.mean()).abs() > z_for(0.05, len(players)) * error
        return players.spec.nunique() > 1 or bool(is_uneven.any()) or len(set(teams_of(self.run._match))) == 1

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {
            "findings": pd.DataFrame(
                map(Finding.to_dict, self.findings), columns=["level", "sentence", "evidence", "command", "advice"]
            ),
            "players": self.run.players,
        }
        tables |= self.run.tables | self.trends().tables
        for prefix, analysis in self.analyses.items():
            tables |= {name if name == prefix else f"{prefix}_{name}": table for name, table in analysis.tables.items()}
        return tables

    def to_dict(self) -> dict[str, Any]:
        findings = [one.to_dict() for one in self.findings]
        return (
            self.run.to_dict() | {"findings": findings} | {name: one.to_dict() for name, one in self.analyses.items()}
        )
