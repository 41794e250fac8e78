"""The sentence that says what a chart shows."""

from typing import Any

from sim.analysis.shared.found import listed
from sim.base.statistics import Z95, z_for
from sim.contract.sections import Bands, Bars, Curve, Effects, Intervals, Matrix, Scatter, Section
from sim.rendering.cells import cells_of, points


def _column(section: Section, key: str) -> Any:
    return next((column for column in section.columns if column.key == key), None)


def _named(section: Section, row: Any, key: str) -> str:
    """A bare number says nothing without its heading."""
    column = _column(section, key)
    return f"{column.label.lower()} {row[key]:g}" if column and not isinstance(row[key], str) else str(row[key])


def _figure(section: Section, rows: Any, label: Any, key: str) -> str:
    return cells_of(rows.loc[[label]], [_column(section, key)])[0][0]


def _are_clear(rows: Any, value: str, bounds: tuple[str, str], centre: float, corrected: bool) -> Any:
    """Which rows differ from the centre by more than chance explains among so many."""
    low, high = (rows.get(key, rows[value]) for key in bounds)
    reach = 1 if corrected else z_for(0.05, len(rows)) / Z95
    return (rows[value] - reach * (rows[value] - low) > centre) | (rows[value] + reach * (high - rows[value]) < centre)


def _of_intervals(section: Section, rows: Any, chart: Intervals, even: float) -> str:
    if len(rows) == 1:
        return f"The win rate of {_named(section, rows.iloc[0], chart.label)} is {rows.win_rate.iloc[0]:.1%}."
    if not _are_clear(rows, "win_rate", ("low", "high"), even, False).any():
        return f"None is clearly above or below an equal share, which is {even:.1%}."
    are_unlike = "spec" in rows and rows.spec.nunique() > 1
    shared = " Players can win together." if "spec" in rows and rows.win_rate.sum() > 1.001 else ""
    best, worst = (
        f"{_named(section, row, chart.label)}{f', as {row.spec}' if are_unlike else ''} ({row.win_rate:.1%})"
        for row in (rows.loc[rows.win_rate.idxmax()], rows.loc[rows.win_rate.idxmin()])
    )
    return f"The win rate is highest for {best} and lowest for {worst}, where {even:.1%} is an equal share.{shared}"


def _of_effects(section: Section, rows: Any, chart: Effects) -> str:
    is_corrected = any(column.label == "Corrected interval" for column in section.columns)
    clear = rows[_are_clear(rows, chart.value, chart.interval, 0, is_corrected)].sort_values(chart.value)
    if clear.empty:
        return "None differs from zero by more than chance explains."

    def told(row: Any) -> str:
        return f"{' with '.join(str(row[key]) for key in chart.labels)}, at {points(row[chart.value])} points"

    ends = [f"The largest gain is that of {told(clear.iloc[-1])}."] if clear[chart.value].iloc[-1] > 0 else []
    if clear[chart.value].iloc[0] < 0:
        ends += [f"The largest loss is that of {told(clear.iloc[0])}."]
    unclear = len(rows) - len(clear)
    return " ".join([*ends, *([f"Chance could explain {unclear} of the {len(rows)}."] if unclear else [])])


def _of_bars(rows: Any, chart: Bars) -> str:
    if chart.x != "rounds":
        top = rows.loc[rows[chart.y].idxmax()]
        return f"Most often the {chart.x_label.lower()} is “{top[chart.x]}”, in {top[chart.y]:.1%} of games."
    early, middle, late = (rows.rounds[rows[chart.y].cumsum() >= share].iloc[0] for share in (0.1, 0.5, 0.9))
    if early == late:
        return f"At least eight games in ten end in round {middle}."
    return f"Half of the games are over by round {middle}, and eight in ten end in rounds {early} to {late}."


def _pulling_ahead(rows: Any) -> str:
    """Winners have pulled ahead once the middle one of them has more than three losers in four."""
    if not {"winners", "losers"} <= set(rows.group):
        return ""
    winners, losers = (rows[rows.group == group].set_index("round") for group in ("winners", "losers"))
    is_ahead = (winners.p50 - losers.p75 > 0)[winners.games >= winners.games.max() / 2]
    if not is_ahead.any():
        return "In most games the winner does not pull ahead until the end. "
    return f"Winners pull ahead in round {is_ahead.idxmax()}. "


def _of_bands(section: Section, rows: Any, chart: Bands) -> str:
    if chart.groups:
        rows = rows[rows.group.isin(chart.groups)]
    at = rows[rows.games >= rows.games.max() / 2][chart.x].max()
    means = rows[rows[chart.x] == at]
    figures = (f"{_figure(section, means, label, 'mean')} for {means.group[label]}" for label in means.index)
    reached = ", the last that half of the games reach" if rows.games.min() < rows.games.max() else ""
    return f"{_pulling_ahead(rows)}At the end of {chart.x} {at}{reached}, the mean is {listed(figures, 6)}."


def _cell_of(row: Any, chart: Matrix) -> str:
    if chart.x_label == "Against":
        return f"{row[chart.y]} against {row[chart.x]}"
    return f"{chart.y_label.lower()} {row[chart.y]} and {chart.x_label.lower()} {row[chart.x]}"


def _of_matrix(section: Section, rows: Any, chart: Matrix) -> str:
    key, title = next(iter(chart.panels.items()))
    highest, lowest = (
        f"{_figure(section, rows, label, key)} for {_cell_of(rows.loc[label], chart)}"
        for label in (rows[key].idxmax(), rows[key].idxmin())
    )
    return f"“{title}” is highest at {highest}, and lowest at {lowest}."


def _of_curve(section: Section, rows: Any) -> str:
    first, last = (_figure(section, rows, label, "value") for label in rows.index[[0, -1]])
    moved = rows.low.iloc[-1] > rows.high.iloc[0] or rows.high.iloc[-1] < rows.low.iloc[0]
    return f"It goes from {first} to {last}, which chance {'does not' if moved else 'may'} explain."


def _of_scatter(rows: Any) -> str:
    if len(flagged := rows[rows.flagged].name):
        return f"Out of line: {listed(flagged, 8)}."
    furthest = listed(rows.name[rows.effect.abs().nlargest(3).index])
    return f"No card is shown to be out of line. The furthest from zero are {furthest}."


def conclusion(section: Section, rows: Any, even: float) -> str:
    """Say in a sentence what a chart shows. `even` is an equal share of the wins."""
    match chart := section.chart:
        case Intervals() if len(rows := rows.dropna(subset="win_rate")):
            return _of_intervals(section, rows, chart, even)
        case Effects():
            return _of_effects(section, rows.dropna(subset=chart.value), chart)
        case Bars():
            return _of_bars(rows, chart)
        case Bands():
            return _of_bands(section, rows, chart)
        case Matrix():
            return _of_matrix(section, rows, chart)
        case Curve():
            return _of_curve(section, rows)
        case Scatter():
            return _of_scatter(rows)
    return ""
