"""The exact odds of a conflict, with their tables."""

from sim.bundled_games.fudge import studies
from sim.bundled_games.fudge.match import MOST_POSITIONS, Conflict
from sim.contract.game import Solution, no_exact_answer
from sim.solving.graph import TooManyPositions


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
