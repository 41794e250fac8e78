"""Playing until each target passes or fails, and finding the edits behind a failure."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import median
from typing import Any

from sim.analysis.rating.ways import PICKED, band_of
from sim.base.errors import BadInput, hint, quoted
from sim.base.statistics import z_for
from sim.contract.game import Match
from sim.gating.readings import FIRST_LOOK_SHARE, Dominance, DrawnOrder, Flags, Reading, Source, sources_of
from sim.gating.targets import Band, GameTargets
from sim.loading.matches import varied
from sim.running.sampler import Sampler
from sim.running.watch import LEAST_FINISHED
from sim.sheets.rows.table_spec import LABELS

PASSED = "passed"
FAILED = "failed"
UNCLEAR = "unclear"
EXCEPTED = "excepted"
_LOOKS = (1 / FIRST_LOOK_SHARE, 1 / 32, 1 / 16, 1 / 8, 3 / 16, 1 / 4, 3 / 8, 1 / 2, 1)
_FALSE_PASS = 0.05  # For each check that is just outside its band. These do not add up, as false alarms do.
_MOST_SUSPECTS = 8
_SUSPECT_GAMES = 100_000
_NEVER_DRIFT = (Dominance, DrawnOrder, Flags)
_WAYS = 16  # The most in which one card is measured.


class UnknownCheck(Exception):
    pass


@dataclass(frozen=True)
class Check:
    """One target, judged. `source` is the reading's name. For drift, `reading` is the change in it since the baseline.

    If it is `withheld`, that says why its figure gives no verdict. One that `is_disputed` is unclear because the
    trainings of the bot disagree, which more games do not cure.
    """

    game: str
    name: str
    source: str
    reading: Reading
    band: Band
    games: int
    reason: str | None = None
    causes: tuple[str, ...] = ()
    withheld: str = ""
    is_disputed: bool = False

    @property
    def verdict(self) -> str:
        if self.withheld:
            return UNCLEAR
        (least, most) = self.band
        low = self.reading.low
        high = self.reading.high
        return FAILED if low > most or high < least else PASSED if least <= low and high <= most else UNCLEAR

    @property
    def status(self) -> str:
        return EXCEPTED if self.reason and self.verdict != PASSED else self.verdict

    @property
    def excess(self) -> float:
        """How far it is outside its band, in a measure that ranks unlike checks."""
        beyond = max(self.reading.value - self.band[1], self.band[0] - self.reading.value)
        return beyond / max(abs(self.reading.value), 1) if self.reading.unit == "number" else beyond


def names_over(check: str) -> list[str]:
    """List the names by which an exception can refer to a check: its own, its card's flags, and its whole target."""
    parts = check.split(".")
    return [check, *([".".join(parts[:2])] if parts[0] == "flags" else []), parts[0]]


def drifts(name: str) -> bool:
    return name == "rounds" or name.startswith(("card_power.", "metrics.player_"))


def _drift(name: str, now: Reading, then: list[float], z: float) -> Reading:
    """Rounds drift by a share of themselves, and rates by points."""
    scale = max(then[0], 1e-9) if name == "rounds" else 1
    change = (now.value - then[0]) / scale
    error = math.hypot(now.error, then[1]) / scale
    # Neither side of the interval is narrower than the reading's own, which allows for skew.
    low, high = (math.hypot(end - now.value, z * then[1]) / scale for end in (now.low, now.high))
    return Reading(
        f"Drift in {now.label[0].lower()}{now.label[1:]}",
        "percent" if name == "rounds" else "points",
        change,
        change - low,
        change + high,
        error,
    )


def _aligned(baseline: dict[str, list[float]], readings: dict[str, Reading]) -> dict[str, list[float]]:
    """Shift the cards of each kind alike, so that the typical one has not drifted.

    Power is beside the median card. That may now be another one, and a baseline may have had the mean instead.
    """
    changes = defaultdict[str, dict[str, float]](dict)
    for name, reading in readings.items():
        if reading.kind and name in baseline:
            changes[reading.kind][name] = reading.value - baseline[name][0]
    shifts = {name: median(own.values()) for own in changes.values() if len(own) > 2 for name in own}
    return {name: [value + shifts.get(name, 0), error] for name, (value, error) in baseline.items()}


