"""Charts, drawn from a section's description. The colours are Okabe and Ito's, which colour-blind readers can tell."""

import io
import warnings
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from sim.engine.views import Bands, Bars, Intervals, Section
from sim.notices import printable
from sim.report.cells import rows_of
from sim.results import Result

_BLUE, _ORANGE, _GREY = "#0072B2", "#D55E00", "#666666"
_WIDTH = 7.5
_MOST_ROWS, _LONGEST_LABEL = 120, 32
# A curve stops where so few games are left that it would show only noise.
_RARE = 0.005
_STYLE: Any = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "text.parse_math": False,
    "svg.hashsalt": "brawlsim",
}


class _Chart(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows figures by itself only once pyplot has been used."""
        return render(self, "png")


def draw(result: Result, section: Section) -> Figure:
    rows, chart = rows_of(result, section), section.chart
    with mpl.rc_context(_STYLE):
        figure = _Chart(figsize=(_WIDTH, 3.2), layout="constrained")
        if isinstance(chart, Intervals):
            _intervals(figure, rows, chart, 1 / len(result.players))
        elif isinstance(chart, Bars):
            _bars(figure, rows, chart)
        elif isinstance(chart, Bands):
            _bands(figure, rows, chart)
        figure.axes[0].set_title(section.title)
    return figure


def render(figure: Figure, kind: str) -> bytes:
    image = io.BytesIO()
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The table beside the chart has the name in full.
        figure.savefig(image, format=kind, metadata={"Date": None, "Creator": None} if kind == "svg" else None)
    return image.getvalue()


def _intervals(figure: Figure, rows: pd.DataFrame, chart: Intervals, equal_share: float) -> None:
    rows, caption = (
        rows.dropna(subset="win_rate"),
        "Win rate, with its 95% interval. The dashed line is an equal share.",
    )
    if len(rows) > _MOST_ROWS:
        caption += f"\nOnly the best and worst {_MOST_ROWS // 2} of {len(rows)} are drawn."
        rows = pd.concat([rows.head(_MOST_ROWS // 2), rows.tail(_MOST_ROWS // 2)])
    figure.set_figheight(1.2 + 0.21 * len(rows))
    axes, places = figure.subplots(), range(len(rows))
    axes.axvline(equal_share, color=_GREY, linestyle="--", linewidth=1)
    axes.hlines(places, rows.low, rows.high, color=_BLUE, linewidth=1.5)
    axes.plot(rows.win_rate, places, "o", color=_BLUE, markersize=4)
    labels = [printable(str(label)) for label in rows[chart.label]]
    axes.set_yticks(places, [t if len(t) <= _LONGEST_LABEL else t[: _LONGEST_LABEL - 1] + "…" for t in labels])
    # At least two points each way, so that noise among equals does not look like a gap.
    low, high = axes.get_xlim()
    axes.set(xlim=(min(low, equal_share - 0.02), max(high, equal_share + 0.02)), xlabel=caption)
    axes.set_ylim(max(len(rows), 1) - 0.4, -0.6)
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params(axis="x", labeltop=len(rows) > 25)
    axes.grid()


def _bars(figure: Figure, rows: pd.DataFrame, chart: Bars) -> None:
    axes = figure.subplots()
    axes.bar(rows[chart.x], rows[chart.y], color=_BLUE, edgecolor=_BLUE, linewidth=0.5)
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")


def _bands(figure: Figure, rows: pd.DataFrame, chart: Bands) -> None:
    figure.set_figheight(4.8)
    axes, strip = figure.subplots(2, sharex=True, height_ratios=(4, 1))
    games = rows.games.max()
    rows = rows[rows.games >= _RARE * games]
    for group, colour, marker in zip(chart.groups, (_BLUE, _ORANGE), "os", strict=False):
        part = rows[rows.group == group]
        for low, high in (("p10", "p90"), ("p25", "p75")):
            axes.fill_between(part[chart.x], part[low], part[high], color=colour, alpha=0.14, linewidth=0)
        axes.plot(part[chart.x], part["mean"], color=colour, marker=marker, markersize=4, label=group.capitalize())
    axes.legend(loc="upper left", title="Mean, with the middle 50% and 80%", alignment="left")
    axes.set(ylabel=chart.y_label, ylim=(0, None))
    axes.grid(axis="y")
    running = rows.drop_duplicates(chart.x)
    strip.bar(running[chart.x], running.games / games, color="#bbbbbb")
    strip.set(xlabel=chart.x.capitalize(), ylabel="Games\nrunning", ylim=(0, 1))
    strip.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    strip.yaxis.set_major_formatter(PercentFormatter(1))
