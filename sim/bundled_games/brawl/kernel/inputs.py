"""What a network is told of a brawl: the table as a gang sees it, and what each move is likely to do.

Its table has each card's id as a word. Numbers are scaled here, since that is quicker than leaving it to the network.
"""

from enum import IntEnum, auto

from sim.bots.learning.network import (
    FIRST_INPUT,
    ONE,
    Trajectory,
    add_flag,
    add_move,
    add_name,
    add_scaled,
    ask,
    from_table,
)
from sim.bundled_games.brawl.kernel.blows import pending_damage
from sim.bundled_games.brawl.kernel.codes import (
    FORCE_DEFENCE,
    HOLD,
    KINDS,
    NOBODY,
    PASS,
    TAKE_BEER,
    TAKE_LUCK,
    Effect,
    Event,
    Feature,
    Question,
    Who,
)
from sim.bundled_games.brawl.kernel.escapes import would_escape
from sim.bundled_games.brawl.kernel.features import prospect, whole
from sim.bundled_games.brawl.kernel.gangs import is_leader
from sim.bundled_games.brawl.kernel.shaping import shape_attack
from sim.bundled_games.brawl.kernel.state import State
from sim.bundled_games.brawl.kernel.targets import kind_of, target_of
from sim.bundled_games.brawl.kernel.victims import list_victims
from sim.compile.bits import record_at
from sim.compile.jit import routine, rule
from sim.frontend.words import number_of


class Input(IntEnum):
    # The table. The `rival` is the one who is nearest to winning.
    MANA = FIRST_INPUT
    MANA_STAGE = auto()
    HEALTH = auto()
    HENCHMEN = auto()
    HAND = auto()
    HAS = auto()
    RIVAL_MANA = auto()
    RIVAL_STAGE = auto()
    RIVAL_HEALTH = auto()
    OTHERS_MANA = auto()
    OTHERS_CARDS = auto()
    WEAKEST_HEALTH = auto()
    PLACE = auto()
    # The event that an influence would answer.
    EVENT = auto()
    BLOW_AT_MINE = auto()
    BLOW_BY_ME = auto()
    BLOW_ELSEWHERE = auto()
    BLOW_FELLS = auto()
    BLOW_SHORT_BY = auto()
    BLOW_CLAIMS = auto()
    ANSWERS = auto()
    # An attack, or a target.
    DAMAGE = auto()
    KNOCKOUT = auto()
    LEADER_KNOCKOUT = auto()
    PRIZE_TAKEN = auto()
    TARGET = auto()
    TARGET_HEALTH = auto()
    TARGET_MANA = auto()
    TARGET_STAGE = auto()
    THREAT_KNOCKOUT = auto()
    THREAT_DAMAGE = auto()
    LAST_KNOCKOUT = auto()
    MAKES_CLAIM = auto()
    REACHES_GOAL = auto()
    # Beer and Luck.
    HEALS = auto()
    COSTS_ME = auto()
    COSTS_RIVAL = auto()
    LUCK = auto()
    # An influence.
    PLAYS = auto()
    ESCAPES = auto()
    CHANCE = auto()
    FELLS = auto()
    DRAINS = auto()
    DOES_TO_ME = auto()  # There is one of each of these last two for each effect.
    DOES_TO_RIVAL = DOES_TO_ME + len(Effect)  # type: ignore[operator]


NAMES = (
    *(one.name.lower() for one in Input if one < Input.DOES_TO_ME),
    *(f"{effect.name.lower()} {whom}" for whom in ("own", "rival") for effect in Effect),
)
_QUESTIONS = tuple(number_of(question.name.lower()) for question in Question)
_TURN_MOVES = tuple(map(number_of, ("pass", "take the Luck", "drink the Beer")))
_ATTACKS = tuple(
    number_of(f"{kind} a {whom}") for whom in ("henchman", "leader") for kind in ("punch", "chair", "Force")
)
_KEEP, _A_GANG, _FORCE, _LUCK = map(number_of, ("keep it in hand", "a gang", "Force", "Luck"))
_MUGS = tuple(map(number_of, ("as many as heal", "fewer", "more")))
_CHOSEN = tuple(map(number_of, ("a rival's henchman", "a rival's leader", "own henchman", "own leader")))
# How near a gang is to winning.
_POOR, _HALFWAY, _CLOSE, _RICH, _CLAIMING, _DUE = range(6)
_MOST = 6 * ONE