def _checks(targets: GameTargets, source: Source, baseline: dict[str, list[float]], alpha: float) -> Iterator[Check]:
    def check(name: str, of: str, reading: Reading, band: Band) -> Check:
        reason = next(filter(None, map(targets.exceptions.get, names_over(name))), None)
        return Check(targets.game, name, of, reading, band, source.games, reason)

    readings = source.read(alpha)
    baseline = _aligned(baseline, readings)
    for name, reading in readings.items():
        if band := targets.band_of(name):
            if reading.scale:
                band = band_of(reading.scale, band[1], *reading.band)
            percent = name.startswith("metrics.") and reading.unit == "rate"
            yield check(name, name, reading, (band[0] / 100, band[1] / 100) if percent else band)
        drift = "rounds_drift" if name == "rounds" else f"drift.{name.removeprefix('metrics.')}"
        if drifts(name) and name in baseline and (band := targets.band_of(drift)):
            yield check(drift, name, _drift(name, reading, baseline[name], z_for(alpha, 1)), band)


def of_both(strict: Check, loose: Check) -> Check:
    """Join two judgments of a check. It fails by its strict interval, and passes by its loose one."""
    if loose.verdict == PASSED:
        return loose
    value = strict.reading.value
    (least, most) = strict.band
    unsettled = (loose if least <= value <= most else strict).reading.unsettled
    is_disputed = strict.verdict == UNCLEAR and min(abs(value - least), abs(value - most)) < unsettled
    return replace(strict, is_disputed=is_disputed)


def _with_doubts(check: Check, stalled: bool) -> Check:
    """Games that do not finish show only that they do not, and that they are too long."""
    too_long = check.source == "rounds" and check.reading.low > check.band[1]
    if stalled and check.source != "unfinished" and not too_long:
        return replace(check, withheld="most of the games did not finish")
    if check.reading.untested:
        return replace(check, withheld="the bots never used it, or most of its games did not finish")
    return check


def _wanted(targets: GameTargets, kind: type[Source], baseline: dict[str, list[float]]) -> bool:
    named = {name.partition(".")[0] for name in targets.bands}
    drifting = bool(baseline) and ("drift" in named or ("rounds_drift" in named and "rounds" in kind.kinds))
    return bool(named & set(kind.kinds)) or (drifting and kind not in _NEVER_DRIFT)


def judge(
    match: Match, targets: GameTargets, baseline: dict[str, list[float]], sampler: Sampler, alpha: float
) -> list[Check]:
    """Chance alone fails any check, at any look, at most `alpha` of the time. A check that has failed stays so.

    One that has passed is judged again with the others, since a disagreement of the trainings shows only late.
    """
    most_checks = 2 * (len(match.content.rows) + len(match.players)) + 64
    most_checks += _WAYS * len(match.content.rows) if "flags" in targets.bands else 0
    each = alpha / (most_checks * len(_LOOKS))
    checks = dict[str, Check]()
    known = set[str]()
    for kind in (kind for kind in sources_of(match) if _wanted(targets, kind, baseline)):
        source = kind(match, sampler)
        watch = sampler.watch
        played = watch.games
        finished = watch.finished
        for games in sorted({math.ceil(targets.budget * part) for part in _LOOKS}):
            source.play_to(games)
            strict, loose = (
                _checks(targets, source, baseline, a) for a in (each, max(each, 2 * _FALSE_PASS / len(_LOOKS)))
            )
            fresh = [of_both(*pair) for pair in zip(strict, loose, strict=True)]
            stalled = watch.finished - finished < LEAST_FINISHED * (watch.games - played)
            fresh = [_with_doubts(check, stalled) for check in fresh]
            # The band of a card that is picked is itself measured, so that may move.
            failed = {name for name, c in checks.items() if c.verdict == FAILED and c.reading.scale != PICKED}
            checks |= {c.name: c for c in fresh if c.name not in failed}
            # So few games may not have dealt every card yet.
            waiting = (c for c in fresh if checks[c.name].status == UNCLEAR and not (stalled and c.withheld))
            if games >= 100 * len(match.content.rows) and not any(waiting):
                break
        known |= set(source.read(each))
    for name in (name for name in targets.bands if name.startswith("metrics.") and name not in known):
        metrics = [other.removeprefix("metrics.") for other in sorted(known) if other.startswith("metrics.")]
        raise UnknownCheck(f"there is no metric {quoted(name := name.removeprefix('metrics.'))}. {hint(name, metrics)}")
    return list(checks.values())


