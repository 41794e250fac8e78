"""Does skill matter? Each entrant alone, against a field that all plays one strategy."""

from collections.abc import Sequence
from contextlib import suppress

import pandas as pd

from sim.analysis.opponents.tournament import MAX_ENTRANTS, entrants_of
from sim.analysis.shared.found import Found, listed
from sim.analysis.shared.seating import has_expert, settled, under
from sim.analysis.shared.strength import Strength, strength_of
from sim.base.errors import BadInput, quoted, refusal
from sim.base.statistics import z_for
from sim.contract.game import Match
from sim.contract.sections import Column, Effects, Section
from sim.frontend.languages.players import EXPERT, split_spec
from sim.running.sampler import Sampler

# Between random play and `expert`.
MUCH = 0.2
LITTLE = 0.05


def _section(field: str) -> Section:
    return Section(
        "field",
        f"Skill, against {field}",
        f"Each entrant takes each side in turn, and {field} all the others. A score is a win, or a fair share "
        "of one that is shared or that nobody has.",
        "field",
        (
            Column("name", "Entrant"),
            Column("score", "Score", "rate"),
            Column("low", "95% interval", "interval"),
            Column("fair", "Even score", "rate", about="The score of an entrant who is just as good as the others."),
        ),
        Effects(("name",), "edge", "Score, in points above even", interval=("edge_low", "edge_high")),
    )


def rungs_of(match: Match) -> list[str]:
    """List the strategies from `random`, through the scripts, to `expert`."""
    rungs = []
    for name in dict.fromkeys(["random", *entrants_of(match, "strategies"), *([EXPERT] if has_expert(match) else [])]):
        with suppress(BadInput):
            if under(match, name):
                rungs += [name]
    return rungs[: MAX_ENTRANTS - 1] + rungs[MAX_ENTRANTS - 1 :][-1:]


def _on_skill(found: dict[str, Strength], field: str) -> list[str]:
    if not {"random", EXPERT} <= found.keys():
        return []
    low = found["random"]
    high = found[EXPERT]
    gap = high.score - low.score
    margin = 2 * (low.error + high.error)
    verdict = "Skill matters a great deal" if gap - margin > MUCH else "Skill matters" if gap - margin > LITTLE else ""
    verdict = verdict or (
        "Skill matters little" if gap + margin < LITTLE else "It is not yet clear how much skill matters"
    )
    scores = f"random play scores {low.score:.1%} and {EXPERT} {high.score:.1%}, where {high.fair:.1%} is even"
    if field == "random":
        scores = f"{EXPERT} scores {high.score:.1%}, where {high.fair:.1%} is even"
    return [f"{verdict}: against {field}, {scores}."]


def against_field(match: Match, sampler: Sampler, games: int, specs: Sequence[str], field: str) -> Found:
    if len(specs := list(dict.fromkeys(specs))) > MAX_ENTRANTS:
        raise refusal("tournament", f"it takes up to {MAX_ENTRANTS} entrants, not {len(specs)}. Name fewer.")
    tables = {spec: under(match, spec) for spec in (field, *specs) if not split_spec(spec)[0]}
    if named := [spec for spec in (field, *specs) if spec not in tables]:
        raise refusal("--field", f"takes strategies, but {quoted(named[0])} also names a card. Leave that out.")
    players = {spec: settled(table)[0].players[0] for spec, table in tables.items()}
    found = {
        spec: strength_of(match, players[spec], players[field], sampler, -(-games // len(specs))) for spec in specs
    }
    z = z_for(0.05, len(found))
    found = dict(sorted(found.items(), key=lambda item: -item[1].score))
    rows = [{"name": spec, **one.row(), "beats": one.score - one.fair > z * one.error} for spec, one in found.items()]
    table = pd.DataFrame(rows)
    table = table.assign(
        edge=table.score - table.fair, edge_low=table.low - table.fair, edge_high=table.high - table.fair
    )
    (best, top) = next(iter(found.items()))
    winners = table.name[table.beats]
    against = f"a field of {field}" + (f" in a game of {len(match.players)}" if len(match.players) > 2 else "")
    scores = f"{top.score:.1%}, where {top.fair:.1%} is even"
    finding = (
        f"{best} beats {against}, scoring {scores}."
        if rows[0]["beats"]
        else f"No entrant clearly beats {against}: {best} scores {scores}."
    )
    notes = [
        *([f"It is also beaten by {listed(winners[1:], 12)}."] if len(winners) > 1 else []),
        *(skill := _on_skill(found, field)),
    ]
    facts = {"games": int(table.games.sum()), "field": field, "skill": next(iter(skill), None)}
    doubts = dict.fromkeys(doubt for one in tables.values() for doubt in one.doubts if doubt not in match.doubts)
    return Found(finding, notes, {"field": table}, (_section(field),), facts, list(doubts))
