"""Writing a strategy into the kernel's record, with the shortcuts that its lines allow."""

from fractions import Fraction
from math import lcm
from typing import Any

from sim.bundled_games.brawl.kernel.codes import (
    ATTACK_LINES,
    INFLUENCE_LINES,
    MAX_AMOUNT,
    TURN_LINES,
    Feature,
    Who,
)
from sim.bundled_games.brawl.strategy import greedy_lines
from sim.bundled_games.brawl.trigger_masks import heeded
from sim.frontend.languages.expressions import Assembler, Expression, as_weights
from sim.frontend.languages.strategies import Line, Strategy, pack_lines

_FOLDABLE = ((Feature.MEAN_VALUE, Who.SELF), (Feature.IS_LEADER, Who.TARGET), (Feature.HEALTH, Who.TARGET))
# More than any attack summed over its die's faces, with every effect of every card at its largest.
_LARGEST_TOTAL = 2**41


def _reads(lines: list[Line]) -> set[str]:
    expressions = [e for line in lines for e in (line.condition, line.amount) if e]
    return {name for e in expressions for step in e.reads for name in (step.word, *step.needs)}


def pack_strategy(s: Any, p: int, strategy: Strategy, assembler: Assembler) -> None:
    pack_lines(s, p, strategy, assembler)
    s.looks_at_attack[p] = bool(_reads(strategy[TURN_LINES]) & {"attack", "prospect", "turn", "target", "rival"})
    s.greedy[p] = strategy[TURN_LINES][:2] == greedy_lines() and not s.looks_at_attack[p]
    s.looks_for_escape[p] = "escapes" in _reads(strategy[INFLUENCE_LINES])
    s.heeds[p], s.heeds_blows[p] = heeded(strategy[INFLUENCE_LINES])
    weights = _folded([line.amount for line in strategy[ATTACK_LINES] if line.amount], s.attack_die)
    if weights and any(weights):
        s.scores_folded[p] = True
        s.weights[p] = weights
        value, leader, health = weights
        s.hits_hardest[p] = health < 0 < leader + health * MAX_AMOUNT and value > leader - health * MAX_AMOUNT


def _folded(scores: list[Expression], attack_die: int) -> list[int] | None:
    """Whole weights for `_FOLDABLE` whose one sum ranks attacks just as these scores do in turn, or None."""
    folded = [0, 0, 0]
    spans = (_LARGEST_TOTAL, 1, MAX_AMOUNT)
    for score in reversed(scores):
        weights = as_weights(score)
        if weights is None or weights.keys() - set(_FOLDABLE):
            return None
        exact = [weights.get(key, Fraction(0)) for key in _FOLDABLE]
        exact[0] /= int(attack_die)
        # One step of this score must outweigh all that the later ones can add up to.
        step = 1 + sum(abs(weight) * span for weight, span in zip(folded, spans, strict=True))
        scale = step * lcm(*(weight.denominator for weight in exact))
        folded = [later + int(weight * scale) for later, weight in zip(folded, exact, strict=True)]
    return folded if sum(abs(weight) * span for weight, span in zip(folded, spans, strict=True)) < 2**62 else None
