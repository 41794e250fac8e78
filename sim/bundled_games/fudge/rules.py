"""F4 to F17. A step is one side's action, and the last one of a round ends that round too."""

from sim.bots.solving.steps import COIN, NOBODY, TABLE, explorable_kernel, finish
from sim.bundled_games.fudge.policy import aim, declare, enemies_of, spends_on_itself
from sim.bundled_games.fudge.state import (
    CURVE_ROUNDS,
    DRAW,
    LAST_STANDING,
    MAX_SIDES,
    MOST_WOUNDS,
    UNFINISHED,
    Action,
    Note,
    State,
)
from sim.compile.bits import count_bits, lowest_bit, rarely
from sim.compile.jit import routine, rule
from sim.core.dice import is_exploring, restart, roll, weigh
from sim.core.log import mark, note


@rule
def _fudge_dice(s: State) -> int:
    """All the dice are one draw. The solver tries each total, since there are far fewer of those."""
    if is_exploring(s):
        totals = 2 * s.dice + 1
        total = roll(s, TABLE, totals) - 1
        weigh(s, totals * s.total_chance[total])
        return total - s.dice
    return s.roll_total[roll(s, TABLE, s.roll_count) - 1]


@rule
def _fights(s: State, i: int) -> bool:
    return (s.fighting >> i) & 1 != 0


@rule
def _change_circumstances(s: State, i: int, change: int) -> None:
    """F12."""
    s.standing[i] += change
    s.cap[i] += change


@routine
def _count_fronts(s: State) -> None:
    """F4: the directions of the enemies, still fighting, who last aimed at him."""
    for i in range(s.side_count):
        s.pressed_from[i] = 0
    for i in range(s.side_count):
        if _fights(s, i) and s.aim[i] != NOBODY:
            s.pressed_from[s.aim[i]] |= 1 << s.direction[i]
    for i in range(s.side_count):
        fronts = max(1, count_bits(s.pressed_from[i])) + s.added_fronts[i]
        if _fights(s, i) and fronts != s.fronts[i]:
            change = s.front_penalty * (s.fronts[i] - fronts)
            s.fronts[i] = fronts
            s.level[i] = s.level[i] + change
            _change_circumstances(s, i, change)
            note(s, Note.FRONTS, i, fronts, s.level[i], s.standing[i])


@rule
def _mark_standing(s: State, i: int, count: int) -> None:
    if s.rounds <= CURVE_ROUNDS:
        s.standing_sum[s.rounds, i] += s.standing[i] * count
        s.standing_seen[s.rounds, i] += count


@rule
def _go_on(s: State) -> None:
    """F17, or the next round."""
    if not s.fighting:
        finish(s, DRAW, NOBODY)
    elif not enemies_of(s, lowest_bit(s.fighting)):
        finish(s, LAST_STANDING, s.team[lowest_bit(s.fighting)])
    elif s.rounds == s.max_rounds:
        finish(s, UNFINISHED, NOBODY)
    else:
        s.rounds = s.rounds + 1
        s.clock = min(s.clock + 1, s.last_clock)
        s.acted = 0
        waiting = 0
        for place in range(s.side_count):
            waiting |= int(_fights(s, s.order[place])) << place
        s.waiting = waiting
        note(s, Note.ROUND, s.rounds, 0, 0, 0)
        if s.has_flanks:
            _count_fronts(s)


@rule
def _draw_order(s: State) -> None:
    """F6: rising initiative. Each side takes any of the places among its equals."""
    for i in range(s.side_count):
        slower = equals = 0
        for j in range(i):
            slower += s.initiative[j] < s.initiative[i]
            equals += s.initiative[j] == s.initiative[i]
        place = slower + (roll(s, TABLE, equals + 1) - 1 if equals else 0)
        for later in range(i, 0, -1):
            s.order[later] = s.order[later - (later > place)]
        s.order[place] = i


@rule
def _dismiss_unfit(s: State) -> None:
    """F5. One who cannot fight even on a single front opens none."""
    for i in range(s.side_count):
        if _fights(s, i) and s.standing[i] <= s.terrible:
            s.fighting ^= 1 << i
            s.unfit[i] += 1
            note(s, Note.UNFIT, i, 0, 0, 0)


@rule
def _open(s: State) -> None:
    s.begun = 1
    s.clock = 0
    s.fighting = (1 << s.side_count) - 1
    for i in range(s.side_count):
        s.level[i] = s.first_level[i]
        s.cover[i] = s.first_cover[i]
        s.aim[i] = s.first_aim[i]
        s.standing[i] = s.cap[i] = s.first_standing[i]
        s.fronts[i] = 1
        s.improved[i] = 0
        s.wound[i] = 0
        s.result[i] = 0
        note(s, Note.START, i, s.level[i], s.standing[i], s.cover[i])
    _draw_order(s)
    _dismiss_unfit(s)
    if s.has_flanks:
        _count_fronts(s)
        _dismiss_unfit(s)
    for i in range(s.side_count):
        _mark_standing(s, i, 1)
    _go_on(s)


