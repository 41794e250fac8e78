"""What an action does: U8, U9, U11 and U15 to U18."""

from sim.bundled_games.uprising.kernel.codes import (
    BEHIND,
    BLACK_MAGIC,
    CALM,
    CONVICTION,
    DISABLED,
    DOOM,
    FATE,
    MELEE,
    NO_EFFECT,
    NORMAL,
    PHYSICAL_DEFENCE,
    RANGED,
    SKILLS,
    SLEEP,
    STATUSES,
    TABLE,
    WHITE_MAGIC,
    Count,
    Effect,
    Note,
)
from sim.bundled_games.uprising.kernel.fighters import (
    allies_beside,
    count,
    disengage,
    foes_of,
    gain,
    harm,
    has,
    helpless,
    leave,
    lose,
    opposing_dice,
    restore,
    stand_down,
    stat_of,
    successes,
    try_virtue,
)
from sim.bundled_games.uprising.kernel.moves import affinity_of, dice_for, doublings_for, give_potion, take_potion
from sim.bundled_games.uprising.kernel.state import State
from sim.compile.bits import count_bits, lowest_bit
from sim.compile.jit import routine, rule
from sim.core.dice import below
from sim.core.log import note


@rule
def _margin_over(s: State, target: int, move: int, rolled: int) -> int:
    dice = opposing_dice(s, target, s.move_opposed[move])
    defence = successes(s, TABLE, dice)
    note(s, Note.DEFENCE, target, dice, defence, rolled)
    return rolled - defence


@rule
def _whoever_takes_it(s: State, i: int, target: int) -> int:
    """U9: the healthiest of those who guard that side of him, stand with him and can act; else himself."""
    guards = s.guards[target, has(s, i, BEHIND)] & allies_beside(s, target) & ~helpless(s) & ~(1 << i)
    if not guards:
        return target
    guard = lowest_bit(guards)
    while guards:
        if s.health[lowest_bit(guards)] > s.health[guard]:
            guard = lowest_bit(guards)
        guards &= guards - 1
    count(s, guard, Count.ATTACKS_TAKEN_FOR_AN_ALLY)
    note(s, Note.COVERS, guard, target, 0, 0)
    return guard


@rule
def _afflict(s: State, i: int, target: int, condition: int, margin: int) -> bool:
    """U17. A second doom neither hastens the first nor puts it off."""
    is_status = (STATUSES >> condition) & 1
    needed = s.status_margin if is_status else 1
    if margin < (s.doom_margin if condition == DOOM else needed):
        return False
    if condition != DOOM:
        gain(s, target, condition, s.base_turns + margin)
    elif not has(s, target, DOOM):
        s.doomed_by[target] = i
        gain(s, target, DOOM, s.doom_turns)
    if is_status and s.side[i] != s.side[target]:
        try_virtue(s, target, CONVICTION)
    return True


