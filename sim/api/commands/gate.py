"""The command `gate`."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.api.executors import executor_of, sampler_for
from sim.api.results.classes import Verdict
from sim.base import arguments
from sim.base.arguments import Count, PathArg
from sim.base.errors import BadInput, Problem, hint, quoted, refusal
from sim.base.files import user_path
from sim.gating.baseline import add_baselines, add_history, read_baseline, save
from sim.sheets.formats.text import read_bytes

if TYPE_CHECKING:
    from sim.contract.game import Match
    from sim.gating.judging import Check
    from sim.gating.targets import GameTargets, Targets
    from sim.running.sampler import Sampler

DEFAULT_TARGETS = "reports/balance.toml"
BASELINE = "baseline.json"
HISTORY = "history.jsonl"
OUT = "gate"
Chosen = list[tuple["GameTargets", "Match"]]
Samplers = Callable[["Match"], AbstractContextManager["Sampler"]]


def gate(
    game: PathArg | None = None,
    /,
    games: Count | None = None,
    *,
    targets: PathArg = DEFAULT_TARGETS,
    accept: bool = False,
    out: PathArg | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Verdict:
    """Check one game, or all that have `targets`, playing until each passes or fails or `games` are spent.

    The baseline and the history lie beside `targets`, and so does the folder `gate`, unless `out` names another for
    `summary.md` and `junit.xml`. With `accept`, the games as they are now become the baseline, and nothing is judged.
    """
    from sim.gating import summary
    from sim.gating.targets import read_targets

    path = user_path(targets)
    seed = arguments.seed(seed)
    every = read_targets(path)
    folder = path.with_name(OUT) if out is None else user_path(out)
    chosen = [(own, _prepared(every, own)) for own in _chosen(every, game, games, players, cards, set)]
    baselines = read_baseline(path.with_name(BASELINE))
    if accept and (players or cards is not None or set):
        fix = f"Write them in {path}, or in the cards."
        raise refusal("--accept", f"--player, --cards and --set are for one run. {fix}")
    for name, mark in summary.MARKS.items():
        if (folder / name).is_file() and mark.encode() not in read_bytes(folder / name, name)[:200]:
            raise refusal(folder / name, "is not the gate's, so it is left alone. Choose another folder with --out.")
    with executor_of(threads, cluster) as executor:
        samplers = partial(sampler_for, seed=seed, threads=threads, cluster=executor)
        if accept:
            return _accept(chosen, samplers, baselines, path.with_name(BASELINE))
        verdict, history = _judge(every, chosen, samplers, baselines, folder)
    if not (players or cards is not None or set or games):  # A trial is no part of the record.
        add_history(path.with_name(HISTORY), history)
    return verdict


def _accept(chosen: Chosen, samplers: Samplers, earlier: dict[str, Any], path: Path) -> Verdict:
    from sim.analysis.shared.edits import edits_since, fields_of
    from sim.analysis.shared.found import listed
    from sim.analysis.shared.mishaps import warnings_from
    from sim.gating import judging
    from sim.loading.matches import content_hash

    baselines = {}
    warnings = []
    edits = []
    for own, match in chosen:
        if stored := earlier.get(own.game, {}).get("fields"):
            edits += [{"game": own.game} | edit for edit in edits_since(stored, match)]
        with samplers(match) as sampler:
            # On other games than the gate's own, since the two are compared as independent.
            readings = judging.baseline_of(match, sampler.fresh(), own.budget)
        baselines[own.game] = {"content_hash": content_hash(match), "readings": readings, "fields": fields_of(match)}
        notes = (*match.doubts, *warnings_from(match, sampler.watch), *_too_rough(own, readings))
        warnings += [f"{own.game}: {note}" for note in notes]
    add_baselines(path, baselines)
    finding = f"The baseline of {', '.join(own.game for own, _ in chosen)} is accepted, with no check of the targets."
    finding += f" Cards: {', '.join(match.content.source for _, match in chosen)}."
    if edited := dict.fromkeys(edit["id"] or edit["field"] for edit in edits):
        finding += f" These differ from the last baseline: {listed(edited, 12)}."
    return Verdict("accepted", finding, [], edits, warnings, [str(path)])


def _judge(
    every: "Targets", chosen: Chosen, samplers: Samplers, baselines: dict[str, Any], folder: Path
) -> tuple[Verdict, list[dict[str, Any]]]:
    """Judge the chosen games. Returns the verdict, and the entries for the history."""
    from sim.analysis.shared.edits import edits_since
    from sim.analysis.shared.mishaps import warnings_from
    from sim.gating import judging, summary
    from sim.loading.matches import content_hash

    checks: list[Check] = []
    unmeasured = 0
    edits = list[dict[str, Any]]()
    warnings = list[str]()
    history = []
    for own, match in chosen:
        baseline = baselines.get(own.game, {"readings": {}, "fields": None})
        with samplers(match) as sampler:
            try:
                found = judging.judge(match, own, baseline["readings"], sampler, every.false_alarms / len(every.games))
            except judging.UnknownCheck as error:
                raise BadInput([Problem(every.file.place(own.address), str(error))]) from None
            warnings += [f"{own.game}: {text}" for text in warnings_from(match, sampler.watch)]
            changed = edits_since(baseline["fields"], match) if baseline["fields"] else []
            found = judging.with_causes(match, found, changed, sampler)
        checks += found
        unmeasured += (own_unmeasured := len(_unmeasured(own, found)))
        edits += [{"game": own.game} | edit for edit in changed]
        warnings += [f"{own.game}: {text}" for text in (*match.doubts, *_notes(own, found, baseline, changed))]
        history.append(_entry(own.game, content_hash(match), found, own_unmeasured))
    checks.sort(key=lambda check: -check.excess)
    headline = summary.finding(checks, unmeasured)
    files = {
        folder / "summary.md": summary.markdown(headline, checks, edits, warnings),
        folder / "junit.xml": summary.junit(checks),
    }
    for file, text in files.items():
        save(file, text)
    rows = [summary.as_row(check) for check in checks]
    written = [str(file) for file in files]
    return Verdict(summary.status_of(checks, unmeasured), headline, rows, edits, warnings, written), history


def _chosen(
    every: "Targets", named: PathArg | None, games: Count | None, players: Any, cards: Any, changes: Any
) -> list["GameTargets"]:
    from sim.gating.targets import name_of

    game = name_of(named) if named else None
    if game in (None, "all") and len(every.games) > 1 and (players or cards is not None or changes):
        raise refusal("gate", "--player, --cards and --set are about one game. Name it: brawlsim gate GAME.")
    if game not in (None, "all", *every.games):
        raise refusal(every.file.shown, f"has no targets for {quoted(game)}. {hint(str(game), every.games)}")
    return [
        replace(
            own,
            budget=arguments.games(games, None, own.budget)[0],
            players=players or own.players,
            cards=own.cards if cards is None else cards,
            changes=own.changes | dict(changes or {}),
        )
        for own in every.games.values()
        if game in (None, "all", own.game)
    ]


def _prepared(every: "Targets", own: "GameTargets") -> "Match":
    """A fault in an option that the file gave is shown at its line."""
    from sim.frontend.languages.players import announce_python, split_spec
    from sim.loading.prepare import prepare

    listed = every.games[own.game].players or []
    for name in (own.address, *(split_spec(spec)[1] for spec in own.players or () if spec in listed)):
        if name.casefold().endswith(".py"):
            announce_python(name, f"{every.file.shown} names it")
    try:
        return prepare(own.address, own.cards, own.changes, own.players)
    except BadInput as error:
        written = every.games[own.game]
        keys = {f"--player {spec}": "players" for spec in written.players or ()} | {written.cards or "": "cards"}
        keys |= {f"--set {key}": "set" for key in written.changes}
        places = {source: every.file.place(key, under=own.address) for source, key in keys.items()}
        raise BadInput(replace(one, place=places.get(one.place.source, one.place)) for one in error.problems) from None


def _names(checks: list["Check"]) -> set[str]:
    from sim.gating.judging import names_over

    return {name for check in checks for name in names_over(check.name)}


def _unmeasured(own: "GameTargets", checks: list["Check"]) -> list[str]:
    return [name for name in own.bands if name not in _names(checks)]


def _too_rough(own: "GameTargets", readings: dict[str, list[float]]) -> list[str]:
    errors = [error for name, (_, error) in readings.items() if name != "rounds"]
    rough = "drift" in own.bands and 6 * max(errors, default=0) > own.bands["drift"][1]
    if not rough:
        return []
    fix = "Run `brawlsim gate --accept` with a larger -n."
    return [f"the baseline has too few games to detect a drift as small as your target. {fix}"]


def _notes(
    own: "GameTargets", checks: list["Check"], baseline: dict[str, Any], edits: list[dict[str, Any]]
) -> list[str]:
    names = _names(checks)
    notes = [
        f"the exception {quoted(name)} is no check's name. {hint(name, sorted(names))}"
        for name in own.exceptions
        if name not in names
    ]
    notes += [
        f"the exception {quoted(name)} is no longer needed."
        for name in own.exceptions
        if ("." in name and {c.status for c in checks if f"{c.name}.".startswith(f"{name}.")} == {"passed"})
        or name in {c.name for c in checks if c.status == "passed" and "." not in name}
    ]
    idle = _unmeasured(own, checks)
    if any(check.status == "unclear" for check in checks):
        notes += _too_rough(own, baseline["readings"])
    if "drift" in own.bands and (new := [e["id"] for e in edits if e["field"] == "copies" and not e["before"]]):
        notes.append(f"these are not in the baseline, so their drift is not checked: {', '.join(new[:20])}.")
    if not baseline["fields"] and (drifts := [name for name in idle if "drift" in name]):
        notes.append("drift is not checked, since there is no baseline. `brawlsim gate --accept` makes one.")
        idle = [name for name in idle if name not in drifts]
    notes += [f"this game has nothing to measure for the target {quoted(name)}." for name in idle]
    if baseline["fields"] and not edits and any(check.status == "failed" for check in checks):
        notes.append("no card, setting or strategy has been edited since the baseline.")
    return notes


def _entry(game: str, content_hash: str, checks: list["Check"], unmeasured: int) -> dict[str, Any]:
    """Make the history's entry, which has for each kind of target the check that is nearest to failing."""
    from sim.gating.summary import status_of

    worst = {check.name.partition(".")[0]: check.reading for check in sorted(checks, key=lambda check: check.excess)}
    return {
        "date": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        "game": game,
        "content_hash": content_hash,
        "status": status_of(checks, unmeasured),
        "readings": {kind: [round(value, 5) for value in (r.value, r.low, r.high)] for kind, r in worst.items()},
    }
