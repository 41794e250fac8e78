"""All that a report shows of one game."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from sim.analysis.findings import Finding
from sim.analysis.naming import names_of
from sim.analysis.replays import replay_of
from sim.analysis.results import AnalysisData, Findings, Replay, RunData
from sim.base.errors import BadInput
from sim.base.shell import command_line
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
_NOT_VALUES = ("id", "name", "name_ru", "locked")


@dataclass(frozen=True)
class ReportData:
    run: RunData
    analyses: dict[str, AnalysisData]
    findings: list[Finding]
    history: list[dict[str, Any]]

    @property
    def command(self) -> str:
        if self.run._saved:
            return command_line(["brawlsim", "report", str(self.run._saved.path)])
        return command_for(self.run._match, "report", "-n", self.run.games, "--seed", self.run.seed)

    @property
    def replay(self) -> Replay | None:
        """None for a saved run whose games today's rules would not play."""
        try:
            return replay_of(self.run, int(self.run.tables["landmarks"].game[1]))
        except BadInput:
            if self.run._saved is None:
                raise
            return None

    def trends(self) -> Findings:
        tables, sections = {}, []
        for kind, title in _TRENDS.items():
            entries = [entry for entry in self.history[-_TREND_RUNS:] if len(entry["readings"].get(kind, ())) == 3]
            rows = [(n, str(e["date"])[:10], str(e["status"]), *e["readings"][kind]) for n, e in enumerate(entries, 1)]
            if len(rows) > 1:
                table = pd.DataFrame(rows, columns=["run", "date", "status", "value", "low", "high"])
                tables[name := f"trend_{kind}"] = table.assign(is_rate=kind != "rounds")
                columns = (
                    *(Column(key, key.capitalize()) for key in ("run", "date", "status")),
                    Column("value", "Value", "metric"),
                )
                about = "In each run of the gate, with the gate's own wide interval."
                sections.append(
                    Section(
                        name, f"Trend: {title.lower()}", about, name, columns, Curve("run", title, None), folded=True
                    )
                )
        return replace(self.run, tables=tables, _sections=tuple(sections))

    def parts(self) -> list[tuple[str, Findings, Section]]:
        """Each section with a name that is its own, and the result that it is drawn from."""
        results = {
            "": self.run,
            **{f"{name}_": analysis for name, analysis in self.analyses.items()},
            "gate_": self.trends(),
        }
        return [
            (section.name if section.name.startswith(prefix[:-1]) else prefix + section.name, result, section)
            for prefix, result in results.items()
            for section in sections_of(result)
        ]

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {
            "findings": pd.DataFrame(
                map(Finding.to_dict, self.findings), columns=["level", "sentence", "evidence", "command"]
            ),
            "players": self.run.players,
        }
        tables |= self.run.tables | self.trends().tables
        for prefix, analysis in self.analyses.items():
            tables |= {name if name == prefix else f"{prefix}_{name}": table for name, table in analysis.tables.items()}
        return tables

    def cards(self) -> list[dict[str, Any]]:
        """Each with its values as the designer wrote them, and whether each is locked."""
        names = names_of(self.run._match)
        return [
            {
                "card": row.card,
                "name": names[row.card.id],
                "kind": row.spec.kind,
                "text": row.text(row.spec.text_column),
                "text_locked": row.spec.text_column in row.card.locked,
                "fields": [
                    (k, row.text(k), k in row.card.locked)
                    for k in row.cells
                    if row.text(k) and k not in (*_NOT_VALUES, row.spec.text_column)
                ],
            }
            for row in self.run._match.content.rows
            if not row.spec.id_from
        ]

    def to_dict(self) -> dict[str, Any]:
        findings = [one.to_dict() for one in self.findings]
        return (
            self.run.to_dict() | {"findings": findings} | {name: one.to_dict() for name, one in self.analyses.items()}
        )