@rule
def _attack(s: State, i: int, move: int, target: int, rolled: int) -> bool:
    """U15, U16. Any attack wakes a sleeper and rouses a calmed beast, whether or not it hits."""
    effect = s.move_effect[move]
    target = _whoever_takes_it(s, i, target)
    s.engaged_with[i] |= int(effect == Effect.MELEE) << target
    s.engaged_with[target] |= int(effect == Effect.MELEE) << i
    if s.conditions[target] & (1 << SLEEP | 1 << CALM):
        lose(s, target, 1 << SLEEP | 1 << CALM)
    factor = affinity_of(s, target, s.move_subject[move]) if effect == Effect.ELEMENT else NORMAL
    if factor == NO_EFFECT:
        note(s, Note.UNAFFECTED, target, 0, 0, 0)
        return False
    margin = _margin_over(s, target, move, rolled)
    if effect > Effect.ELEMENT:
        return _afflict(s, i, target, s.move_subject[move], margin)
    if (rolled == 0) | (margin < 0):
        return False
    s.health_moved[s.side[i], move] += harm(s, target, (s.base_damage + margin) * factor // NORMAL, False)
    return True


@routine
def _help(s: State, i: int, move: int, target: int, rolled: int) -> bool:
    """U17, U18: white magic is not opposed."""
    effect = s.move_effect[move]
    statuses = s.conditions[target] & STATUSES
    if effect == Effect.HEAL:
        s.health_moved[s.side[i], move] += restore(s, target, s.base_healing + s.healing_per_success * rolled)
    elif effect == Effect.REVIVE:
        s.health_moved[s.side[i], move] += restore(s, target, s.base_revival + rolled)
        s.dead &= ~(1 << target)
        s.standing |= 1 << target
    elif effect == Effect.RAISE:
        gain(s, target, s.move_subject[move], s.base_turns + rolled)
    else:
        kept = statuses
        for _ in range(rolled):
            kept &= kept - 1
        lose(s, target, statuses ^ kept)
        return kept != statuses
    return True


@rule
def weapon_to_steal(s: State, target: int) -> int:
    """The better of those that he still has, or -1."""
    melee = s.stats[target, MELEE] * ((~s.weapons_lost[target] >> MELEE) & 1)
    ranged = s.stats[target, RANGED] * ((~s.weapons_lost[target] >> RANGED) & 1)
    return RANGED if ranged > melee else MELEE if melee else -1


@rule
def _steal(s: State, i: int, target: int, margin: int) -> bool:
    weapon = weapon_to_steal(s, target)
    if margin >= s.great_margin and weapon >= 0:
        s.weapons_lost[target] |= 1 << weapon
        count(s, i, Count.WEAPONS_STOLEN)
        note(s, Note.DISARMED, target, weapon, 0, 0)
        return True
    if not s.potions[target]:
        return False
    option = s.known_count[target] - 1 - below(s, FATE, s.potions[target])
    count(s, i, Count.ITEMS_STOLEN)
    note(s, Note.STOLEN, target, s.known[target, option], 0, 0)
    give_potion(s, i, s.known[target, option])
    take_potion(s, target, option)
    return True


@rule
def _win_over(s: State, i: int, target: int) -> None:
    s.fighting_for[s.side[target]] &= ~(1 << target)
    s.fighting_for[s.side[i]] |= 1 << target
    s.side[target] = s.side[i]
    count(s, i, Count.FOES_WON_OVER)
    note(s, Note.WON_OVER, target, s.side[i], 0, 0)
    lose(s, target, 1 << DISABLED | 1 << CALM | 1 << BEHIND)
    disengage(s, target)
    stand_down(s, target)


@rule
def most_watchful(s: State, i: int, stat: int) -> int:
    """The foe who opposes a vanishing: the best at it, and one who can act if any can."""
    foes = foes_of(s, i) & ~helpless(s) or foes_of(s, i)
    watcher = lowest_bit(foes)
    while foes:
        if opposing_dice(s, lowest_bit(foes), stat) > opposing_dice(s, watcher, stat):
            watcher = lowest_bit(foes)
        foes &= foes - 1
    return watcher


@routine
def _use_skill(s: State, i: int, move: int, target: int, rolled: int) -> bool:
    """U2, U17, U18."""
    effect = s.move_effect[move]
    if effect >= Effect.VANISH:
        target = most_watchful(s, i, s.move_opposed[move])
    if affinity_of(s, target, s.move_subject[move]) == NO_EFFECT:
        note(s, Note.UNAFFECTED, target, 0, 0, 0)
        return False
    margin = _margin_over(s, target, move, rolled)
    if margin <= 0:
        return False
    if effect == Effect.STEAL:
        return _steal(s, i, target, margin)
    if effect == Effect.FLEE:
        note(s, Note.LEAVES, i, 0, 0, 0)
        leave(s, i)
    elif effect == Effect.VANISH:
        disengage(s, i)
        s.distant &= ~(1 << i)
        gain(s, i, BEHIND, s.base_turns + margin)
    elif margin >= s.great_margin and s.side[target] != s.side[i]:
        _win_over(s, i, target)
    else:
        gain(s, target, DISABLED if effect == Effect.HACK else CALM, s.base_turns + margin)
    return True


@rule
def _defend_fully(s: State, i: int, defence: int) -> int:
    """U10: his highest attacking stat goes to 0."""
    highest = max(stat_of(s, i, MELEE), stat_of(s, i, RANGED), stat_of(s, i, WHITE_MAGIC), stat_of(s, i, BLACK_MAGIC))
    for option in range(s.known_count[i]):
        highest = max(highest, s.bonus[i, option] * (s.move_stat[s.known[i, option]] >= SKILLS))
    s.stance_defence[i, defence - PHYSICAL_DEFENCE] = highest
    return highest


@routine
def _act_without_dice(s: State, i: int, move: int, target: int) -> None:
    effect = s.move_effect[move]
    if effect == Effect.DEFEND:
        note(s, Note.MOVE, i, move, _defend_fully(s, i, s.move_subject[move]), 0)
    elif effect == Effect.CLOSE:
        s.distant &= ~(1 << i | 1 << target)
        note(s, Note.CLOSES, i, target, 0, 0)
    else:
        disengage(s, i)
        s.distant |= 1 << i
        note(s, Note.MOVE, i, move, 0, 0)


@rule
def act(s: State, i: int, option: int, targets: int) -> None:
    """U11: he rolls once, at -1 for each doubling of the targets, and each of them defends separately."""
    move = s.known[i, option]
    p = s.side[i]
    effect = s.move_effect[move]
    count(s, i, Count.ACTIONS)
    s.used[p, move] += 1
    if effect >= Effect.DEFEND:
        _act_without_dice(s, i, move, lowest_bit(targets))
        return
    doublings = doublings_for(count_bits(targets))
    s.counts[p, Count.ACTIONS_ON_SEVERAL_TARGETS.value] += doublings > 0
    dice = dice_for(s, i, option, doublings)
    rolled = successes(s, TABLE, dice)
    note(s, Note.MOVE, i, move, dice << 8 | rolled, targets)
    if s.move_potion[move]:
        take_potion(s, i, option)
    while targets:
        target = lowest_bit(targets)
        s.aimed[p, move] += 1
        if effect <= Effect.LOWER:
            s.landed[p, move] += _attack(s, i, move, target, rolled)
        elif effect <= Effect.CLEANSE:
            s.landed[p, move] += _help(s, i, move, target, rolled)
        else:
            s.landed[p, move] += _use_skill(s, i, move, target, rolled)
        # A guard may have fallen to the share that he took for another.
        targets &= (targets - 1) & (s.dead if effect == Effect.REVIVE else s.standing)