@rule
def _add(t: Trajectory, input_: int, value: int, usual: int) -> None:
    """Add an input, in terms of a `usual` size."""
    add_scaled(t, input_, min(max(value * ONE // usual, -_MOST), _MOST))


@rule
def _stage(s: State, q: int) -> int:
    if s.claim[q]:
        return _DUE if s.claim_due[q] == s.round_number else _CLAIMING
    mana = s.mana[q]
    goal = s.mana_to_win
    return int(2 * mana >= goal) + int(4 * mana >= 3 * goal) + int(mana >= goal)


@rule
def _health(s: State, q: int) -> int:
    return s.health[s.leader[q]] * s.stands[q]


@rule
def _of_goal(s: State, mana: int) -> int:
    """Scale mana from -ONE with no mana to ONE at the goal."""
    return min(int(2.0 * ONE * mana / max(s.mana_to_win, 1)), _MOST) - ONE


@rule
def _describe_table(s: State, t: Trajectory, p: int) -> None:
    rival = p
    most = -1
    mana = 0
    cards = 0
    weakest = 20
    for q in range(s.players):
        threat = (s.mana[q] + (s.claim[q] != 0) * ((1 << 40) - (s.claim[q] << 20))) if q != p else -1
        if threat > most:
            rival = q
        most = max(threat, most)
        mana = mana + s.mana[q] * (q != p)
        cards = cards + (s.henchman_count[q] + s.hand_count[q]) * (q != p)
        if q != p and s.stands[q]:
            weakest = min(weakest, _health(s, q))
    comes_first = s.claim[p] != 0 and (s.claim[rival] == 0 or s.claim[p] < s.claim[rival])
    add_scaled(t, Input.MANA, _of_goal(s, s.mana[p]))
    add_name(t, Input.MANA_STAGE, _stage(s, p), ((s.champions >> p) & 1) + (s.champions == 1 << p) + 3 * comes_first)
    _add(t, Input.HEALTH, _health(s, p) - 7, 4)
    add_name(t, Input.HEALTH, min(_health(s, p), 12))
    _add(t, Input.HENCHMEN, s.henchman_count[p] - 1, 2)
    add_name(t, Input.HAS, from_table(t, s.leader[p]))
    for i in range(s.henchman_count[p]):
        add_name(t, Input.HAS, from_table(t, s.henchmen[p, i]))
    for i in range(s.hand_count[p]):
        add_name(t, Input.HAS, from_table(t, s.hand[p, i]))
    _add(t, Input.HAND, s.hand_count[p] - 1, 2)
    add_scaled(t, Input.RIVAL_MANA, _of_goal(s, s.mana[rival]))
    add_name(t, Input.RIVAL_STAGE, _stage(s, rival), s.stands[rival] + (s.place[rival] > s.turn))
    _add(t, Input.RIVAL_HEALTH, _health(s, rival) - 7, 4)
    add_scaled(t, Input.OTHERS_MANA, _of_goal(s, mana - s.mana[rival]))
    _add(t, Input.OTHERS_CARDS, cards - 2 * s.players, 4)
    _add(t, Input.WEAKEST_HEALTH, weakest - 5, 4)
    add_name(t, Input.PLACE, min(s.standing, 4), min(max(s.place[p] - s.turn, -1), 1) + 3 * min(s.players - s.turn, 3))


@rule
def _add_target(s: State, t: Trajectory, target: int) -> None:
    q = s.gang[target]
    add_name(t, Input.TARGET, from_table(t, target))
    _add(t, Input.TARGET_HEALTH, s.health[target] - 4, 4)
    add_scaled(t, Input.TARGET_MANA, _of_goal(s, s.mana[q]))
    add_name(t, Input.TARGET_STAGE, _stage(s, q), is_leader(s, target) + 2 * ((s.champions >> q) & 1))


@rule
def _add_attack(s: State, t: Trajectory, p: int, option: int) -> None:
    target = target_of(option)
    q = s.gang[target]
    leads = is_leader(s, target)
    shape_attack(s, p, kind_of(option), target, False)
    damage = prospect(s, Feature.MEAN_DAMAGE)
    knockout = prospect(s, Feature.KNOCKOUT_CHANCE)
    add_move(t, _ATTACKS[KINDS * leads + kind_of(option)])
    add_scaled(t, Input.DAMAGE, min(int(ONE * damage), 2 * _MOST) - 2 * ONE)
    add_scaled(t, Input.LEADER_KNOCKOUT if leads else Input.KNOCKOUT, int(2 * ONE * knockout))
    _add_target(s, t, target)
    gain = damage + knockout * s.prize[target]
    lacking = s.mana_to_win - s.mana[p]
    if 0 < lacking < 3 * gain:
        add_scaled(t, Input.REACHES_GOAL, int(ONE * min(gain / lacking, 1.5)))
    if leads:
        add_scaled(t, Input.PRIZE_TAKEN, int(ONE * knockout * min(s.prize[target], s.mana[q], 12) / 2))
        add_scaled(t, Input.THREAT_KNOCKOUT, int(ONE * knockout * max(_stage(s, q) - _HALFWAY, 0)))
        add_scaled(t, Input.THREAT_DAMAGE, int(2 * ONE * damage / s.health[target]) * (s.claim[q] != 0))
        add_scaled(t, Input.LAST_KNOCKOUT, int(4 * ONE * knockout) * (s.standing == 2))
        add_scaled(t, Input.MAKES_CLAIM, 2 * ONE * (s.began_rich and lacking <= 0 and not s.claim[p] and damage > 0))


@rule
def _add_drink(s: State, t: Trajectory, p: int, mugs: int) -> None:
    _add(t, Input.HEALS, min(mugs, s.vigor[s.leader[p]] - s.health[s.leader[p]]), 2)
    _add(t, Input.COSTS_ME, mugs * (s.champions == 1 << p), 2)
    _add(t, Input.COSTS_RIVAL, mugs * (s.champions & ~(1 << p) != 0), 2)


@rule
def _add_turn_moves(s: State, t: Trajectory, p: int) -> None:
    for place in range(s._move_count):
        move = s._moves[place]
        if move >= 0:
            _add_attack(s, t, p, move)
            continue
        add_move(t, _TURN_MOVES[PASS - move])
        if move == TAKE_BEER:
            _add_drink(s, t, p, s.beer)
        add_flag(t, Input.LUCK, move == TAKE_LUCK)
    s.attacking = False


@rule
def _describe_event(s: State, t: Trajectory, p: int) -> None:
    e = s.my_event
    if s.event[e] == Event.INFLUENCE:
        player = s.event_subject_gang[e]
        add_name(t, Input.ANSWERS, from_table(t, s.event_card[e]), player == p)
    part = int(s.event_subject_gang[e] == p) + 2 * (s.event_object_gang[e] == p)
    add_name(t, Input.EVENT, s.event[e], part)
    if not s.attacking or s.struck:
        return
    damage = pending_damage(s)
    by = s.gang[s.attacker]
    at = s.gang[s.target]
    leads = is_leader(s, s.target)
    whose = Input.BLOW_AT_MINE.value if at == p else Input.BLOW_BY_ME.value if by == p else Input.BLOW_ELSEWHERE.value
    _add(t, whose, min(damage, s.health[s.target]), 2)
    add_name(
        t, Input.BLOW_SHORT_BY, min(max(s.health[s.target] - damage, 0), 6), 4 * (damage > 0) + 2 * (by == p) + leads
    )
    add_name(t, Input.BLOW_FELLS, _stage(s, at), 4 * (at == p) + 2 * leads + (damage >= s.health[s.target]))
    claims = s.began_rich and leads and not s.claim[by] and s.mana[by] >= s.mana_to_win
    add_name(t, Input.BLOW_CLAIMS, _stage(s, by), 4 * (by == p) + 2 * claims + (damage > 0))


@rule
def _add_effect(s: State, t: Trajectory, p: int, f: int) -> None:
    effect = s.lasting_effect[f] if s.effect[f] == Effect.LASTING else s.effect[f]
    if effect <= Effect.SPILL:
        is_own = s.attacking and s.gang[s.attacker] == p
        size = whole(s, s.effect_amounts[f, 0]) if effect <= Effect.SKILL else 2
        _add(t, (Input.DOES_TO_ME.value if is_own else Input.DOES_TO_RIVAL.value) + effect, size, 2)
        if effect == Effect.BONUS and s.attacking and 0 < s.health[s.target] - pending_damage(s) <= size:
            add_name(t, Input.FELLS, _stage(s, s.gang[s.target]), is_leader(s, s.target) + 2 * (s.gang[s.target] == p))
        return
    amount = whole(s, s.effect_amounts[f, 0]) * max(s.effect_turns[f], 1)
    own = 0
    others = 0
    if s.effect_who[f] != Who.CHOSEN:
        for i in range(list_victims(s, f)):
            victim = s.victims[i]
            size = amount
            q = s.gang[victim]
            if effect == Effect.HEAL:
                size = min(amount, s.vigor[victim] - s.health[victim]) * (s.health[victim] > 0)
            elif effect <= Effect.HURT_FOR_MANA:
                size = min(amount, s.health[victim])
                if 0 < s.health[victim] <= amount:
                    add_name(t, Input.FELLS, _stage(s, q), is_leader(s, victim) + 2 * (q == p))
            elif effect == Effect.LOSE or effect == Effect.STEAL_MANA:
                size = min(amount, s.mana[q])
                add_name(t, Input.DRAINS, _stage(s, q), (s.mana[q] - size < s.mana_to_win) + 2 * (q == p))
            elif effect == Effect.DISCARD or effect == Effect.STEAL_INFLUENCE:
                size = min(amount, s.hand_count[q])
            own = own + size * (q == p)
            others = others + size * (q != p)
    _add(t, Input.DOES_TO_ME.value + effect, own, 2)
    _add(t, Input.DOES_TO_RIVAL.value + effect, amount if s.effect_who[f] == Who.CHOSEN else others, 2)
    gained = own * (effect == Effect.GAIN) + others * (effect == Effect.STEAL_MANA)
    add_flag(t, Input.REACHES_GOAL, 0 < s.mana_to_win - s.mana[p] <= gained)


@routine
def _add_influence(s: State, t: Trajectory, p: int, a: int) -> None:
    add_move(t, from_table(t, s.my_card))
    add_name(t, Input.PLAYS, from_table(t, s.my_card), a - s.abilities_from[s.my_card])
    add_scaled(t, Input.ESCAPES, 2 * ONE * would_escape(s, a))
    if s.chance[a, 1]:
        add_scaled(t, Input.CHANCE, ONE * s.chance[a, 0] // s.chance[a, 1] - ONE)
    for f in range(s.effects_from[a], s.effects_from[a + 1]):
        _add_effect(s, t, p, f)


@routine
def _add_rarer_move(s: State, t: Trajectory, p: int, move: int) -> None:
    if s._question == Question.MUGS:
        wounds = s.vigor[s.leader[p]] - s.health[s.leader[p]]
        add_move(t, _MUGS[(move < wounds) + 2 * (move > wounds)])
        _add_drink(s, t, p, move)
    elif s._question == Question.PAYER:
        add_move(t, _A_GANG)
        _add_target(s, t, s.leader[move])
    elif s._question == Question.DEFENCE:
        add_move(t, _FORCE if move == FORCE_DEFENCE else _LUCK)
    else:
        add_move(t, _CHOSEN[2 * (s.gang[move] == p) + is_leader(s, move)])
        add_name(t, Input.PLAYS, from_table(t, s.my_card), NOBODY - 2 * (s.gang[move] == p) - is_leader(s, move))
        _add_target(s, t, move)


@rule
def describe(s: State, address: int) -> float:
    t = record_at(address, Trajectory)
    p = s._player
    ask(t, _QUESTIONS[s._question], s.round_number)
    _describe_table(s, t, p)
    if s._question <= Question.ATTACK:
        _add_turn_moves(s, t, p)
        return 0.0
    if s._question == Question.INFLUENCE:
        _describe_event(s, t, p)
    for place in range(s._move_count):
        if s._question != Question.INFLUENCE:
            _add_rarer_move(s, t, p, s._moves[place])
        elif s._moves[place] == HOLD:
            add_move(t, _KEEP)
        else:
            _add_influence(s, t, p, s._moves[place])
    return 0.0
