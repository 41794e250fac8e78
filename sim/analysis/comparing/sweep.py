"""What should this number be?"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import pandas as pd

from sim.analysis.metrics import Metric, Pairing, metrics_of, shown
from sim.analysis.shared.found import Found, listed
from sim.base import arguments
from sim.base.errors import hint, quoted, refusal
from sim.contract.capabilities import teams_of
from sim.contract.game import Match
from sim.contract.sections import Column, Curve, Matrix, Section
from sim.loading.matches import seat_with, varied
from sim.running.journal import Journal
from sim.running.sampler import Sampler
from sim.running.watch import LEAST_FINISHED

_UNFINISHED = "endings.unfinished"
_EXTREMES = {"max": ("highest", 1), "min": ("lowest", -1)}


def _metric(match: Match, keys: Sequence[str], name: str | None) -> Metric:
    """Find the metric of this name.

    By default: the wins of the first dealt card or bot that is varied; else what the players would notice.
    """
    metrics = metrics_of(match)
    cards = [f"{key.rpartition('.')[0].casefold()}.win_rate" for key in keys]
    cards += [f"player_{seat_with(match.players, key, '--vary') + 1}.win_rate" for key in keys if "@" in key]
    usual = (
        "mean_rounds"
        if match.game.design.dealt and not match.chosen and len(set(teams_of(match))) > 1
        else "player_1.win_rate"
    )
    name = name.strip().casefold() if name else next((card for card in cards if card in metrics), usual)
    if name not in metrics:
        raise refusal("--metric", f"there is no metric {quoted(name)}. {hint(name, metrics)}")
    return metrics[name]


def _measured(match: Match, sampler: Sampler, metric: Metric, games: int) -> dict[str, float]:
    pairing = Pairing(sampler, match, only=(metric.name, "mean_rounds", _UNFINISHED))
    pairing.extend(range(games))
    values = pairing.values()
    beside = {"mean_rounds": values.value["mean_rounds"], "unfinished": values.value.get(_UNFINISHED, 0.0)}
    return {**values.reindex([metric.name]).iloc[0].to_dict(), **beside}  # type: ignore[dict-item]


def sweep(
    match: Match,
    sampler: Sampler,
    games: int,
    vary: Mapping[str, Sequence[Any]],
    name: str | None,
    aim: object,
    journal: Journal,
) -> Found:
    metric = _metric(match, list(vary), name)
    keys = list(vary)
    if aim is None and name is None and any("@" in key for key in keys):
        aim = "max"
    extreme = _EXTREMES.get(str(aim).strip().casefold())
    target = None if aim is None or extreme else arguments.target(aim, metric.is_rate)
    cells = [dict(zip(keys, values, strict=True)) for values in product(*vary.values())]
    # Any value that is refused is refused before a game is played.
    seats = {len(set(teams_of(varied(match, cell, option="--vary")))) for cell in cells}
    if aim is None and metric.name.endswith(".win_rate") and len(seats) == 1 and seats != {1}:
        target = 1 / seats.pop()
    facts: dict[str, Any] = {"games": games, "metric": metric.name, "target": target, "nearest": None}
    sections = (_section(keys, metric, target),)
    rows = []
    fresh = sampler.fresh()

    def measure(cell: dict[str, Any], where: Sampler) -> dict[str, float]:
        return journal.kept([where.seed, cell], lambda: _measured(varied(match, cell), where, metric, games))

    try:
        for cell in cells:
            rows.append(cell | measure(cell, sampler) | {"is_rate": metric.is_rate})
        table = pd.DataFrame(rows)
        nearest = None
        sound = (1 - table.unfinished >= LEAST_FINISHED) | (metric.name == _UNFINISHED)
        if (extreme or target is not None) and table.value.nunique() > 1 and table.value[sound].notna().any():
            values = table.value.where(sound)
            nearest = cells[(extreme[1] * values if extreme else -(values - (target or 0)).abs()).argmax()]
            confirmed = measure(nearest, fresh)
    except KeyboardInterrupt as stop:
        if not rows:
            raise
        journal.stop = stop
        stopped = f"Stopped after {len(rows)} of {len(cells)} values."
        return Found(stopped, [], {"sweep": pd.DataFrame(rows)}, sections, facts)
    span = _span(metric, table.value[sound] if sound.any() else table.value)
    finding = span
    notes = []
    if target is None and not extreme:
        notes.append("Give a --target to find the value that comes nearest to it.")
    if nearest:
        value, low, high = (shown(confirmed[key], metric.is_rate) for key in ("value", "low", "high"))
        reached = f"gives the {extreme[0]}" if extreme else f"comes nearest to {shown(target or 0, metric.is_rate)}"
        finding = f"{_spelled(nearest)} {reached}: {value} on fresh games ({low} to {high})."
        notes = [span]
        best = table.iloc[cells.index(nearest)]
        close = [_spelled(cells[i]) for i in table.index[sound & (table.high >= best.low) & (table.low <= best.high)]]
        if extreme and len(close) > 1:
            notes.append(f"The intervals of {listed(close)} overlap, so any of them may be the {extreme[0]}.")
        if target is not None and not table.low[sound].min() <= target <= table.high[sound].max():
            notes.append("The target lies outside this range.")
        facts |= {"nearest": nearest, "confirmed": confirmed | {"seed": fresh.seed}}
    if sound.any() and not sound.all():
        stalled = (_spelled(cells[i]) for i in sound.index[~sound])
        notes.append(f"Most games did not finish at {listed(stalled)}, so nothing is concluded there.")
    return Found(finding, notes, {"sweep": table}, sections, facts, sifted=bool(sound.any()))


def _span(metric: Metric, values: "pd.Series[float]") -> str:
    if values.isna().all():
        return f"{metric.label} could not be measured at any of the values."
    least, most = (shown(value, metric.is_rate) for value in (values.min(), values.max()))
    span = f"{metric.label} ranges from {least} to {most}." if least != most else f"{metric.label} stays at {least}."
    return f"{span} At some of the values it could not be measured." if values.isna().any() else span


def _spelled(cell: Mapping[str, Any]) -> str:
    return " with ".join(f"{key}={value}" for key, value in cell.items())


def _section(keys: list[str], metric: Metric, target: float | None) -> Section:
    columns = (Column("value", metric.label, "metric"), Column("low", "95% interval", "metrics"))
    rounds = (Column("mean_rounds", "Rounds", "number"),) if metric.name != "mean_rounds" else ()
    y = keys[0]
    x = keys[-1]
    chart = Curve(keys[0], metric.label, target) if len(keys) == 1 else Matrix(y, x, y, x, {"value": metric.label})
    about = "Every value is played on the same games."
    return Section("sweep", "Sweep", about, "sweep", (*(Column(key, key) for key in keys), *columns, *rounds), chart)
