"""What a network is told of a fight: how the sides stand, and what each move is likely to do to whom.

Its table has each move's name as a word.
"""

from enum import IntEnum, auto

from sim.bots.learning.network import (
    FIRST_INPUT,
    Trajectory,
    add_flag,
    add_move,
    add_name,
    add_number,
    ask,
    from_table,
)
from sim.bundled_games.uprising.kernel.codes import (
    BLACK_MAGIC,
    DOOM,
    INITIATIVE,
    MAGIC_DEFENCE,
    MELEE,
    NO_MORE,
    NOBODY,
    PHYSICAL_DEFENCE,
    RANGED,
    SEVERAL,
    STATUSES,
    WHITE_MAGIC,
    Effect,
    Question,
    Stance,
)
from sim.bundled_games.uprising.kernel.features import chance_of, mean_damage
from sim.bundled_games.uprising.kernel.fighters import allies_of, foes_of, helpless, is_engaged, opposing_dice, stat_of
from sim.bundled_games.uprising.kernel.moves import dice_for, doublings_for, first_option
from sim.bundled_games.uprising.kernel.policy import of_use_on
from sim.bundled_games.uprising.kernel.state import State
from sim.compile.bits import count_bits, lowest_bit, record_at
from sim.compile.jit import routine, rule
from sim.frontend.words import number_of


class Input(IntEnum):
    ROUND = FIRST_INPUT
    FIGHTS_LEFT = auto()
    BREAKING = auto()
    CALLS = auto()
    FALLEN = auto()
    FOES_FALLEN = auto()
    BALANCE = auto()
    IN_MIND = auto()
    CHOSEN = auto()
    # A move, and what it would do.
    KIND = auto()
    DICE = auto()
    POTION = auto()
    USEFUL = auto()
    DAMAGE = auto()
    DAMAGE_TO_ALL = auto()
    THREAT_REMOVED = auto()
    THREAT_REMOVED_FROM_ALL = auto()
    HINDERS = auto()
    HINDERS_ALL = auto()
    HELPS = auto()
    HELPS_ALL = auto()
    DOUBLES = auto()
    SIZE = auto()
    SIZE_LEFT = auto()
    # Each of these begins a row of the facts of a side, or of a fighter.
    OWN_SIDE = auto()
    FOES = OWN_SIDE + 7  # type: ignore[operator]
    SELF = FOES + 7
    TARGET = SELF + 9


_OF_A_SIDE = ("fighters", "health", "least health", "threat", "magic threat", "helpless", "afflicted")
_OF_A_FIGHTER = ("health", "share", "threat", "defence", "magic defence", "healing", "initiative", "state", "place")
NAMES = (
    *(one.name.lower() for one in Input if one < Input.OWN_SIDE),
    *(f"{whose} {fact}" for whose in ("own side's", "foes'") for fact in _OF_A_SIDE),
    *(f"{whose} {fact}" for whose in ("own", "target's") for fact in _OF_A_FIGHTER),
)
_QUESTIONS = tuple(number_of(question.name.lower().replace("_", " ")) for question in Question)
_LIMITS = tuple(map(number_of, ("keep the limit break", "call a limit break")))
_STANCES = tuple(map(number_of, ("none", "offensive", "physical defence", "magic defence")))
_TARGETS = tuple(map(number_of, ("one whom it cannot help or harm", "a foe", "an ally")))
_GUARDS = tuple(map(number_of, ("a front", "a rear")))
_SIZES = tuple(map(number_of, ("less", "the most")))
_NOTHING, _SEVERAL, _NO_MORE, _NOBODY = map(number_of, ("do nothing", "several", "no more", "nobody"))
_FINE = 20  # Fractions are given in twentieths.


@rule
def _threat(s: State, i: int) -> int:
    """Measure his threat by his dice, while he can use them."""
    dice = max(stat_of(s, i, MELEE), stat_of(s, i, RANGED), stat_of(s, i, BLACK_MAGIC), stat_of(s, i, WHITE_MAGIC))
    return dice // 3 if (helpless(s) >> i) & 1 else dice


