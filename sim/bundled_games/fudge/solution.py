"""The exact odds of a conflict, with their tables."""

from typing import Any

import numpy as np
import pandas as pd

from sim.bots.solving.cycles import CyclicGraph
from sim.bots.solving.graph import Key, TooManyPositions
from sim.bundled_games.fudge import studies
from sim.bundled_games.fudge.match import MOST_POSITIONS, Conflict
from sim.bundled_games.fudge.presenter import QUESTIONS
from sim.bundled_games.fudge.state import ACTION_LINES, SPEND_LINES, UNFINISHED
from sim.contract.game import Solution, no_exact_answer

_MOST_OPEN_POSITIONS = 10_000
_LESSONS = 24


def solve(match: Conflict) -> Solution:
    if len(match.parties) > 2:
        raise no_exact_answer(match.game.name, "it is not one against one")
    if match.remembers:
        raise no_exact_answer(match.game.name, "a bot has a memory")
    try:
        chances = match.chances(match.pack())
    except TooManyPositions:
        raise no_exact_answer(match.game.name, f"it has more than {MOST_POSITIONS:,} positions") from None
    try:
        return Solution(chances, studies.exact(match))
    except TooManyPositions:
        return Solution(chances, {}, ("Its variations would take too long to solve. `run` gives their tables.",))


def solve_best(match: Conflict) -> Solution:
    """With the situations that best play comes to most often."""
    if len(match.parties) > 2:
        raise no_exact_answer(match.game.name, "it is not one against one")
    states = match.pack_scripts()
    states["solved"] = 1
    states["_steered"] = 0
    try:
        graph = CyclicGraph(match.explorer(states), _MOST_OPEN_POSITIONS)
        decisions = graph.settle_choices()
    except TooManyPositions:
        raise no_exact_answer(match.game.name, "with every choice left open it has too many positions") from None
    chances = graph.chances(match.content.settings.max_rounds, UNFINISHED)
    moves = QUESTIONS[SPEND_LINES if match.content.settings.spend == "either" else ACTION_LINES][1]
    rows = [
        _situation(match, graph, graph.positions[i], one.chooser)
        | {"choice": moves[one.best], "often": graph.visits[i], "value": one.values[one.best], "margin": one.margin}
        for i in np.argsort(-graph.visits, kind="stable").tolist()[: 10 * _LESSONS]
        if (one := decisions.get(i)) and graph.visits[i]
    ]
    return Solution(chances, {"optimal": pd.DataFrame(rows[:_LESSONS])} if rows else {})


def _situation(match: Conflict, graph: CyclicGraph, key: Key, p: int) -> dict[str, Any]:
    def both(name: str, sign: str = "+") -> str:
        own, other = (graph.explorer.read(key, name, side) for side in (p, 1 - p))
        return f"{name} {own:{sign}} against {other:{sign}}"

    counts = [name for name in ("cover", "wound") if any(graph.explorer.read(key, name, side) for side in range(2))]
    return {
        "player": f"{match.players[p].name} ({match.names[p]})",
        "when": "acting last" if graph.explorer.read(key, "acted") else "acting first",
        "situation": ", ".join([both("standing"), both("cap"), *(both(name, "") for name in counts)]),
    }
