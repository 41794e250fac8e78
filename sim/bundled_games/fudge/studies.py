"""What level, standing, initiative, numbers and a second front are worth, and what best play is."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any

import pandas as pd

from sim.base.errors import BadInput
from sim.bundled_games.fudge.match import Conflict
from sim.contract.capabilities import Sampling, Tables
from sim.contract.game import Solution
from sim.core.dice import Unsolvable
from sim.kit.bot_support.optimal import Solver
from sim.kit.bundling import A_MOMENT, lessons_in
from sim.running.studies import gain_of, rate_of

STUDY_GAMES = 20_000
_GRID = range(-2, 3)
_FAR = 100  # More than any two initiatives differ by.
_LESSONS = 24
_TOO_LONG = "Its variations would take too long to solve. `run` gives their tables."


def sampled(match: Conflict, sampler: Sampling, games: int) -> Tables:
    def won(table: Conflict, p: int) -> Any:
        return sampler.outcomes_of(table.machine, table.pack(), range(min(games, STUDY_GAMES)))["winner"] == p

    return _tables(match, won, rate_of, gain_of)


def solve(match: Conflict) -> Solution:
    def won(table: Conflict, p: int) -> float:
        return Solver(table).solve(A_MOMENT // 4).wins[p]

    def gain(before: float, after: float) -> dict[str, float]:
        return {"before": before, "after": after, "gain": after - before}

    solution = Solver(match).solve()
    try:
        return replace(solution, tables=_tables(match, won, lambda rate: {"win_rate": rate}, gain))
    except BadInput:
        return replace(solution, warnings=(*solution.warnings, _TOO_LONG))


def _tables(
    match: Conflict, won: Callable[[Conflict, int], Any], rate: Callable[..., Any], gain: Callable[..., Any]
) -> Tables:
    @cache
    def changed(p: int, **additions: int) -> Any:
        def edited(side: Any) -> Any:
            return side.model_copy(update={name: getattr(side, name) + more for name, more in additions.items()})

        lineup = tuple(tuple(map(edited, team)) if q == p else team for q, team in enumerate(match.lineup()))
        return won(match.fielding(lineup), p)

    front = -match.content.settings.front_penalty
    # What is added to the columns of a player's sides, without the advantage and with it.
    changes: dict[str, tuple[dict[str, int], dict[str, int]]] = {
        "+1 level": ({}, {"level": 1}),
        "+1 standing": ({}, {"standing": 1}),
        "a step in numbers": ({}, {"level": 1, "standing": 1}),
        "acting last, not first": ({"initiative": -_FAR}, {"initiative": _FAR}),
        "a second front to face": ({}, {"level": front, "standing": front}),
    }
    first_level, first_standing = match.first_steps()[0]
    grid = [
        {"level": first_level + level, "standing": first_standing + standing}
        | rate(changed(0, level=level, standing=standing))
        for level, standing in product(_GRID, repeat=2)
    ]
    worth = [
        {"player": match.players[p].name, "change": name} | gain(changed(p, **without), changed(p, **having))
        for p in range(2)
        for name, (without, having) in changes.items()
        if "numbers" not in name or all(side.count > 1 for side in match.sides[p].fighters)
    ]
    return {"odds": pd.DataFrame(grid), "worth": pd.DataFrame(worth)}


def solve_best(match: Conflict) -> Solution:
    """With the situations that best play comes to most often."""
    solver = Solver(match)
    try:
        graph = solver.solved_graph(A_MOMENT)
    except Unsolvable as error:
        raise solver.no_answer(error) from None
    solution = solver.solution_of(graph)
    labels = match.declared.modules[-1].LABELS
    rows = [
        _situation(match, at, figures["p"]) | figures | {"choice": labels[figures["choice"]]}
        for at, figures in lessons_in(graph)
        if figures["often"]
    ]
    if not rows:
        return solution
    alike = pd.DataFrame(rows).groupby(["player", "when", "situation", "choice"], as_index=False)
    lessons = alike.agg({"often": "sum", "value": "first", "margin": "first"})
    return replace(solution, tables={"optimal": lessons.nlargest(_LESSONS, "often").reset_index(drop=True)})


def _situation(match: Conflict, at: Any, p: int) -> dict[str, Any]:
    facts = [f"{name} {at[name, p]:+} against {at[name, 1 - p]:+}" for name in ("standing", "cap")]
    for name, field in (("cover", "cover"), ("wound", "strain")):
        if at[field, p] or at[field, 1 - p]:
            facts.append(f"{name} {at[field, p]} against {at[field, 1 - p]}")
    return {
        "player": f"{match.players[p].name} ({match.fighter_names[p]})",
        "when": "acting last" if at["place"] else "acting first",
        "situation": ", ".join(facts),
    }
