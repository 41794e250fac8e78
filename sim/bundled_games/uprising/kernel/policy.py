"""A bot's choices: its action and targets, its stance, whom it guards, and when it calls a limit break."""

from sim.bots.scripts import ANY_ACTION, NO_LINE, chooser, line_finder
from sim.bundled_games.uprising.kernel.actions import weapon_to_steal
from sim.bundled_games.uprising.kernel.codes import (
    ACTION_LINES,
    ALLY_LINES,
    BEHIND,
    CALM,
    COIN,
    DISABLED,
    FOE_LINES,
    GUARD_LINES,
    NO_EFFECT,
    NOBODY,
    Deed,
    Effect,
)
from sim.bundled_games.uprising.kernel.features import chance_of, evaluate, mean_damage
from sim.bundled_games.uprising.kernel.fighters import allies_beside, foes_of
from sim.bundled_games.uprising.kernel.moves import affinity_of, dice_for, effect_of, within_reach
from sim.bundled_games.uprising.kernel.state import State
from sim.compile.bits import count_bits, lowest_bit
from sim.compile.jit import routine, rule
from sim.core.dice import happens
from sim.core.expression_machine import NO_PROGRAM

_choose = chooser(evaluate, COIN)
_LARGEST_AMOUNT = 1000.0
_NO_POTION = 2.0  # More than any chance, so that a potion is kept while a spell will do.
_PER_DIE = 1e-6  # Of two that cannot fail, the stronger.


@rule
def _afflicted(s: State) -> int:
    afflicted = 0
    for status in range(DISABLED):
        afflicted |= s.having[status]
    return afflicted


@rule
def _needless(s: State, p: int) -> int:
    """Deeds that nobody needs, which saves weighing them."""
    side = s.fighting_for[p]
    needless = int(s.dead & side == 0) << Deed.REVIVE.value | int(s.hurt & s.standing & side == 0) << Deed.HEAL.value
    return needless | int(_afflicted(s) & side == 0) << Deed.CLEANSE.value


@rule
def of_use_on(s: State, i: int, option: int) -> int:
    """Return the fighters within reach, on the side that the move is meant for, whom it could change."""
    move = s.known[i, option]
    reached = within_reach(s, i, option)
    effect = s.move_effect[move]
    subject = s.move_subject[move]
    if effect <= Effect.LOWER:
        return reached & foes_of(s, i) & ~(s.having[subject] if effect > Effect.ELEMENT else 0)
    if effect <= Effect.CLEANSE:
        reached &= s.fighting_for[s.side[i]]
        if effect == Effect.CLEANSE:
            return reached & _afflicted(s)
        if effect == Effect.HEAL:
            return reached & s.hurt
        return reached & ~s.having[subject] if effect == Effect.RAISE else reached
    if effect <= Effect.TAME:
        return reached & foes_of(s, i) & (-1 if effect == Effect.STEAL else ~(s.having[DISABLED] | s.having[CALM]))
    return reached & ~(s.having[BEHIND] * (effect == Effect.VANISH))


@rule
def _worth(s: State, i: int, move: int, dice: int, target: int) -> float:
    effect = s.move_effect[move]
    if effect <= Effect.ELEMENT:
        return mean_damage(s, move, dice, target)
    if effect == Effect.STEAL and not s.potions[target] and weapon_to_steal(s, target) < 0:
        return 0.0
    chance = chance_of(s, i, move, dice, target)
    return (chance + _NO_POTION * (not s.move_potion[move]) + _PER_DIE * dice) * (chance > 0)


@routine
def _weigh(s: State, i: int, deed: int) -> int:
    """Find the best of the deed's moves for each target, and return the targets."""
    options = candidates = 0
    for option in range(s.known_count[i]):
        options |= ((s.move_deeds[s.known[i, option]] >> deed) & 1) << option
    while options:
        option = lowest_bit(options)
        move = s.known[i, option]
        targets = of_use_on(s, i, option)
        dice = dice_for(s, i, option, 0) if s.move_effect[move] < Effect.DEFEND else 0
        while targets:
            t = lowest_bit(targets)
            worth = _worth(s, i, move, dice, t)
            better = worth > (s.worth[t] if (candidates >> t) & 1 else 0.0)
            s.best[t] = option if better else s.best[t]
            s.worth[t] = worth if better else s.worth[t]
            candidates |= int(better) << t
            targets &= targets - 1
        options &= options - 1
    return candidates


