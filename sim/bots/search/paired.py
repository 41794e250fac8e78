"""Search over a script: the rollout algorithm (Tesauro and Galperin 1996), in which the script plays on for everyone.

Every move meets the same determinisations, and the budget goes by sequential halving (Karnin and others 2013).
"""

from sim.bots.search.comparison import add_gain, best_choice
from sim.bots.search.determinisation import score_for, simulate
from sim.bots.search.workspace import NO_MOVE, Search
from sim.compile.jit import routine, rule
from sim.core.state import BaseState

_FEWEST_DETERMINISATIONS = 8  # Before any move is dropped.


@rule
def _try_all(real: BaseState, w: Search, determinisation: int) -> bool:
    for choice in range(w.choices):
        if not w.dropped[choice]:
            if not simulate(real, w, determinisation, w.move_of[choice]):
                return False
            w.scores[choice] = score_for(w, w.player)
    return True


@rule
def _drop_the_worst(w: Search, count: int) -> None:
    for _ in range(count):
        worst = 0
        for choice in range(1, w.choices):
            if not w.dropped[choice] and (worst == 0 or w.gains[choice, 0] < w.gains[worst, 0]):
                worst = choice
        w.dropped[worst] = True


@routine
def paired_search(real: BaseState, w: Search, usual: int) -> int:
    """Return the place of the best move, or NO_MOVE. The worse half of those besides `usual` is dropped in stages."""
    w.choices = real._move_count
    alive = 0
    for choice in range(w.choices):
        w.move_of[choice] = usual if choice == 0 else choice - (choice <= usual)
        w.dropped[choice] = choice > 0 and w.ruled_out[w.move_of[choice]] != 0
        alive += not w.dropped[choice]
    left = max(w.rollouts, 2 * alive)
    halving_at = w.rollouts * 2 // 3
    count = 0
    determinisation = 0
    while left >= alive and w.tries_left > 0:
        determinisation += 1
        if not _try_all(real, w, determinisation):
            w.tries_left -= 1
            continue
        for choice in range(w.choices):
            if not w.dropped[choice]:
                add_gain(w, choice, float(w.scores[choice] - w.scores[0]), count == 0)
                w.tries[w.move_of[choice]] += 1
                w.totals[w.move_of[choice]] += w.scores[choice]
        left = left - alive
        count = count + 1
        if left <= halving_at and count >= _FEWEST_DETERMINISATIONS and not w.is_hinting:
            _drop_the_worst(w, (alive - 1) // 2)
            alive = alive - (alive - 1) // 2
            halving_at = left // 2
    return w.move_of[best_choice(w, count)] if count > 1 else NO_MOVE
