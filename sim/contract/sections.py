"""How a game asks for its tables to be shown. The terminal and the report draw from these descriptions alone."""

from dataclasses import dataclass
from typing import Literal

# The last five go by the row's `is_rate`: a value, a change in it, an interval of each, and a relative change.
Style = Literal[
    "text",
    "count",
    "number",
    "signed",
    "rate",
    "points",
    "interval",
    "margins",
    "metric",
    "change",
    "metrics",
    "changes",
    "relative",
]


@dataclass(frozen=True)
class Column:
    """An `interval` column shows the table's `low` and `high` as rates, and `margins` as points.

    Those marked `wide` are left out of the terminal. A page explains it by `about`, unless its label is a common one.
    """

    key: str
    label: str
    style: Style = "text"
    wide: bool = False
    about: str = ""


@dataclass(frozen=True)
class Intervals:
    """Each row's win rate with its interval, beside the players' mean."""

    label: str


@dataclass(frozen=True)
class Effects:
    """Each row's `value` in points, with its interval, beside zero. Its `labels` are joined to name it.

    A `band` round zero is shaded, and an `earlier` value is drawn as a ring.
    """

    labels: tuple[str, ...]
    value: str
    caption: str
    interval: tuple[str, str] = ("low", "high")
    band: float = 0
    earlier: str | None = None


@dataclass(frozen=True)
class Curve:
    """A chart of `value` with its interval over the column `x`."""

    x: str
    y_label: str
    target: float | None


@dataclass(frozen=True)
class Bars:
    x: str
    y: str
    x_label: str
    y_label: str


@dataclass(frozen=True)
class Bands:
    """Each `group`'s `mean` and its `spread` from `p10` to `p90`, over a strip with the `games` still running.

    With no `groups`, all are drawn. A mean that rests on only some of those games has their number as `observed`.
    """

    x: str
    groups: tuple[str, ...]
    y_label: str
    spread: bool = True


@dataclass(frozen=True)
class Matrix:
    """A grid for each of `panels`, which maps a column to its title. It holds rates, unless `is_rate` says not."""

    y: str
    x: str
    y_label: str
    x_label: str
    panels: dict[str, str]


@dataclass(frozen=True)
class Scatter:
    """Each card's `effect` over the column `x`. Those that are `named` have their names beside the chart.

    If `x` is an effect too, the line on which the two agree is drawn.
    """

    x: str
    x_label: str
    y_label: str
    is_effect: bool
    band: float


@dataclass(frozen=True)
class Section:
    """How one table of a result is shown.

    `name` is what `Result.plot` takes. `brief` is how many rows the terminal shows; None is all of them.

    Those are the `top` ones, or else some from each end. With a `grid` (row, column, rate) it shows that instead.

    A section whose table is missing or has too few rows is left out, and so is a column that its table lacks.
    """

    name: str
    title: str
    about: str
    table: str
    columns: tuple[Column, ...]
    chart: Intervals | Effects | Curve | Bars | Bands | Matrix | Scatter | None = None
    only: tuple[str, str] | None = None
    best_first: str | None = None
    brief: int | None = None
    folded: bool = False
    top: bool = False
    grid: tuple[str, str, str] | None = None
    fewest_rows: int = 1


SHARE = (Column("count", "Count", "count"), Column("rate", "Share", "rate"), Column("low", "95% interval", "interval"))
GAIN = (Column("gain", "Gain", "points"), Column("low", "95% interval", "margins"))
WIN_RATE = (Column("win_rate", "Win rate", "rate"), Column("low", "95% interval", "interval"))
