"""Small runs beside a run: the same games with one thing changed in the packed record."""

from typing import Any

from sim.base.statistics import paired, wilson


def rate_of(won: Any) -> dict[str, float]:
    low, high = wilson(won.sum(), len(won))
    return {"games": len(won), "win_rate": won.mean(), "low": float(low), "high": float(high)}


def gain_of(before: Any, after: Any) -> dict[str, float]:
    """Estimate a gain from whether each game was won without and with a change."""
    gain, low, high = paired(int(after.sum()) - int(before.sum()), int((after != before).sum()), len(before))
    rates = {"games": len(before), "before": before.mean(), "after": after.mean()}
    return rates | {"gain": gain, "low": low, "high": high}