@routine
def _add_side(s: State, t: Trajectory, first: int, members: int) -> int:
    """Returns its health times its threat."""
    health = 0
    least = 99
    threat = 0
    magic = 0
    afflicted = 0
    left = members
    while left:
        i = lowest_bit(left)
        left &= left - 1
        health += s.health[i]
        least = min(least, s.health[i])
        threat += _threat(s, i)
        magic += stat_of(s, i, BLACK_MAGIC)
        afflicted += s.conditions[i] & STATUSES != 0
    facts = count_bits(members), health, least, threat, magic, count_bits(members & helpless(s)), afflicted
    for k, fact in enumerate(facts):
        add_number(t, first + k, fact)
    return health * threat


@routine
def _add_fighter(s: State, t: Trajectory, first: int, i: int) -> None:
    add_number(t, first, s.health[i])
    add_number(t, first + 1, 10 * s.health[i] // s.full_health[i])
    add_number(t, first + 2, _threat(s, i))
    add_number(t, first + 3, opposing_dice(s, i, PHYSICAL_DEFENCE))
    add_number(t, first + 4, opposing_dice(s, i, MAGIC_DEFENCE))
    add_number(t, first + 5, stat_of(s, i, WHITE_MAGIC))
    add_number(t, first + 6, stat_of(s, i, INITIATIVE))
    if s.conditions[i]:
        add_name(t, first + 7, lowest_bit(s.conditions[i]))
    is_guarded = s.guards[i, 0] | s.guards[i, 1] != 0
    has_acted = s.turns[i] >= s.turns[s.me]
    add_name(t, first + 8, is_engaged(s, i) + 2 * ((s.distant >> i) & 1), is_guarded + 2 * has_acted)


@routine
def _gain_on(s: State, i: int, move: int, dice: int, target: int) -> tuple[float, float]:
    """The damage, and how much the move matters: the threat that it removes or hinders, or the good that it does."""
    effect = s.move_effect[move]
    if effect <= Effect.ELEMENT:
        damage = min(mean_damage(s, move, dice, target), s.health[target])
        # The targets of the blind stand only for their number, so one may be dead.
        return damage, damage * _threat(s, target) / max(s.health[target], 1)
    if effect == Effect.HEAL:
        return 0.0, min(s.full_health[target] - s.health[target], 2 + dice) * _threat(s, target) / s.full_health[target]
    weight = 2.0 if effect == Effect.CLEANSE and (s.conditions[target] >> DOOM) & 1 else 1.0
    weight *= 3.0 if effect == Effect.CLEANSE and (helpless(s) >> target) & 1 else 1.0
    if effect == Effect.STATUS:
        weight = 0.5 + 0.5 * s.health[target] / s.full_health[target]
    return 0.0, weight * chance_of(s, i, move, dice, target) * _threat(s, target)


@routine
def _add_gains(s: State, t: Trajectory, option: int, targets: int, count: int, of_all: int) -> None:
    """Add what a move would gain with so many targets: on the best of these, or on all of them together."""
    i = s.me
    damage = 0.0
    gain = 0.0
    move = s.known[i, option]
    effect = s.move_effect[move]
    if effect >= Effect.DEFEND:
        return
    dice = dice_for(s, i, option, doublings_for(count))
    while targets:
        its_damage, its_gain = _gain_on(s, i, move, dice, lowest_bit(targets))
        damage = damage + its_damage if of_all else max(damage, its_damage)
        gain = gain + its_gain if of_all else max(gain, its_gain)
        targets &= targets - 1
    if effect <= Effect.ELEMENT:
        add_number(t, Input.DAMAGE.value + of_all, int(_FINE * damage) + _FINE)
        add_number(t, Input.THREAT_REMOVED.value + of_all, int(_FINE * gain) + _FINE)
    else:
        helps = Effect.HEAL <= effect <= Effect.CLEANSE
        add_number(t, (Input.HELPS.value if helps else Input.HINDERS.value) + of_all, int(_FINE * gain) + _FINE)


@rule
def _add_action(s: State, t: Trajectory, i: int, move: int) -> None:
    option = first_option(s, i, move)
    effect = s.move_effect[move]
    useful = of_use_on(s, i, option)
    add_move(t, from_table(t, move))
    add_name(t, Input.KIND, effect, -1 if not useful else 0 if effect == Effect.ELEMENT else s.move_subject[move])
    add_flag(t, Input.POTION, s.move_potion[move])
    add_number(t, Input.USEFUL, count_bits(useful))
    if useful and effect < Effect.DEFEND:
        add_number(t, Input.DICE, dice_for(s, i, option, 0))
        _add_gains(s, t, option, useful, 1, 0)
        spreads = effect <= Effect.CLEANSE and not s.move_potion[move]
        _add_gains(s, t, option, useful, count_bits(useful) if spreads else 1, int(spreads))


@rule
def _add_target(s: State, t: Trajectory, i: int, target: int) -> None:
    useful = of_use_on(s, i, s.option)
    chosen = s.targets
    if target == SEVERAL and s._question == Question.TARGET:
        add_move(t, _SEVERAL)
        add_number(t, Input.USEFUL, count_bits(useful))
        _add_gains(s, t, s.option, useful, count_bits(useful), 1)
    elif target == NO_MORE:
        add_move(t, _NO_MORE)
        add_number(t, Input.USEFUL, count_bits(useful & ~chosen))
    elif not (useful >> target) & 1:
        add_move(t, _TARGETS[0])
    else:
        add_move(t, _TARGETS[1 + (s.side[target] == s.side[i])])
        _add_fighter(s, t, Input.TARGET, target)
        _add_gains(s, t, s.option, 1 << target, count_bits(chosen) + 1, 0)
        add_flag(t, Input.DOUBLES, chosen != 0 and count_bits(chosen) & (count_bits(chosen) - 1) == 0)


@rule
def _add_answer(s: State, t: Trajectory, i: int, move: int) -> None:
    if s._question == Question.LIMIT:
        add_move(t, _LIMITS[move])
    elif s._question == Question.ACTION and move != NOBODY:
        _add_action(s, t, i, move)
    elif s._question == Question.TARGET or s._question == Question.NEXT_TARGET:
        _add_target(s, t, i, move)
    elif s._question == Question.STANCE:
        add_move(t, _STANCES[move])
    elif s._question == Question.STANCE_SIZE or s._question == Question.BLIND_TARGETS:
        most = s._moves[s._move_count - 1]
        add_move(t, _SIZES[int(move == most)])
        add_number(t, Input.SIZE, move)
        add_number(t, Input.SIZE_LEFT, most - move)
    elif move == NOBODY:
        add_move(t, _NOTHING if s._question == Question.ACTION else _NOBODY)
    else:
        add_move(t, _GUARDS[move & 1])
        _add_fighter(s, t, Input.TARGET, move >> 1)


@rule
def describe(s: State, address: int) -> float:
    t = record_at(address, Trajectory)
    i = s.me
    p = s._player
    ask(t, _QUESTIONS[s._question], s.round_number)
    own = _add_side(s, t, Input.OWN_SIDE, allies_of(s, i))
    foes = _add_side(s, t, Input.FOES, foes_of(s, i))
    _add_fighter(s, t, Input.SELF, i)
    add_number(t, Input.BALANCE, 100 + 100 * own // max(own + foes, 1))
    add_number(t, Input.ROUND, s.round_number)
    add_name(t, Input.FIGHTS_LEFT, s.fight_count - 1 - s.fight, p * (s.fight_count > 1))
    add_flag(t, Input.BREAKING, s.breaking)
    add_number(t, Input.CALLS, s.calls[i])
    add_number(t, Input.FALLEN, count_bits(s.dead & s.fighting_for[p]))
    add_number(t, Input.FOES_FALLEN, count_bits(s.dead & s.fighting_for[1 - p]))
    if Question.ACTION < s._question < Question.GUARD:
        stance = s._last_move[p] if s._question == Question.STANCE_SIZE else Stance.NONE.value
        add_name(t, Input.IN_MIND, s.move_effect[s.known[i, s.option]], stance)
        add_number(t, Input.CHOSEN, count_bits(s.targets))
        if s._question >= Question.STANCE:
            _add_gains(s, t, s.option, s.targets, count_bits(s.targets), 1)
    for place in range(s._move_count):
        _add_answer(s, t, i, s._moves[place])
    return 0.0
