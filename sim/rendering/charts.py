"""Charts, drawn from a section's description. The colours are Okabe and Ito's, which colour-blind readers can tell."""

import io
import textwrap
import warnings
from itertools import cycle
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from sim.analysis.runs.results import Findings
from sim.base.notices import printable
from sim.contract.sections import Bands, Bars, Curve, Effects, Intervals, Matrix, Scatter, Section
from sim.rendering.cells import equal_share, rows_of

_BLUE = "#0072B2"
_ORANGE = "#D55E00"
_GREY = "#666666"
_COLOURS = (_BLUE, _ORANGE, "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_WIDTH = 7.5
_NARROW = 4.0
_MOST_ROWS = 120
_LONGEST_LABEL = 32
# A curve stops where so few games are left that it would show only noise.
_RARE = 0.005
# DejaVu Sans has no Chinese, Japanese or Korean. These come with Windows, macOS and Linux.
_EAST_ASIAN_FONTS = {
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "PingFang SC", "Hiragino Sans", "Arial Unicode MS"),
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
}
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
    # Text stays text, which is small. It is laid out in DejaVu Sans, and a browser's stand-in is narrower.
    "svg.fonttype": "none",
    "font.family": ["DejaVu Sans", *sorted(_EAST_ASIAN_FONTS & set(fontManager.get_font_names())), "sans-serif"],
}


