"""A fighter's stats, dice, conditions and health."""

from sim.bundled_games.uprising.kernel.codes import (
    CALM,
    COMPASSION,
    COURAGE,
    DISABLED,
    DOOM,
    LOWERED,
    MAGIC_DEFENCE,
    NOBODY,
    PETRIFY,
    PHYSICAL_DEFENCE,
    RAISED,
    SLEEP,
    VIRTUE,
    WHITE_MAGIC,
    Count,
    Note,
)
from sim.bundled_games.uprising.kernel.state import DRAW_BITS, GUIDE_BITS, State
from sim.compile.bits import lowest_bit, rarely
from sim.compile.jit import routine, rule
from sim.core.dice import below, in_script, read_script
from sim.core.log import note


@routine
def _scripted_successes(s: State, stream: int, dice: int) -> int:
    count = 0
    for _ in range(dice):
        count += read_script(s, stream) >= s.success_from
    return count


@rule
def successes(s: State, stream: int, dice: int) -> int:
    """U14. One draw stands for all the dice, so the same draw with one more die never does worse."""
    if in_script(s, stream):
        return _scripted_successes(s, stream, dice)
    draw = below(s, stream, 1 << DRAW_BITS)
    count = int(s.guide[dice, draw >> (DRAW_BITS - GUIDE_BITS)])
    while rarely(draw >= s.at_most[dice, count]):
        count += 1
    return count


@rule
def count(s: State, i: int, what: int) -> None:
    s.counts[s.side[i], what] += 1


@rule
def has(s: State, i: int, condition: int) -> int:
    return (s.conditions[i] >> condition) & 1


@rule
def allies_of(s: State, i: int) -> int:
    """Return the standing fighters of his side, himself included."""
    return s.standing & s.fighting_for[s.side[i]]


@rule
def allies_beside(s: State, i: int) -> int:
    """U9: his other allies who are distant if he is, and near if he is near."""
    beside = s.distant if (s.distant >> i) & 1 else ~s.distant
    return allies_of(s, i) & beside & ~(1 << i)


@rule
def foes_of(s: State, i: int) -> int:
    return s.standing & s.fighting_for[1 - s.side[i]]


@rule
def helpless(s: State) -> int:
    return s.having[SLEEP] | s.having[PETRIFY] | s.having[DISABLED] | s.having[CALM]


@rule
def is_engaged(s: State, i: int) -> bool:
    return s.engaged_with[i] & foes_of(s, i) != 0


@rule
def stat_of(s: State, i: int, stat: int) -> int:
    """U18: as raised or lowered, and with a stolen weapon, but with no stance. Not for vitality or limit."""
    changed = min(stat, WHITE_MAGIC)
    step = s.stat_step * (has(s, i, RAISED + changed) - has(s, i, LOWERED + changed))
    return max(0, s.stats[i, stat] + step - s.weapon_penalty * ((s.weapons_lost[i] >> stat) & 1))


@rule
def opposing_dice(s: State, i: int, stat: int) -> int:
    """U10, U18: no stance takes a defence below 0, or takes away the stone."""
    dice = stat_of(s, i, stat)
    if stat == PHYSICAL_DEFENCE or stat == MAGIC_DEFENCE:
        dice = max(0, dice + s.stance_defence[i, stat - PHYSICAL_DEFENCE])
    return dice + s.petrify_defence * (has(s, i, PETRIFY) & int(stat == PHYSICAL_DEFENCE))


@rule
def gain(s: State, i: int, condition: int, turns: int) -> None:
    """Give him a condition.

    It lasts through that many of his own turns to come. Had again, it lasts for the longer time.
    """
    until = s.turns[i] + turns
    s.lasts_until[i, condition] = max(until, s.lasts_until[i, condition] * has(s, i, condition))
    s.conditions[i] |= 1 << condition
    s.having[condition] |= 1 << i
    note(s, Note.GAINS, i, condition, s.lasts_until[i, condition] - s.turns[i], 0)


@routine
def lose(s: State, i: int, conditions: int) -> None:
    conditions &= s.conditions[i]
    s.conditions[i] ^= conditions
    while conditions:
        s.having[lowest_bit(conditions)] &= ~(1 << i)
        if (s.standing >> i) & 1:
            note(s, Note.LOSES, i, lowest_bit(conditions), 0, 0)
        conditions &= conditions - 1


@rule
def disengage(s: State, i: int) -> None:
    while s.engaged_with[i]:
        s.engaged_with[lowest_bit(s.engaged_with[i])] &= ~(1 << i)
        s.engaged_with[i] &= s.engaged_with[i] - 1


@rule
def stand_down(s: State, i: int) -> None:
    """End his stance and his guard."""
    s.stance_stat[i] = NOBODY
    s.stance_dice[i] = 0
    s.stance_defence[i, 0] = 0
    s.stance_defence[i, 1] = 0
    s.guards[s.ward[i], 0] &= ~(1 << i)
    s.guards[s.ward[i], 1] &= ~(1 << i)


@routine
def try_virtue(s: State, i: int, virtue: int) -> None:
    """U12 (a)."""
    dice = s.cast_virtues[s.role[i], virtue]
    if dice:
        points = successes(s, VIRTUE, dice)
        s.limit_points[i] += points
        note(s, Note.VIRTUE, i, virtue, points, s.limit_points[i])


@rule
def leave(s: State, i: int) -> None:
    s.standing &= ~(1 << i)
    lose(s, i, -1)
    disengage(s, i)
    stand_down(s, i)


@routine
def fall(s: State, i: int) -> None:
    """Death resets his wounds (U12), lifts the dooms that he cast (U7), and tests his allies' compassion."""
    note(s, Note.FALLS, i, 0, 0, 0)
    count(s, i, Count.DEATHS)
    leave(s, i)
    s.dead |= 1 << i
    s.health[i] = s.wounds[i] = 0
    doomed = s.having[DOOM]
    mourners = allies_of(s, i)
    while doomed:
        if s.doomed_by[lowest_bit(doomed)] == i:
            lose(s, lowest_bit(doomed), 1 << DOOM)
        doomed &= doomed - 1
    while mourners:
        try_virtue(s, lowest_bit(mourners), COMPASSION)
        mourners &= mourners - 1


@rule
def harm(s: State, i: int, damage: int, poison: bool) -> int:
    """Returns the health that he lost, which is his wounds (U12)."""
    lost = min(damage, s.health[i])
    s.health[i] -= lost
    s.wounds[i] += lost
    s.hurt |= int(lost > 0) << i
    note(s, Note.DAMAGE, i, damage, s.health[i], poison)
    if s.health[i] == 0:
        fall(s, i)
    elif (100 * s.health[i] <= s.courage_percent * s.full_health[i]) & ((s.shaken >> i) & 1 == 0) & (lost > 0):
        s.shaken |= 1 << i
        try_virtue(s, i, COURAGE)
    return lost


@rule
def restore(s: State, i: int, amount: int) -> int:
    amount = min(amount, s.full_health[i] - s.health[i])
    s.health[i] += amount
    others_hurt = s.hurt & ~(1 << i)
    s.hurt = others_hurt | int(s.health[i] < s.full_health[i]) << i
    note(s, Note.HEALED, i, amount, s.health[i], (s.dead >> i) & 1)
    return amount
