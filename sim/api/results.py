"""What the commands return."""

import math
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.base.arguments import number
from sim.base.errors import hint, quoted, refusal
from sim.base.version import __version__

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame
    from polars import LazyFrame

    from sim.contract.game import Match
    from sim.contract.sections import Section
    from sim.loading.saved_run import SavedRun
    from sim.rendering.report_data import ReportData


class _Plain:
    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints."""
        return asdict(self)  # type: ignore[call-overload]


@dataclass(frozen=True)
class Catalogue(_Plain):
    """Each game with its cards, strategies and settings."""

    games: list[dict[str, Any]]


@dataclass(frozen=True)
class Workspace(_Plain):
    """The files that `init` wrote, and those that it found there and left alone."""

    folder: str
    written: list[str]
    kept: list[str]


@dataclass(frozen=True)
class Checked(_Plain):
    """What `check` read and found right: the number of cards in each table, and the strategies."""

    game: str
    cards: str
    tables: dict[str, int]
    strategies: list[str]
    warnings: list[str]


@dataclass(frozen=True, repr=False)
class Replay(_Plain):
    """One game told as a story. `winner` is a player's name, or None."""

    game: str
    number: int
    seed: int
    cards: str
    winner: str | None
    ending: str
    rounds: int
    lines: list[str]

    def __repr__(self) -> str:
        return "\n".join(self.lines)


@dataclass(frozen=True, repr=False, eq=False)
class Findings:
    """What every command that plays games gives. Rates are fractions."""

    game: str
    cards: str
    content_hash: str
    settings: dict[str, Any]
    changes: dict[str, str]
    warnings: list[str]
    tables: dict[str, "DataFrame"]
    _match: "Match"
    _sections: tuple["Section", ...]

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints. A missing number is None."""
        return {"version": __version__} | {k: _plain(v) for k, v in vars(self).items() if not k.startswith("_")}

    def plot(self, name: str | None = None) -> "Figure":
        """A chart by its name, such as "mana_curve", or the first. An unknown name's error lists the others."""
        from sim.rendering.cells import sections_of
        from sim.rendering.charts import draw

        charted = {section.name: section for section in sections_of(self) if section.chart}
        name = next(iter(charted), "") if name is None else name
        if name not in charted:
            raise refusal("plot", f"there is no chart {quoted(name)}. {hint(name, charted)}")
        return draw(self, charted[name])

    def __repr__(self) -> str:
        from sim.rendering.terminal import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from sim.rendering.page import notebook_html

        return notebook_html(self)


@dataclass(frozen=True, repr=False, eq=False)
class Analysis(Findings):
    """The answer to a question about balance. Each command's own `facts` are attributes too, and keys of the JSON."""

    command: str
    finding: str
    notes: list[str]
    games: int
    seed: int
    timing: dict[str, float]
    facts: dict[str, Any]

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("facts", ()):
            raise AttributeError(f"this analysis has no attribute {name!r}")
        return self.facts[name]

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints. A missing number is None."""
        document = super().to_dict()
        facts = document.pop("facts")
        return document | facts


@dataclass(frozen=True, repr=False, eq=False)
class Outcomes(Findings):
    """What `run` and `exact` both give."""

    players: "DataFrame"
    endings: dict[str, Any]
    mean_rounds: float


@dataclass(frozen=True, repr=False, eq=False)
class Odds(Outcomes):
    """What `exact` worked out. `endings` are probabilities, and nothing has an interval."""


@dataclass(frozen=True, repr=False, eq=False)
class Result(Outcomes):
    """What a run found. `low` and `high` bound a 95% interval."""

    games: int
    seed: int
    timing: dict[str, float]
    mean_rounds_low: float
    mean_rounds_high: float
    _wins_by_order: list[int]
    _saved: "SavedRun | None" = None

    def records(self, kind: str = "games") -> "LazyFrame":
        """A row for each of the "games", or for each fighter in each of their "rounds", for polars.

        Those that a saved run kept are scanned lazily. Others are played again, and held in memory.
        """
        from sim.api.saved_results import records_of

        return records_of(self, kind)

    def replay(self, game: int) -> Replay:
        """Tell a game of this run, from the cards as they were when it was played. Games count from 0."""
        from sim.api.replay import tell

        index = number("--game", game, 0, self.games - 1)
        caveats, told = self._saved.check_replayable() if self._saved else [], tell(self._match, self.seed, index)
        return replace(told, cards=self.cards, lines=caveats + told.lines)


@dataclass(frozen=True)
class Report:
    """The page that was written."""

    path: Path
    _games: dict[str, "ReportData"] = field(repr=False)

    @property
    def results(self) -> dict[str, Result]:
        """Each game's run."""
        return {name: data.run for name, data in self._games.items()}

    @property
    def result(self) -> Result:
        """The first game's."""
        return next(iter(self.results.values()))

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints: `path` with a game's `report.json`, or with `reports` for all."""
        reports = {name: data.to_dict() for name, data in self._games.items()}
        return {"path": str(self.path)} | ({"reports": reports} if len(reports) > 1 else reports[self.result.game])


@dataclass(frozen=True, repr=False)
class Verdict(_Plain):
    """What the gate found. `status` is "passed", "failed", "unclear" or "accepted", and `checks` are worst first."""

    status: str
    finding: str
    checks: list[dict[str, Any]]
    edits: list[dict[str, Any]]
    warnings: list[str]
    written: list[str]

    def __repr__(self) -> str:
        from sim.rendering.terminal import as_text

        return as_text(self)


def _plain(value: Any) -> Any:
    if hasattr(value, "columns"):
        value = value.to_dict("records")
    if hasattr(value, "dtype"):
        value = value.item()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and math.isnan(value) else value