class _Chart(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows figures by itself only once pyplot has been used."""
        return render(self, "png")

    def _repr_svg_(self) -> str:
        """A notebook prefers this, and draws its text with the browser's fonts."""
        return render(self, "svg").decode()


def draw(result: Findings, section: Section, narrow: bool = False, titled: bool = True) -> Figure:
    """A `narrow` one is for a phone."""
    rows = rows_of(result, section)
    chart = section.chart
    with mpl.rc_context(_STYLE):
        figure = _Chart(figsize=(_NARROW if narrow else _WIDTH, 3.2), layout="constrained")
        if isinstance(chart, Intervals):
            _intervals(figure, rows, chart, equal_share(result))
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
        elif isinstance(chart, Scatter):
            _scatter(figure, rows, chart)
        if titled:
            figure.suptitle(section.title, x=0.01, horizontalalignment="left")
    return figure


def _is_narrow(figure: Figure) -> bool:
    return figure.get_figwidth() < _WIDTH


def _wrapped(figure: Figure, text: str) -> str:
    return textwrap.fill(text, 46 if _is_narrow(figure) else 90)


def render(figure: Figure, kind: str) -> bytes:
    image = io.BytesIO()
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The table beside the chart has the name in full.
        figure.savefig(image, format=kind, metadata={"Date": None, "Creator": None} if kind == "svg" else None)
    return image.getvalue()


def _labels(values: Any, longest: int = _LONGEST_LABEL) -> list[str]:
    texts = [printable(str(value)) for value in values]
    return [text if len(text) <= longest else text[: longest - 1] + "…" for text in texts]


def _folded(values: Any, width: int) -> list[str]:
    """Wrap the labels on two lines where one is too short."""
    lines = (
        textwrap.wrap(label.replace("=", "= "), width, max_lines=2, placeholder="…") for label in _labels(values, 99)
    )
    return ["\n".join(parts).replace("= ", "=") for parts in lines]


def _in_cell(value: float, is_rate: bool, room: float) -> str:
    if not is_rate:
        return f"{value:.1f}" if room > 24 else f"{value:.0f}"
    return f"{value:.1%}" if room > 44 else f"{value:.0%}" if room > 34 else f"{100 * value:.0f}"


def _matrix(figure: Figure, rows: pd.DataFrame, chart: Matrix) -> None:
    ys, xs = (sorted(set(rows[k])) if rows[k].dtype.kind == "i" else list(rows[k].unique()) for k in (chart.y, chart.x))
    narrow = _is_narrow(figure)
    side_by_side = len(xs) <= 4 and not narrow
    room = (2.5 if narrow else 5.5) * 72 / len(xs) / (len(chart.panels) if side_by_side else 1)  # A cell's, in points.
    shape = (1, len(chart.panels)) if side_by_side else (len(chart.panels), 1)
    figure.set_figheight((2.2 + (0.38 if narrow else 0.45) * len(ys)) * shape[0])
    for axes, (key, title) in zip(
        figure.subplots(*shape, sharey=True, squeeze=False).flat, chart.panels.items(), strict=True
    ):
        grid = rows.pivot_table(key, chart.y, chart.x).reindex(index=ys, columns=xs).to_numpy(float)
        least, most = np.nan_to_num([rows[key].min(), rows[key].max()])
        axes.imshow(grid, cmap="Blues", vmin=least, vmax=least + 1.6 * max(most - least, 0.02), aspect="auto")
        for (y, x), rate in np.ndenumerate(grid):
            text = _in_cell(rate, "is_rate" not in rows or bool(rows.is_rate.all()), room)
            axes.text(x, y, "" if np.isnan(rate) else text, ha="center", va="center", fontsize=min(10, room / 2.1))
        slant: Any = {"rotation": 90} if room < 40 else {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks(range(len(xs)), _labels(xs, 22), **slant if isinstance(xs[0], str) or room < 16 else {})
        axes.set_yticks(range(len(ys)), _folded(ys, 13 if narrow else 22))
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
        caption += f" Only the best and worst {_MOST_ROWS // 2} of {len(rows)} are drawn."
        rows = pd.concat([rows.head(_MOST_ROWS // 2), rows.tail(_MOST_ROWS // 2)])
    narrow = _is_narrow(figure)
    width = 24 if narrow else _LONGEST_LABEL
    parts = zip(*((_labels if len(labels) > 1 else _folded)(rows[key], width) for key in labels), strict=True)
    names = [(":\n" if narrow else ": ").join(name) for name in parts]
    stacked = any("\n" in name for name in names)
    figure.set_figheight(1.2 + 0.2 * narrow + (0.37 if stacked else 0.21) * len(rows))
    figure.supxlabel(_wrapped(figure, caption), fontsize=10)
    axes = figure.subplots()
    places = range(len(rows))
    axes.axvline(centre, color=_GREY, linestyle="--", linewidth=1)
    axes.hlines(places, rows.get("low", rows[value]), rows.get("high", rows[value]), color=_BLUE, linewidth=1.5)
    axes.plot(rows[value], places, "o", color=_BLUE, markersize=4)
    if earlier:
        axes.plot(rows[earlier], places, "o", color=_ORANGE, markersize=4, markerfacecolor="none")
    axes.set_yticks(places, names, fontsize=10 - narrow)
    # At least two points each way, so that noise among equals does not look like a gap.
    low, high = axes.get_xlim()
    axes.set(xlim=(min(low, centre - 0.02), max(high, centre + 0.02)))
    axes.set_ylim(max(len(rows), 1) - 0.4, -0.6)
    axes.xaxis.set_major_locator(MaxNLocator(3 if narrow else 7, steps=[1, 2, 5, 10]))
    axes.tick_params(axis="x", labeltop=len(rows) > 25)
    axes.grid()
    return axes


def _intervals(figure: Figure, rows: pd.DataFrame, chart: Intervals, even: float) -> None:
    caption = "Win rate, with its 95% interval. The dashed line is an equal share."
    _dots(figure, rows, "win_rate", [chart.label], even, caption).xaxis.set_major_formatter(PercentFormatter(1))


def _effects(figure: Figure, rows: pd.DataFrame, chart: Effects) -> None:
    rows = rows.assign(
        **{end: rows[key] for end, key in zip(("low", "high"), chart.interval, strict=True) if key in rows}
    )
    axes = _dots(figure, rows, chart.value, list(chart.labels), 0, chart.caption, chart.earlier)
    if chart.band:
        axes.axvspan(-chart.band, chart.band, color="#dfe7ee", zorder=0)
    axes.xaxis.set_major_formatter(FuncFormatter(_in_points))


def _in_points(fraction: float, _: object) -> str:
    return f"{round(100 * fraction, 6):+g}" if abs(fraction) > 1e-9 else "0"


def _scatter(figure: Figure, rows: pd.DataFrame, chart: Scatter) -> None:
    """The names stand in a column at the side, where they can cover neither each other nor the dots."""
    figure.set_figheight(4.4)
    axes = figure.subplots()
    narrow = _is_narrow(figure)
    rows = rows.dropna(subset=[chart.x, "effect"])
    axes.axhspan(-chart.band, chart.band, color="#dfe7ee", zorder=0)
    axes.axhline(0, color=_GREY, linewidth=0.8)
    axes.plot(rows[chart.x], rows.effect, "o", color=_BLUE, markersize=4, alpha=0.7)
    named = rows[rows.named].sort_values("effect", kind="stable")
    axes.plot(rows[chart.x][rows.flagged], rows.effect[rows.flagged], "o", color=_ORANGE, markersize=5)
    line: Any = {"arrowstyle": "-", "color": "#aaaaaa", "linewidth": 0.6, "relpos": (0, 0.5), "patchA": None}
    for n, (name, *dot) in enumerate(
        zip(_labels(named.name, 13 if narrow else 24), named[chart.x], named.effect, strict=True)
    ):
        place = (1.04, (n + 0.5) / len(named))
        axes.annotate(name, tuple(dot), place, textcoords="axes fraction", va="center", fontsize=9, arrowprops=line)
    if chart.is_effect:
        axes.axline((0, 0), slope=1, color=_GREY, linestyle="--", linewidth=1)
        axes.xaxis.set_major_formatter(FuncFormatter(_in_points))
    axes.xaxis.set_major_locator(MaxNLocator(4 if narrow else 8, steps=[1, 2, 5, 10], integer=not chart.is_effect))
    axes.yaxis.set_major_formatter(FuncFormatter(_in_points))
    axes.set(
        xlabel=textwrap.fill(_labels([chart.x_label], 50)[0], 26 if narrow else 60),
        ylabel=_labels([chart.y_label], 44)[0],
    )
    axes.grid()


def _curve(figure: Figure, rows: pd.DataFrame, chart: Curve) -> None:
    axes = figure.subplots()
    numeric = pd.api.types.is_numeric_dtype(rows[chart.x])
    if numeric:
        rows = rows.sort_values(chart.x)
    x = rows[chart.x] if numeric else _labels(rows[chart.x], 18)
    axes.vlines(x, rows.low, rows.high, color=_BLUE, linewidth=1.5)
    axes.plot(x, rows.value, "o-" if numeric else "o", color=_BLUE, markersize=4, linewidth=1)
    if chart.target is not None:
        axes.axhline(chart.target, color=_GREY, linestyle="--", linewidth=1)
    axes.set(xlabel=_labels([chart.x], 60)[0], ylabel=_labels([chart.y_label], 36)[0])
    if numeric:
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    if rows.is_rate.all():
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid()


def _bars(figure: Figure, rows: pd.DataFrame, chart: Bars) -> None:
    axes = figure.subplots()
    if len(rows) > 12:
        rows = rows[rows[chart.y].abs() > 1e-7]
    axes.bar(rows[chart.x], rows[chart.y], color=_BLUE, edgecolor=_BLUE, linewidth=0.5)
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    if pd.api.types.is_numeric_dtype(rows[chart.x]):
        axes.set_xlim(*(np.array(axes.get_xlim()) + np.array([-2, 2]) * (len(rows) < 3)))
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    elif _is_narrow(figure):
        axes.tick_params(axis="x", labelsize=9)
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
        if chart.spread:
            for low, high in (("p10", "p90"), ("p25", "p75")):
                axes.fill_between(part[chart.x], part[low], part[high], color=colour, alpha=0.14, linewidth=0)
        lines += axes.plot(part[chart.x], part["mean"], color=colour, marker=marker, markersize=4)
    labels = _labels((group[:1].upper() + group[1:] for group in groups), 19 if _is_narrow(figure) else 24)
    title = "Mean" + (", with the middle 50% and 80%" if chart.spread else "")
    across = 2 if _is_narrow(figure) else 3
    figure.legend(lines, labels, title=title, loc="outside lower center", ncols=across, columnspacing=1)
    figure.set_figheight(4.8 + 0.25 * -(-len(groups) // across))
    axes.set(ylabel=chart.y_label, ylim=(0 if rows["mean"].min() >= 0 else None, None))
    axes.grid(axis="y")
    for strip in strips:
        running = rows.drop_duplicates(chart.x)
        strip.bar(running[chart.x], running.games / games, color="#bbbbbb")
        strip.set(ylabel="Games\nrunning", ylim=(0, 1))
        strip.yaxis.set_major_formatter(PercentFormatter(1))
    figure.axes[-1].set_xlabel(chart.x.capitalize())
    figure.axes[-1].xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