@rule
def _useful(s: State, deed: int) -> int:
    """The targets of a deed of the fighter who decides, weighed once for all the lines that it ends."""
    if deed != s.weighed:
        s.weighed = deed
        s.useful = _weigh(s, s.me, deed)
    return s.useful


@rule
def _holds(s: State, p: int, lines: int, line: int) -> bool:
    """Sets `fitting`. A condition that is not about the target or the move is cheaper to ask first, and once."""
    if lines != ACTION_LINES and lines != GUARD_LINES:
        fitting = 1 << s.other
    elif s.line_plain[p, lines, line]:
        fitting = 1 << s.me
    else:
        fitting = _useful(s, s.line_action[p, lines, line]) if lines == ACTION_LINES else allies_beside(s, s.me)
    condition = s.line_condition[p, lines, line]
    left = fitting
    while left and condition != NO_PROGRAM:
        s.other = lowest_bit(left)
        fitting ^= int(evaluate(s, condition) == 0) << s.other
        left &= left - 1
    s.fitting = fitting
    return fitting != 0


_first_line = line_finder(_holds, happens, COIN)


@rule
def amount_of(s: State, p: int, lines: int, line: int) -> int:
    """Rounded down, and 1 if the line gives none."""
    program = s.line_amount[p, lines, line]
    amount = evaluate(s, program) if program != NO_PROGRAM else 1.0
    return int(min(amount, _LARGEST_AMOUNT)) if amount > 0 else 0


@routine
def _aim(s: State, i: int, candidates: int, line: int) -> None:
    """Aim at the best of the candidates, and at as many of the next best as the line asks for."""
    p = s.side[i]
    scores = FOE_LINES if candidates & foes_of(s, i) else ALLY_LINES
    first = s.other = _choose(s, p, scores, candidates)
    s.option = s.best[first]
    s.targets = 1 << first
    if line == NOBODY or effect_of(s, i, s.option) > Effect.CLEANSE or s.move_potion[s.known[i, s.option]]:
        return
    wanted = amount_of(s, p, ACTION_LINES, line)
    if wanted > 1:
        candidates &= of_use_on(s, i, s.option)
        move = s.known[i, s.option]
        if s.move_effect[move] == Effect.ELEMENT:
            for t in range(s.slot_count):
                candidates &= ~(int(affinity_of(s, t, s.move_subject[move]) == NO_EFFECT) << t)
        if count_bits(candidates) <= wanted:
            s.targets = candidates
        while s.targets != candidates and count_bits(s.targets) < wanted:
            s.targets |= 1 << _choose(s, p, scores, candidates & ~s.targets, True)
        s.other = first


@rule
def plan_action(s: State, i: int) -> None:
    """Sets `option` and `targets`, which are none if he can do nothing."""
    p = s.side[i]
    s.me = i
    s.targets = 0
    s.weighed = NOBODY
    deeds = s.deeds[i] & ~_needless(s, p)
    line = NO_LINE
    while True:
        line = _first_line(s, p, ACTION_LINES, deeds, line + 1)
        if line == NO_LINE:
            break
        plain = s.line_plain[p, ACTION_LINES, line]
        candidates = _useful(s, s.line_action[p, ACTION_LINES, line]) if plain else s.fitting
        if candidates:
            _aim(s, i, candidates, line)
            return
    for deed in (Deed.ATTACK.value, Deed.CLOSE.value, Deed.DEFEND_PHYSICAL.value):
        candidates = _weigh(s, i, deed)
        if candidates:
            _aim(s, i, candidates, NOBODY)
            return


@rule
def first_line(s: State, i: int, lines: int) -> int:
    """Return the first line that holds in a list that has no target to choose, or NO_LINE."""
    s.me = i
    return _first_line(s, s.side[i], lines, ANY_ACTION, 0)


@rule
def choose_ward(s: State, i: int) -> tuple[int, int]:
    """Whom he guards, or -1, and on which side."""
    p = s.side[i]
    s.me = i
    line = NO_LINE
    while True:
        line = _first_line(s, p, GUARD_LINES, ANY_ACTION, line + 1)
        if line == NO_LINE:
            return NOBODY, 0
        candidates = allies_beside(s, i) if s.line_plain[p, GUARD_LINES, line] else s.fitting
        if candidates:
            return _choose(s, p, ALLY_LINES, candidates), int(s.line_action[p, GUARD_LINES, line])
