"""The results that the commands return: plain data that can also show itself."""

from typing import TYPE_CHECKING

from sim.analysis.runs.results import AnalysisData, Findings, OddsData, Replay, RunData, VerdictData
from sim.api.argument_types import typed
from sim.base.arguments import number
from sim.base.errors import hint, quoted, refusal

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from polars import LazyFrame


class _Shown(Findings):
    @typed
    def plot(self, name: str | None = None) -> "Figure":
        """A chart by its name, such as "mana_curve", or the first. An unknown name's error lists the others."""
        from sim.rendering.cells import sections_of
        from sim.rendering.charts import draw

        charted = {section.name: section for section in sections_of(self) if section.chart}
        if name is None:
            name = next(iter(charted), "")
        if name not in charted:
            raise refusal("plot", f"there is no chart {quoted(name)}. {hint(name, charted)}")
        return draw(self, charted[name])

    def __repr__(self) -> str:
        from sim.rendering.terminal import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from sim.rendering.page import notebook_html

        return notebook_html(self)


class Analysis(_Shown, AnalysisData):
    """The answer to a question about balance. Each command's own `facts` are attributes too, and keys of the JSON."""


class Odds(_Shown, OddsData):
    """What `exact` worked out. `endings` are probabilities, and nothing has an interval."""


class Result(_Shown, RunData):
    """What a run found. `low` and `high` bound a 95% interval."""

    @typed
    def records(self, kind: str = "games") -> "LazyFrame":
        """A row for each of the "games", or for each fighter in each of their "rounds", for polars.

        Those that a saved run kept are scanned lazily. Others are played again, and held in memory.
        """
        from sim.api.results.records import records_of

        return records_of(self, kind)

    @typed
    def replay(self, game: int) -> Replay:
        """Tell a game of this run, from the cards as they were when it was played. Games count from 0."""
        from sim.analysis.runs.replays import replay_of

        return replay_of(self, number("--game", game, 0, self.games - 1))


class Verdict(VerdictData):
    """What the gate found. `status` is "passed", "failed", "unclear" or "accepted", and `checks` are worst first."""

    def __repr__(self) -> str:
        from sim.rendering.terminal import as_text

        return as_text(self)
