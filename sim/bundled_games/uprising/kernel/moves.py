"""A fighter's options, which are places in his list of moves: their dice, and whom each can reach."""

from sim.bundled_games.uprising.kernel.codes import (
    BEHIND,
    BLACK_MAGIC,
    MAGIC_DEFENCE,
    MAX_KNOWN,
    PETRIFY,
    PHYSICAL_DEFENCE,
    SILENCE,
    SKILLS,
    WHITE_MAGIC,
    Effect,
    Stance,
)
from sim.bundled_games.uprising.kernel.fighters import foes_of, has, is_engaged, stat_of
from sim.bundled_games.uprising.kernel.state import State
from sim.compile.jit import routine, rule


@rule
def effect_of(s: State, i: int, option: int) -> int:
    return s.move_effect[s.known[i, option]]


@rule
def first_option(s: State, i: int, move: int) -> int:
    """Return the move's first place in his list. Like potions each have a place, and are one move."""
    option = 0
    while s.known[i, option] != move:
        option += 1
    return option


@rule
def doublings_for(targets: int) -> int:
    """U11: how often one target must be doubled to cover so many. Three count as four."""
    doublings = 0
    while 1 << doublings < targets:
        doublings += 1
    return doublings


@rule
def _stat_used(s: State, i: int, option: int) -> int:
    """The value of the attacking stat behind a move, which is the most that a defensive stance can give up."""
    stat = s.move_stat[s.known[i, option]]
    return s.bonus[i, option] if stat >= SKILLS else stat_of(s, i, stat)


@rule
def largest_stance(s: State, i: int, stance: int) -> int:
    """U10: with the move in mind."""
    if stance == Stance.OFFENSIVE:
        return max(stat_of(s, i, PHYSICAL_DEFENCE), stat_of(s, i, MAGIC_DEFENCE))
    return _stat_used(s, i, s.option)


@rule
def dice_for(s: State, i: int, option: int, doublings: int) -> int:
    """U8, U10, U11, U16. Nothing changes a potion's dice."""
    move = s.known[i, option]
    if s.move_potion[move]:
        return s.move_potion[move]
    stat = s.move_stat[move]
    effect = s.move_effect[move]
    dice = s.bonus[i, option] + (stat_of(s, i, stat) if stat < SKILLS else 0)
    dice += s.stance_dice[i] * (s.stance_stat[i] == stat) - s.doubling_penalty * doublings
    dice += s.behind_bonus * (has(s, i, BEHIND) & int(effect <= Effect.LOWER))
    return max(0, dice - s.engaged_penalty * ((effect == Effect.RANGED) & is_engaged(s, i)))


@rule
def affinity_of(s: State, target: int, column: int) -> int:
    return s.affinity[s.role[target], has(s, target, PETRIFY), column]


@rule
def may_defend_fully(s: State, i: int) -> bool:
    """U10: he does nothing else, so it cannot be part of a limit break."""
    return not s.breaking and s.stance_stat[i] < 0


@rule
def within_reach(s: State, i: int, option: int) -> int:
    """Everyone, on either side, at whom the move can be aimed now. A move without a target is aimed at himself."""
    move = s.known[i, option]
    himself = 1 << i
    effect = s.move_effect[move]
    stat = s.move_stat[move]
    others = s.standing & ~himself
    if has(s, i, SILENCE) and (stat == WHITE_MAGIC or stat == BLACK_MAGIC) and not s.move_potion[move]:
        return 0
    charged = 0 if s.distant & himself else others & ~s.distant
    if effect == Effect.MELEE or effect == Effect.STEAL:
        return charged
    if effect <= Effect.LOWER or effect == Effect.HACK or effect == Effect.TAME:
        return others
    if effect <= Effect.CLEANSE:
        return s.dead if effect == Effect.REVIVE else s.standing
    if effect == Effect.CLOSE:
        return foes_of(s, i) & ~charged
    if effect == Effect.WITHDRAW:
        return himself * is_engaged(s, i)
    return himself * (effect != Effect.DEFEND or may_defend_fully(s, i))


@routine
def list_deeds(s: State, i: int) -> None:
    deeds = potions = 0
    for option in range(s.known_count[i]):
        deeds |= s.move_deeds[s.known[i, option]]
        potions += s.move_potion[s.known[i, option]] != 0
    s.deeds[i] = deeds
    s.potions[i] = potions


@rule
def take_potion(s: State, i: int, option: int) -> None:
    s.known_count[i] -= 1
    s.known[i, option] = s.known[i, s.known_count[i]]
    list_deeds(s, i)


@rule
def give_potion(s: State, i: int, move: int) -> None:
    """Give him a potion. With no room left, it is lost."""
    if s.known_count[i] < MAX_KNOWN:
        s.known[i, s.known_count[i]] = move
        s.known_count[i] += 1
        list_deeds(s, i)
