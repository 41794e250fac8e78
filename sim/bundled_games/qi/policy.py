"""What a bot can see, and whom it names."""

from sim.bots.learning.words import word_inputs
from sim.bots.scripts import chooser
from sim.bots.solving.steps import COIN, decider, scripter
from sim.bundled_games.qi.fighters import aims_at, has_declared, in_bout
from sim.bundled_games.qi.state import TARGET_LINES, Declare, Engage, Feature, Order, State, Stop
from sim.compile.bits import count_bits, lowest_bit
from sim.compile.jit import routine, rule
from sim.core.expression_machine import evaluator


@rule
def _of_fighter(s: State, feature: int, i: int) -> int:
    if feature == Feature.ATTACK:
        return s.attack[i]
    if feature == Feature.DEFENCE:
        return s.defence[i]
    if feature == Feature.SENIOR:
        return s.senior[i]
    if feature == Feature.OKAMI:
        return s.okami[i]
    if feature == Feature.WOUND:
        return s.wound[i]
    if feature == Feature.QI:
        return max(0, s.qi[i] - s.spent[i])
    if feature == Feature.BOUTS:
        return s.bouts[i]
    if feature == Feature.SCORE:
        return s.score[i]
    if feature == Feature.AGAINST:
        return s.against[i]
    if feature == Feature.HITS:
        return s.hits[i]
    if feature == Feature.SHIELDED:
        return s.shield[i]
    if feature == Feature.ATTACKS:
        return int(has_declared(s, i, Declare.ATTACK) or has_declared(s, i, Declare.AREA))
    if feature == Feature.ATTACKERS:
        attackers = 0
        for j in range(s.fighter_count):
            attackers += aims_at(s, j, i)
        return attackers
    return int(has_declared(s, i, Declare.DEFEND if feature == Feature.DEFENDS else Declare.FLEE))


@rule
def _of_bout(s: State, feature: int, i: int) -> int:
    if feature == Feature.ROUND:
        return s.round_number
    if feature == Feature.ROUNDS_LEFT:
        return s.bout_rounds - s.round_number
    if feature == Feature.LEAD:
        return s.score[i] - s.against[i]
    if feature == Feature.INITIATOR:
        return int(s.side[i] == s.initiator)
    if feature == Feature.ALLIES:
        return count_bits(in_bout(s, s.side[i])) - 1
    if feature == Feature.OPPONENTS:
        return count_bits(in_bout(s, 1 - s.side[i]))
    return int(aims_at(s, s.other, i)) if feature == Feature.ATTACKED_BY_OTHER else s.minute // 60


@rule
def _read(s: State, feature: int, other: int, _: int) -> float:
    if feature < Feature.ROUND:
        return float(_of_fighter(s, feature, s.other if other else s.me))
    return float(_of_bout(s, feature, s.me))


_evaluate = evaluator(_read)
ask = decider(scripter(_evaluate))
_choose = chooser(_evaluate, COIN)


@rule
def speak_for(s: State, side: int) -> None:
    """A choice of the whole side is made by its first fighter, facing the other's first."""
    s.me, s.other = lowest_bit(in_bout(s, side)), lowest_bit(in_bout(s, 1 - side))


@routine
def name_opponent(s: State, i: int) -> None:
    """Q15: the one with the highest scores, and evenly among equals."""
    s.me = i
    p = s.side[i]
    s.target[i] = s.other = _choose(s, p, TARGET_LINES, in_bout(s, 1 - p))


_QUESTIONS = {"declare": Declare, "target": None, "order": Order, "stop": Stop, "engage": Engage}
INPUTS = word_inputs("qi", _read, Feature, Feature.ROUND, _QUESTIONS)
describe = INPUTS.describe.function()
