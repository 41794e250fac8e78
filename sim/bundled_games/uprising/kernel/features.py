"""What a bot can see, and how it weighs a move."""

from sim.bundled_games.uprising.kernel.actions import most_watchful
from sim.bundled_games.uprising.kernel.codes import (
    BEHIND,
    DOOM,
    MAX_WEIGHED,
    NO_EFFECT,
    NORMAL,
    STATUSES,
    Effect,
    Feature,
)
from sim.bundled_games.uprising.kernel.fighters import allies_of, foes_of, has, helpless, is_engaged, opposing_dice
from sim.bundled_games.uprising.kernel.moves import affinity_of, dice_for, effect_of
from sim.bundled_games.uprising.kernel.state import State
from sim.compile.bits import count_bits
from sim.compile.jit import routine, rule
from sim.core.expression_machine import evaluator

_HIT, _MORE_SUCCESSES, _STATUS, _DOOM = range(4)  # The columns of `chance_table`.


@rule
def mean_damage(s: State, move: int, dice: int, target: int) -> float:
    """Return the mean damage on the target himself, as if nobody guarded him and he had health without end."""
    factor = affinity_of(s, target, s.move_subject[move]) if s.move_effect[move] == Effect.ELEMENT else NORMAL
    defence = opposing_dice(s, target, s.move_opposed[move])
    return s.damage_table[min(dice, MAX_WEIGHED), min(defence, MAX_WEIGHED), factor >> 1] * (factor != NO_EFFECT)


@routine
def chance_of(s: State, i: int, move: int, dice: int, target: int) -> float:
    effect = s.move_effect[move]
    if effect >= Effect.DEFEND or Effect.HEAL <= effect <= Effect.CLEANSE:
        return 1.0
    if effect >= Effect.VANISH:
        target = most_watchful(s, i, s.move_opposed[move])
    if (effect == Effect.ELEMENT or effect >= Effect.STEAL) and not affinity_of(s, target, s.move_subject[move]):
        return 0.0
    if effect == Effect.STATUS:
        needed = _DOOM if s.move_subject[move] == DOOM else _STATUS
    else:
        needed = _HIT if effect <= Effect.ELEMENT else _MORE_SUCCESSES
    defence = opposing_dice(s, target, s.move_opposed[move])
    return s.chance_table[min(dice, MAX_WEIGHED), min(defence, MAX_WEIGHED), needed]


@rule
def _of_fighter(s: State, feature: int, i: int) -> int:
    if feature <= Feature.BLACK_MAGIC:
        return opposing_dice(s, i, feature)
    if feature <= Feature.LIMIT:
        return s.stats[i, feature]
    if feature <= Feature.BEHIND:
        return has(s, i, feature - Feature.DOOMED.value)
    if feature == Feature.HELPLESS:
        return (helpless(s) >> i) & 1
    if feature == Feature.STATUSES:
        return count_bits(s.conditions[i] & STATUSES)
    if feature == Feature.ENGAGED:
        return int(is_engaged(s, i))
    if feature == Feature.DISTANT:
        return (s.distant >> i) & 1
    if feature == Feature.GUARDED:
        return int(s.guards[i, 0] | s.guards[i, 1] != 0)
    if feature == Feature.POTIONS:
        return s.potions[i]
    if feature == Feature.LIMIT_POINTS:
        return s.limit_points[i]
    return s.calls[i] if feature == Feature.CALLS else int(i == s.me)


@rule
def _of_fight(s: State, feature: int, i: int) -> int:
    if feature == Feature.ROUND:
        return s.round_number
    if feature == Feature.FIGHTS_LEFT:
        return s.fight_count - 1 - s.fight
    if feature == Feature.ALLIES:
        return count_bits(allies_of(s, i)) - 1
    if feature == Feature.HURT_ALLIES:
        return count_bits(allies_of(s, i) & s.hurt)
    if feature == Feature.FALLEN_ALLIES:
        return count_bits(s.dead & s.fighting_for[s.side[i]])
    if feature == Feature.BREAKING:
        return int(s.breaking)
    return count_bits(foes_of(s, i) & (s.having[BEHIND] if feature == Feature.FOES_BEHIND else -1))


@routine
def _of_move(s: State, feature: int, i: int, target: int) -> float:
    option = s.best[target]
    move = s.known[i, option]
    if feature == Feature.POTION:
        return 1.0 if s.move_potion[move] else 0.0
    if feature == Feature.ATTACKING:
        return 1.0 if s.move_effect[move] <= Effect.LOWER else 0.0
    dice = dice_for(s, i, option, 0) if s.move_effect[move] < Effect.DEFEND else 0
    return chance_of(s, i, move, dice, target) if feature == Feature.CHANCE else float(dice)


@rule
def _read(s: State, feature: int, of_target: int, _: int) -> float:
    i = s.other if of_target else s.me
    if feature == Feature.HEALTH:
        return float(s.health[i])
    if feature == Feature.HEALTH_SHARE:
        return s.health[i] / s.full_health[i]
    if feature == Feature.MEAN_DAMAGE:
        return s.worth[s.other] * (effect_of(s, i, s.best[s.other]) <= Effect.ELEMENT)
    if feature > Feature.MEAN_DAMAGE:
        return _of_move(s, feature, i, s.other)
    return float(_of_fighter(s, feature, i) if feature < Feature.ROUND else _of_fight(s, feature, i))


evaluate = evaluator(_read)