@rule
def _hurt(s: State, i: int, wound: int) -> None:
    s.wound[i] = min(s.wound[i] + wound, s.worst_wound[i])


@rule
def _shift(s: State, i: int, change: int) -> None:
    s.standing[i] += change
    note(s, Note.STANDING, i, change, s.standing[i], 0)


@rule
def _attack(s: State, i: int, target: int, amount: int, superb: bool) -> None:
    s.aim[i] = target
    _shift(s, target, -amount)
    _hurt(s, target, s.blow_wound * superb)  # F11
    if rarely(s.stepping) and superb:
        note(s, Note.BLOW, target, 0, 0, 0)


@rule
def _act(s: State, i: int) -> None:
    """F7 to F11, and F13."""
    action = declare(s, i)
    on_itself = s.either and action == Action.ORDINARY and spends_on_itself(s, i)
    aim(s, i, action, on_itself)
    rating = s.ratings[i, roll(s, TABLE, s.rating_count[i]) - 1 if s.rating_count[i] > 1 else 0]
    dice = _fudge_dice(s)
    result = s.result[i] = s.level[i] + rating + dice
    amount = max(result, s.least_result)
    superb = result >= s.superb
    note(s, Note.ROLL, i, action, rating, dice)
    s.actions[i, action] += 1
    s.acted |= 1 << i
    s.aim[i] = NOBODY
    if action == Action.ORDINARY:
        if on_itself or not s.either:
            _shift(s, i, amount)
        if not on_itself:
            _attack(s, i, s.other, amount, superb)
    elif action == Action.ATTACK:
        if s.cover[i]:
            _change_circumstances(s, i, -s.cover[i])
            s.cover[i] = 0
            note(s, Note.COVER, i, s.standing[i], 0, 0)
        _attack(s, i, s.other, s.pure_factor * amount, superb)
    elif action == Action.DEFEND:
        _shift(s, i, s.pure_factor * amount)
        if superb and not s.improved[i]:
            s.improved[i] = 1
            s.cap[i] = s.cap[i] + s.improvement
            note(s, Note.IMPROVES, i, s.cap[i], 0, 0)
    else:
        _shift(s, s.ally, amount)


@rule
def _drop_out(s: State, i: int) -> None:
    """F15, F16."""
    _hurt(s, i, s.dropout_wound + s.terrible - s.standing[i])
    if s.will_rolls:
        dice = _fudge_dice(s)
        goes_on = s.will[i] - s.wound[i] + dice >= s.will_needs
        note(s, Note.WILL, i, s.wound[i], dice, goes_on)
        if goes_on:
            s.standing[i] = s.terrible + s.will_recovery
            return
    s.fighting ^= 1 << i
    s.dropped[i] += 1
    note(s, Note.DROPS, i, s.standing[i], s.wound[i], 0)


@rule
def _end_round(s: State) -> None:
    falling = 0
    for i in range(s.side_count):
        if rarely(s.stepping) and _fights(s, i) and s.standing[i] > s.cap[i]:
            note(s, Note.CAPPED, i, s.cap[i], 0, 0)
        # F14
        s.standing[i] = min(s.standing[i], s.cap[i])
        s.result[i] = 0
        _mark_standing(s, i, int(_fights(s, i)))
        if rarely(s.marks_at) and _fights(s, i):
            mark(s, s.rounds, s.team[i], i - lowest_bit(s.teammates[i]), s.standing[i])
        falling |= int(s.standing[i] <= s.terrible) << i
    falling &= s.fighting
    while falling:
        _drop_out(s, lowest_bit(falling))
        falling &= falling - 1
    _go_on(s)


@rule
def _step(s: State) -> None:
    if not s.begun:
        _open(s)
        return
    i = s.order[lowest_bit(s.waiting)]
    s.waiting &= s.waiting - 1
    # Each action has dice of its own, so that two versions of a conflict stay alike.
    restart(s, TABLE, s.rounds * MAX_SIDES + i)
    restart(s, COIN, s.rounds * MAX_SIDES + i)
    _act(s, i)
    if not s.waiting:
        _end_round(s)


@rule
def _clear(s: State) -> None:
    s.begun = 0


@rule
def _count(s: State) -> None:
    for i in range(s.side_count):
        s.wounds[i, min(s.wound[i], MOST_WOUNDS)] += 1
        s.wound_sum[i] += s.wound[i]


play = explorable_kernel(_clear, _step, _count)
