"""Charts, drawn from a section's description. The colours are Okabe and Ito's, which colour-blind readers can tell."""

import io
import warnings
from itertools import cycle
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from sim.engine.views import Bands, Bars, Curve, Effects, Intervals, Matrix, Section
from sim.notices import printable
from sim.report.cells import rows_of
from sim.results import Findings, Outcomes

_BLUE, _ORANGE, _GREY = "#0072B2", "#D55E00", "#666666"
_COLOURS = (_BLUE, _ORANGE, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_WIDTH = 7.5
_MOST_ROWS, _LONGEST_LABEL = 120, 32
# A curve stops where so few games are left that it would show only noise.
_RARE = 0.005
_STYLE: Any = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "text.parse_math": False,
    "svg.hashsalt": "brawlsim",
}


class _Chart(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows figures by itself only once pyplot has been used."""
        return render(self, "png")


def draw(result: Findings, section: Section) -> Figure:
    rows, chart = rows_of(result, section), section.chart
    with mpl.rc_context(_STYLE):
        figure = _Chart(figsize=(_WIDTH, 3.2), layout="constrained")
        if isinstance(chart, Intervals):
            _intervals(figure, rows, chart, _equal_share(result))
        elif isinstance(chart, Effects):
            _effects(figure, rows, chart)
        elif isinstance(chart, Curve):
            _curve(figure, rows, chart)
        elif isinstance(chart, Bars):
            _bars(figure, rows, chart)
        elif isinstance(chart, Bands):
            _bands(figure, rows, chart)
        elif isinstance(chart, Matrix):
            _matrix(figure, rows, chart)
        figure.suptitle(section.title, x=0.01, horizontalalignment="left")
    return figure


def _equal_share(result: Findings) -> float:
    return float(result.players.win_rate.mean()) if isinstance(result, Outcomes) else 1 / len(result._match.players)


def render(figure: Figure, kind: str) -> bytes:
    image = io.BytesIO()
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The table beside the chart has the name in full.
        figure.savefig(image, format=kind, metadata={"Date": None, "Creator": None} if kind == "svg" else None)
    return image.getvalue()


def _labels(values: Any, longest: int = _LONGEST_LABEL) -> list[str]:
    texts = [printable(str(value)) for value in values]
    return [text if len(text) <= longest else text[: longest - 1] + "…" for text in texts]


def _matrix(figure: Figure, rows: pd.DataFrame, chart: Matrix) -> None:
    ys, xs = (sorted(set(rows[k])) if rows[k].dtype.kind == "i" else list(rows[k].unique()) for k in (chart.y, chart.x))
    side_by_side = len(xs) <= 4
    shape = (1, len(chart.panels)) if side_by_side else (len(chart.panels), 1)
    figure.set_figheight((1.6 + 0.5 * len(ys)) * shape[0])
    for axes, (key, title) in zip(
        figure.subplots(*shape, sharey=True, squeeze=False).flat, chart.panels.items(), strict=True
    ):
        grid = rows.pivot_table(key, chart.y, chart.x).reindex(index=ys, columns=xs).to_numpy(float)
        least, most = np.nan_to_num([rows[key].min(), rows[key].max()])
        axes.imshow(grid, cmap="Blues", vmin=least, vmax=least + 1.6 * max(most - least, 0.02), aspect="auto")
        for (y, x), rate in np.ndenumerate(grid):
            text = f"{rate:.{int(len(xs) < 10)}%}" if "is_rate" not in rows or rows.is_rate.all() else f"{rate:.1f}"
            axes.text(x, y, "" if np.isnan(rate) else text, ha="center", va="center", fontsize=min(10, 130 / len(xs)))
        slant: Any = {"rotation": 25, "ha": "right"} if isinstance(xs[0], str) else {}
        slant |= {"rotation": 60} if slant and len(xs) > 9 else {}
        axes.set_xticks(range(len(xs)), _labels(xs, 18), **slant)
        axes.set_yticks(range(len(ys)), _labels(ys, 18))
        axes.set(
            title=title, xlabel=chart.x_label, ylabel=chart.y_label if axes.get_subplotspec().is_first_col() else ""
        )


def _dots(
    figure: Figure,
    rows: pd.DataFrame,
    value: str,
    labels: list[str],
    centre: float,
    caption: str,
    earlier: str | None = None,
) -> Any:
    rows = rows.dropna(subset=value)
    if len(rows) > _MOST_ROWS:
        caption += f"\nOnly the best and worst {_MOST_ROWS // 2} of {len(rows)} are drawn."
        rows = pd.concat([rows.head(_MOST_ROWS // 2), rows.tail(_MOST_ROWS // 2)])
    figure.set_figheight(1.2 + 0.21 * len(rows))
    axes, places = figure.subplots(), range(len(rows))
    axes.axvline(centre, color=_GREY, linestyle="--", linewidth=1)
    axes.hlines(places, rows.get("low", rows[value]), rows.get("high", rows[value]), color=_BLUE, linewidth=1.5)
    axes.plot(rows[value], places, "o", color=_BLUE, markersize=4)
    if earlier:
        axes.plot(rows[earlier], places, "o", color=_ORANGE, markersize=4, markerfacecolor="none")
    axes.set_yticks(places, [": ".join(parts) for parts in zip(*(_labels(rows[key]) for key in labels), strict=True)])
    # At least two points each way, so that noise among equals does not look like a gap.
    low, high = axes.get_xlim()
    axes.set(xlim=(min(low, centre - 0.02), max(high, centre + 0.02)), xlabel=caption)
    axes.set_ylim(max(len(rows), 1) - 0.4, -0.6)
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    axes.tick_params(axis="x", labeltop=len(rows) > 25)
    axes.grid()
    return axes


def _intervals(figure: Figure, rows: pd.DataFrame, chart: Intervals, equal_share: float) -> None:
    caption = "Win rate, with its 95% interval. The dashed line is an equal share."
    _dots(figure, rows, "win_rate", [chart.label], equal_share, caption).xaxis.set_major_formatter(PercentFormatter(1))


def _effects(figure: Figure, rows: pd.DataFrame, chart: Effects) -> None:
    rows = rows.assign(
        **{end: rows[key] for end, key in zip(("low", "high"), chart.interval, strict=True) if key in rows}
    )
    axes = _dots(figure, rows, chart.value, list(chart.labels), 0, chart.caption, chart.earlier)
    if chart.band:
        axes.axvspan(-chart.band, chart.band, color="#eeeeee", zorder=0)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{round(100 * x, 6):+g}" if abs(x) > 1e-9 else "0"))


def _curve(figure: Figure, rows: pd.DataFrame, chart: Curve) -> None:
    axes, numeric = figure.subplots(), pd.api.types.is_numeric_dtype(rows[chart.x])
    rows = rows.sort_values(chart.x) if numeric else rows
    x = rows[chart.x] if numeric else _labels(rows[chart.x], 18)
    axes.vlines(x, rows.low, rows.high, color=_BLUE, linewidth=1.5)
    axes.plot(x, rows.value, "o-" if numeric else "o", color=_BLUE, markersize=4, linewidth=1)
    if chart.target is not None:
        axes.axhline(chart.target, color=_GREY, linestyle="--", linewidth=1)
    axes.set(xlabel=_labels([chart.x], 60)[0], ylabel=_labels([chart.y_label], 36)[0])
    if numeric:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if rows.is_rate.all():
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid()


def _bars(figure: Figure, rows: pd.DataFrame, chart: Bars) -> None:
    axes, rows = figure.subplots(), rows[rows[chart.y].abs() > 1e-7] if len(rows) > 12 else rows
    axes.bar(rows[chart.x], rows[chart.y], color=_BLUE, edgecolor=_BLUE, linewidth=0.5)
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    if pd.api.types.is_numeric_dtype(rows[chart.x]):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")


def _bands(figure: Figure, rows: pd.DataFrame, chart: Bands) -> None:
    figure.set_figheight(4.8)
    games = rows.games.max()
    dwindles = rows.games.min() < games
    axes, *strips = figure.subplots(2, sharex=True, height_ratios=(4, 1)) if dwindles else [figure.subplots()]
    rows = rows[rows.get("observed", rows.games) >= _RARE * games]
    groups = list(chart.groups or rows.group.unique())
    lines: list[Any] = []
    for group, colour, marker in zip(groups, cycle(_COLOURS), cycle("os^Dv")):
        part = rows[rows.group == group]
        for low, high in (("p10", "p90"), ("p25", "p75")) if chart.spread else ():
            axes.fill_between(part[chart.x], part[low], part[high], color=colour, alpha=0.14, linewidth=0)
        lines += axes.plot(part[chart.x], part["mean"], color=colour, marker=marker, markersize=4)
    beside: Any = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if len(groups) > 2 else {"loc": "best"}
    labels = _labels((group[:1].upper() + group[1:] for group in groups), 24)
    axes.legend(
        lines, labels, title="Mean" + ", with the middle 50% and 80%" * chart.spread, alignment="left", **beside
    )
    axes.set(ylabel=chart.y_label, ylim=(0 if rows["mean"].min() >= 0 else None, None))
    axes.grid(axis="y")
    for strip in strips:
        running = rows.drop_duplicates(chart.x)
        strip.bar(running[chart.x], running.games / games, color="#bbbbbb")
        strip.set(ylabel="Games\nrunning", ylim=(0, 1))
        strip.yaxis.set_major_formatter(PercentFormatter(1))
    figure.axes[-1].set_xlabel(chart.x.capitalize())
    figure.axes[-1].xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
