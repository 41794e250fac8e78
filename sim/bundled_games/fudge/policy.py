"""What a bot can see, and what it declares."""

from sim.bots.learning.words import word_inputs
from sim.bots.scripts import chooser
from sim.bots.solving.steps import COIN, scripter
from sim.bundled_games.fudge.state import (
    ACTION_LINES,
    ALLY_LINES,
    SPEND_LINES,
    TARGET_LINES,
    Action,
    Feature,
    Spend,
    State,
)
from sim.compile.bits import count_bits
from sim.compile.jit import rule
from sim.core.decisions import decide, decide_unless_forced, is_steered
from sim.core.expression_machine import NO_PROGRAM, evaluator


@rule
def enemies_of(s: State, i: int) -> int:
    return s.fighting & ~s.teammates[i]


@rule
def _allies_of(s: State, i: int) -> int:
    return s.fighting & s.teammates[i] & ~(1 << i)


@rule
def _of_side(s: State, feature: int, i: int) -> int:
    if feature <= Feature.MARGIN:
        return s.standing[i] - s.terrible * (feature == Feature.MARGIN)
    if feature == Feature.CAP:
        return s.cap[i]
    if feature == Feature.LEVEL:
        return s.level[i]
    if feature == Feature.INITIATIVE:
        return s.initiative[i]
    if feature == Feature.WILL:
        return s.will[i]
    if feature == Feature.COVER:
        return s.cover[i]
    if feature == Feature.FRONTS:
        return s.fronts[i]
    if feature == Feature.IMPROVED:
        return s.improved[i]
    if feature == Feature.AIMS_AT_ME:
        return int(s.aim[i] == s.me)
    return ((s.acted >> i) & 1) * (s.result[i] if feature == Feature.RESULT else 1)


@rule
def _read(s: State, feature: int, who: int, _: int) -> float:
    if feature < Feature.ROUND:
        return float(_of_side(s, feature, s.me if who == 0 else s.other if who == 1 else s.ally))
    if feature == Feature.ROUND:
        return float(s.clock)
    if feature == Feature.ALLIES:
        return float(count_bits(_allies_of(s, s.me)))
    return float(count_bits(enemies_of(s, s.me) & ~(s.acted * (feature == Feature.ENEMIES_TO_ACT))))


_evaluate = evaluator(_read)
_scripted = scripter(_evaluate)
_choose = chooser(_evaluate, COIN)


@rule
def declare(s: State, i: int) -> int:
    """The side's action. Its target is left in `s.other`, and its ally, or itself if it has none, in `s.ally`."""
    p = s.team[i]
    allies = _allies_of(s, i)
    s.me = i
    s.ally = _choose(s, p, ALLY_LINES, allies) if allies else i
    s.other = _choose(s, p, TARGET_LINES, enemies_of(s, i))
    pure = 0 if s.either else 1 << Action.ATTACK.value | 1 << Action.DEFEND.value
    legal = 1 << Action.ORDINARY.value | pure | int(allies != 0) << Action.RESCUE.value
    first = s.line_action[p, ACTION_LINES, 0]
    asks = (s.line_condition[p, ACTION_LINES, 0] != NO_PROGRAM) | (s.line_chance[p, ACTION_LINES, 0, 1] != 0)
    # This saves the plainest bots a call.
    asks |= s.solved[p] != 0
    action = (
        first if (legal >> first) & 1 and not asks else _scripted(s, p, ACTION_LINES, legal, legal, Action.ORDINARY)
    )
    return decide(s, p, ACTION_LINES, legal, action)


@rule
def spends_on_itself(s: State, i: int) -> bool:
    p = s.team[i]
    return decide(s, p, SPEND_LINES, 0b11, _scripted(s, p, SPEND_LINES, 0b11, 0b11, Spend.ENEMY)) == Spend.SELF


@rule
def aim(s: State, i: int, action: int, on_itself: bool) -> None:
    """A script has its target and its ally in mind before its action. Others name the one that the action needs."""
    p = s.team[i]
    if is_steered(s, p):
        if action == Action.RESCUE:
            s.ally = decide_unless_forced(s, p, ALLY_LINES, _allies_of(s, i), s.ally)
        elif action != Action.DEFEND and not on_itself:
            s.other = decide_unless_forced(s, p, TARGET_LINES, enemies_of(s, i), s.other)


INPUTS = word_inputs(
    "fudge", _read, Feature, Feature.ROUND, {"action": Action, "spend": Spend, "target": None, "ally": None}
)
describe = INPUTS.describe.function()