def baseline_of(match: Match, sampler: Sampler, games: int) -> dict[str, list[float]]:
    readings: dict[str, Reading] = {}
    for kind in (kind for kind in sources_of(match) if kind not in _NEVER_DRIFT):
        source = kind(match, sampler)
        source.play_to(games)
        readings |= source.read(1e-4)
    return {name: [round(r.value, 6), round(r.error, 6)] for name, r in readings.items() if drifts(name)}


def _key(edit: dict[str, Any]) -> str:
    return f"{edit['id']}.{edit['field']}".lstrip(".")


def _subject(reading: str) -> str:
    return reading.partition(".")[2].partition(".")[0]


def _described(edits: list[dict[str, Any]]) -> str:
    return ", ".join(f"{_key(edit)} from {edit['before']} to {edit['after']}" for edit in edits)


def with_causes(match: Match, checks: list[Check], edits: list[dict[str, Any]], sampler: Sampler) -> list[Check]:
    """Each card's or setting's edits are undone in turn, on the same games. Those that help a check are blamed."""
    failed = [check for check in checks if check.status == FAILED]
    groups: dict[str, list[dict[str, Any]]] = {}
    for edit in edits:
        groups.setdefault(edit["id"] or edit["field"], []).append(edit)
    if not failed or not groups:
        return checks
    kinds = [
        kind for kind in sources_of(match) if any(check.source.partition(".")[0] in kind.kinds for check in failed)
    ]

    def read(deck: Match) -> dict[str, Reading]:
        sources = [kind(deck, sampler) for kind in kinds]
        for source in sources:
            source.play_to(min(_SUSPECT_GAMES, max(check.games for check in failed)))
        return {name: reading for source in sources for name, reading in source.read(1e-4).items()}

    own = {_subject(check.source) for check in failed}
    undone = {}
    for key in sorted(
        groups,
        key=lambda key: (
            all(edit["field"] in LABELS for edit in groups[key]),  # Seldom a cause, though names can set an order.
            key not in own,
            bool(groups[key][0]["id"]),
        ),
    )[:_MOST_SUSPECTS]:
        with suppress(BadInput):  # A card that is gone, or a strategy, cannot be put back.
            changes = {_key(edit): edit["before"] for edit in groups[key]}
            undone[key] = read(varied(match, changes))
    now = read(match) if undone else {}

    def causes(check: Check) -> tuple[str, ...]:
        name = check.source
        sign = 1 if check.reading.value > check.band[1] else -1
        helps = {
            key: sign * (now[name].value - then[name].value)
            for key, then in undone.items()
            if name in then and name in now
        }
        enough = max([0.25 * max(helps.values(), default=0), 2 * now[name].error if name in now else 0])
        blamed = sorted((key for key in helps if helps[key] > enough), key=lambda key: -helps[key])
        untried = [key for key in groups if key not in undone]
        keys = blamed or [key for key in untried if key == _subject(name)] or untried[:_MOST_SUSPECTS]
        return tuple(_described(groups[key]) for key in keys)

    return [replace(check, causes=causes(check)) if check.status == FAILED else check for check in checks]
