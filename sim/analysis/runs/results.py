"""What the commands find, as plain data. `api/results/classes.py` adds the ways to show it."""

import math
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.base.version import __version__

if TYPE_CHECKING:
    from pandas import DataFrame

    from sim.contract.game import Match
    from sim.contract.sections import Section
    from sim.loading.saved_run import SavedRun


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
    """What `check` read and found right: the number of cards in each table and each deck, and the strategies."""

    game: str
    cards: str
    tables: dict[str, int]
    strategies: list[str]
    warnings: list[str]
    decks: dict[str, int]
    passed_over: list[str]  # The rows that were read as headings or sums.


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


@dataclass(frozen=True, repr=False, eq=False)
class AnalysisData(Findings):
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
class OddsData(Outcomes):
    pass


@dataclass(frozen=True, repr=False, eq=False)
class RunData(Outcomes):
    games: int
    seed: int
    timing: dict[str, float]
    mean_rounds_low: float
    mean_rounds_high: float
    _wins_by_order: list[int]
    _saved: "SavedRun | None" = None


@dataclass(frozen=True, repr=False)
class VerdictData(_Plain):
    status: str
    finding: str
    checks: list[dict[str, Any]]
    edits: list[dict[str, Any]]
    warnings: list[str]
    written: list[str]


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


def described(match: "Match") -> dict[str, Any]:
    from sim.loading.matches import content_hash

    return {
        "game": match.game.name,
        "cards": match.content.source,
        "content_hash": content_hash(match),
        "settings": match.settings(),
        "changes": match.content.changes,
        "_match": match,
    }


@dataclass(frozen=True)
class Report:
    """The page that was written."""

    path: Path
    _games: dict[str, Any] = field(repr=False)  # Each game's `ReportData`.

    @property
    def results(self) -> dict[str, RunData]:
        """Each game's run."""
        return {name: data.run for name, data in self._games.items()}

    @property
    def result(self) -> RunData:
        """The first game's."""
        return next(iter(self.results.values()))

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints: `path` with a game's `report.json`, or with `reports` for all."""
        reports = {name: data.to_dict() for name, data in self._games.items()}
        return {"path": str(self.path)} | ({"reports": reports} if len(reports) > 1 else reports[self.result.game])
