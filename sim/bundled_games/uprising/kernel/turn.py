"""One fighter's turn: U7, and U9 to U12."""

from sim.bots.scripts import NO_LINE
from sim.bundled_games.uprising.kernel.actions import act
from sim.bundled_games.uprising.kernel.codes import (
    BLIND,
    CONFUSION,
    DOOM,
    FATE,
    LIMIT,
    LIMIT_LINES,
    NOBODY,
    POISON,
    STANCE_LINES,
    Count,
    Effect,
    Limit,
    Note,
    Question,
    Stance,
)
from sim.bundled_games.uprising.kernel.fighters import count, fall, harm, has, helpless, lose, stand_down
from sim.bundled_games.uprising.kernel.moves import effect_of, largest_stance, within_reach
from sim.bundled_games.uprising.kernel.policy import amount_of, choose_ward, first_line, plan_action
from sim.bundled_games.uprising.kernel.questions import ask_action, ask_stance, ask_ward
from sim.bundled_games.uprising.kernel.state import State
from sim.compile.bits import count_bits, lowest_bit, rarely
from sim.compile.jit import routine, rule
from sim.core.decisions import decide, is_steered
from sim.core.dice import pick_bit
from sim.core.log import note


@rule
def holds_out(s: State, p: int) -> bool:
    """U13: one of the player's own is neither dead, nor fled, nor won over."""
    return s.own[p] & s.fighting_for[p] & s.standing != 0


@rule
def _can_act(s: State, i: int) -> bool:
    return (((s.standing & ~helpless(s)) >> i) & 1 != 0) & holds_out(s, 0) & holds_out(s, 1)


@rule
def _break(s: State, i: int, kind: int) -> None:
    s.breaking = True
    count(s, i, kind)
    note(s, Note.LIMIT_BREAK, i, kind, 0, 0)


@rule
def _break_if_due(s: State, i: int) -> None:
    """U12 (a) and (b). Of two that are due, the second waits for his next turn."""
    limit = s.stats[i, LIMIT]
    if s.limit_points[i] >= max(1, s.break_points - limit):
        s.limit_points[i] = 0
        _break(s, i, Count.BREAKS_BY_VIRTUE)
    elif s.wounds[i] >= max(1, s.break_wounds - s.wounds_per_limit * limit):
        s.wounds[i] = 0
        _break(s, i, Count.BREAKS_BY_WOUNDS)


@rule
def _call_break(s: State, i: int) -> None:
    """U12 (c)."""
    s.other = i
    line = first_line(s, i, LIMIT_LINES)
    scripted = Limit.HOLD.value if line == NO_LINE else s.line_action[s.side[i], LIMIT_LINES, line]
    if decide(s, s.side[i], Question.LIMIT, 0b11, scripted) == Limit.CALL:
        s.calls[i] -= 1
        _break(s, i, Count.BREAKS_CALLED)


@rule
def _take_stance(s: State, i: int) -> None:
    """U10: with an attack, a spell or a skill, and once a turn."""
    move = s.known[i, s.option]
    p = s.side[i]
    if s.move_effect[move] >= Effect.DEFEND or s.move_potion[move] or s.stance_stat[i] != NOBODY:
        return
    line = first_line(s, i, STANCE_LINES)
    stance = Stance.NONE.value
    n = 0
    if line != NO_LINE:
        stance = s.line_action[p, STANCE_LINES, line]
        n = min(amount_of(s, p, STANCE_LINES, line), largest_stance(s, i, stance))
    if is_steered(s, p):
        stance, n = ask_stance(s, i, stance, n)
    if stance == Stance.NONE or n == 0:
        return
    offensive = stance == Stance.OFFENSIVE
    s.stance_stat[i] = s.move_stat[move]
    s.stance_dice[i] = n if offensive else -n
    s.stance_defence[i, 0] = -n if offensive else n * (stance == Stance.PHYSICAL)
    s.stance_defence[i, 1] = -n if offensive else n * (stance == Stance.MAGIC)
    count(s, i, Count.OFFENSIVE_STANCES.value + stance - Stance.OFFENSIVE.value)
    note(s, Note.STANCE, i, stance, n, 0)


@routine
def _aim_at_random(s: State, i: int, wanted: int) -> None:
    """U7: among all whom the move can reach, on either side."""
    reached = within_reach(s, i, s.option)
    s.targets = 0
    for _ in range(wanted):
        s.targets |= 1 << pick_bit(s, FATE, reached & ~s.targets)


@routine
def _plan_at_random(s: State, i: int) -> None:
    """U7: any of his moves that can be made, each potion counting as one."""
    options = s.targets = 0
    for option in range(s.known_count[i]):
        options |= int(within_reach(s, i, option) != 0) << option
    s.option = pick_bit(s, FATE, options)
    _aim_at_random(s, i, 1)


@rule
def _take_action(s: State, i: int) -> bool:
    """Returns whether it was a full defence, after which he does nothing else."""
    if has(s, i, CONFUSION):
        _plan_at_random(s, i)
    else:
        plan_action(s, i)
        if is_steered(s, s.side[i]):
            ask_action(s, i)
        if not s.targets:
            return False
        _take_stance(s, i)
        if has(s, i, BLIND):
            _aim_at_random(s, i, count_bits(s.targets))
    if rarely(s.takes_one_target) and (s.takes_one_target >> s.side[i]) & 1:
        s.targets = s.targets & (1 << s.other) or s.targets & -s.targets
    defends = effect_of(s, i, s.option) == Effect.DEFEND
    act(s, i, s.option, s.targets)
    return defends


@rule
def _take_actions(s: State, i: int) -> None:
    _break_if_due(s, i)
    if not s.breaking and s.calls[i] and not has(s, i, CONFUSION):
        _call_break(s, i)
    for action in range(s.break_actions):
        if _take_action(s, i) or not _can_act(s, i):
            return
        if action == 0 and not s.breaking:
            _break_if_due(s, i)
        if not s.breaking:
            break
    if not has(s, i, CONFUSION):
        ward, rear = choose_ward(s, i)
        if is_steered(s, s.side[i]):
            ward, rear = ask_ward(s, i, ward, rear)
        if ward != NOBODY:
            s.ward[i] = ward
            s.guards[ward, rear] |= 1 << i
            count(s, i, Count.GUARDS_AT_THE_FRONT.value + rear)
            note(s, Note.GUARDS, i, ward, rear, 0)


@rule
def _let_time_pass(s: State, i: int) -> None:
    conditions = s.conditions[i]
    over = 0
    while conditions:
        over |= int(s.lasts_until[i, lowest_bit(conditions)] <= s.turns[i]) << lowest_bit(conditions)
        conditions &= conditions - 1
    if (over >> DOOM) & 1:
        count(s, i, Count.DEATHS_BY_DOOM)
        note(s, Note.LOSES, i, DOOM, 1, 0)
        fall(s, i)
    elif over:
        lose(s, i, over)


@rule
def take_turn(s: State, i: int) -> None:
    s.turns[i] += 1
    s.breaking = False
    stand_down(s, i)
    note(s, Note.TURN, i, s.health[i], s.conditions[i], 0)
    if has(s, i, POISON):
        harm(s, i, s.poison_damage, True)
    if _can_act(s, i):
        _take_actions(s, i)
    elif (s.standing >> i) & 1:
        count(s, i, Count.TURNS_LOST)
    if s.conditions[i] and holds_out(s, 0) and holds_out(s, 1):
        _let_time_pass(s, i)
