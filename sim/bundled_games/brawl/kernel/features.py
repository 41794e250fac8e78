"""What abilities and strategies can see. Nothing here reads a deck or a card in another gang's hand."""

from sim.bundled_games.brawl.kernel.blows import (
    attack_value,
    blocks_on,
    is_dangerous,
    is_strong,
    pending_damage,
    strong_faces,
    total_value,
    weak_faces,
)
from sim.bundled_games.brawl.kernel.codes import FRIEND, MAX_AMOUNT, NO_DEFENCE, NOBODY, Event, Feature, Who
from sim.bundled_games.brawl.kernel.gangs import is_influence, is_leader
from sim.bundled_games.brawl.kernel.lasting import poison_of
from sim.bundled_games.brawl.kernel.ring import LEFT, RIGHT, neighbour, next_seat
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.jit import routine, rule
from sim.core.expression_machine import NO_PROGRAM, evaluator, is_constant


@rule
def _nearest(s: State, who: int) -> int:
    """The rival Champion, or the rival leader with the least health. A tie goes to the nearest on the right."""
    found = NOBODY
    seat = s.seat[s.me]
    for _ in range(s.players - 1):
        seat = next_seat(s, seat, RIGHT)
        q = s.ring[seat]
        if who == Who.CHAMPION:
            if (s.champions >> q) & 1:
                return q
        elif s.stands[q] and (found == NOBODY or s.health[s.leader[q]] < s.health[s.leader[found]]):
            found = q
    return found


@routine
def _rival_leader(s: State, who: int) -> int:
    if who == Who.RIVAL:
        q = s.event_subject_gang[s.my_event]
        q = q if q != s.me else s.event_object_gang[s.my_event]
    elif who == Who.LEFT or who == Who.RIGHT:
        q = neighbour(s, s.me, LEFT if who == Who.LEFT else RIGHT)
    else:
        q = _nearest(s, who)
    return s.leader[q] if q != NOBODY and q != s.me else NOBODY


@rule
def character(s: State, who: int) -> int:
    """The character that a word such as `target` means now, or NOBODY. On an influence, `self` is the leader."""
    if who > Who.TARGET:
        return _rival_leader(s, who)
    mine = s.my_card if (who == Who.SELF) & (not is_influence(s, s.my_card)) else s.leader[s.me]
    subject = s.event_subject[s.my_event]
    object_ = s.event_object[s.my_event]
    return mine * (who <= Who.LEADER) + subject * (who == Who.ATTACKER) + object_ * (who == Who.TARGET)


@rule
def answers_to(s: State, card: int, label: int) -> int:
    return (s.labelled[label, card >> 6] >> (card & 63)) & 1


@rule
def is_friend(s: State, leader: int, other: int) -> bool:
    """B14: a friend by name, or the leader of a gang in which one is a henchman."""
    bond = s.relation[leader, other]
    q = s.gang[other]
    if is_leader(s, other):
        for i in range(s.henchman_count[q]):
            bond |= s.relation[leader, s.henchmen[q, i]]
    return bond & FRIEND != 0


@rule
def _companions(s: State, who: int, label: int) -> int:
    """How many others in his gang answer to a tag or an id."""
    p = s.gang[who]
    found = answers_to(s, s.leader[p], label) * int(s.stands[p] and s.leader[p] != who)
    for i in range(s.henchman_count[p]):
        found += answers_to(s, s.henchmen[p, i], label) * int(s.henchmen[p, i] != who)
    return found


@rule
def _lead(s: State, p: int) -> int:
    best = 0
    for q in range(s.players):
        best = max(best, s.mana[q] * (q != p) * s.stands[q])
    return s.mana[p] - best


@rule
def _of_character(s: State, feature: int, who: int, label: int) -> int:
    p = s.gang[who]
    if feature == Feature.HEALTH:
        return s.health[who]
    if feature == Feature.VIGOR:
        return s.vigor[who]
    if feature == Feature.WOUNDS:
        return s.vigor[who] - s.health[who]
    if feature == Feature.WISDOM:
        return s.wisdom[who]
    if feature == Feature.PRIZE:
        return s.prize[who]
    if feature == Feature.MANA:
        return s.mana[p]
    if feature == Feature.HAND:
        return s.hand_count[p]
    if feature == Feature.HENCHMEN:
        return s.henchman_count[p]
    if feature == Feature.LEAD:
        return _lead(s, p)
    if feature == Feature.IS:
        return answers_to(s, who, label)
    if feature == Feature.WITH or feature == Feature.COUNT:
        found = _companions(s, who, label)
        return found if feature == Feature.COUNT else min(found, 1)
    if feature == Feature.IS_LEADER or feature == Feature.IS_HENCHMAN:
        return int(is_leader(s, who) == (feature == Feature.IS_LEADER))
    if feature == Feature.IS_CHAMPION or feature == Feature.IS_SOLE_CHAMPION:
        return (s.champions >> p) & 1 if feature == Feature.IS_CHAMPION else int(s.champions == 1 << p)
    if feature == Feature.IS_CLAIMING:
        return int(s.claim[p] != 0)
    if feature == Feature.IS_WOUNDED:
        return int(0 < s.health[who] < s.vigor[who])
    if feature == Feature.IS_RIVAL:
        return int(p != s.me)
    if feature == Feature.COUNTERS:
        return s.counters[who]
    if feature == Feature.POISON or feature == Feature.POISONED:
        poison = poison_of(s, who)
        return poison if feature == Feature.POISON else min(poison, 1)
    if feature == Feature.SKIPPING:
        return int(s.skips[p] > 0)
    return int(is_friend(s, s.leader[s.me], who))


@rule
def _of_table(s: State, feature: int) -> int:
    if feature == Feature.BEER:
        return s.beer
    if feature == Feature.LUCK:
        return s.luck
    if feature == Feature.ROUND:
        return s.round_number
    if feature == Feature.STANDING:
        return s.standing
    if feature == Feature.MANA_TO_WIN:
        return s.mana_to_win
    if feature == Feature.AMOUNT:
        return s.event_amount[s.my_event]
    return int(s.began_rich and s.order[s.turn] == s.me and s.mana[s.me] >= s.mana_to_win and not s.claim[s.me])


@rule
def _of_attack(s: State, feature: int, kind: int) -> int:
    if feature == Feature.KIND:
        return int(s.kind == kind)
    if feature == Feature.DICE:
        return s.rolled[s.kind]
    if feature == Feature.ROLL:
        return s.d20
    if feature == Feature.MISS:
        return int(s.d20 <= s.miss_up_to)
    if feature == Feature.WEAK or feature == Feature.STRONG:
        return int(s.d20 > s.miss_up_to and is_strong(s, s.d20) == (feature == Feature.STRONG))
    if feature == Feature.BLOCKED:
        return int(s.defence != NO_DEFENCE)
    if feature == Feature.UNBLOCKABLE:
        return int(s.unblockable or s.d20 == s.attack_die)
    damage = pending_damage(s)
    if feature == Feature.DAMAGE:
        return damage
    if feature == Feature.LETHAL:
        return int(0 < s.health[s.target] <= damage)
    return int(is_dangerous(s, damage))


@rule
def _yield(s: State, value: int, blockable: bool, knockouts: bool) -> int:
    """Return, in sixths: the health that a blow of this value takes on average, or its chance to knock out."""
    lands = blocks_on(s, s.target) - 1 if blockable and is_dangerous(s, value) else 6
    return lands * (int(value >= s.health[s.target]) if knockouts else min(max(value, 0), s.health[s.target]))


@rule
def prospect(s: State, feature: int) -> float:
    if feature == Feature.MEAN_VALUE:
        return total_value(s) / s.attack_die
    knockouts = feature == Feature.KNOCKOUT_CHANCE
    blockable = not s.unblockable
    total = _yield(s, attack_value(s, s.attack_die), False, knockouts)
    total += strong_faces(s) * _yield(s, s.attack_strong + s.attack_bonus, blockable, knockouts)
    total += weak_faces(s) * _yield(s, s.attack_weak + s.attack_bonus, blockable, knockouts)
    return total / (6 * s.attack_die)


@rule
def _answered_damage(s: State) -> int:
    """Work out `damage` for a bot, which may be answering anything."""
    e = s.my_event
    while s.event[e] == Event.INFLUENCE:
        e = s.event_cause[e]
    if s.event[e] == Event.ATTACK:
        return pending_damage(s)
    return s.event_amount[e] if s.event[e] != Event.BEER else 0


@rule
def _is_missing(s: State, feature: int, who: int, found: int) -> bool:
    """A fallen leader still stands for his gang's mana and cards, but has nothing of his own."""
    if found == NOBODY:
        return True
    personal = feature < Feature.MANA or Feature.POISONED <= feature <= Feature.IS or feature == Feature.IS_LEADER
    return not s.stands[s.me] and personal and (who == Who.LEADER or (who == Who.SELF and found != s.my_card))


@rule
def _of_choice(s: State, feature: int, arg: int) -> int:
    if feature == Feature.ANSWERED_DAMAGE:
        return _answered_damage(s)
    if feature == Feature.CAN_ATTACK:
        return int(s.can_attack)
    if feature == Feature.ESCAPES:
        return int(s.escapes)
    if feature == Feature.CARD_IS:
        return answers_to(s, s.my_card, arg)
    if feature == Feature.CARD_DOES:
        return (s.does[s.my_ability] >> arg) & 1
    held = 0
    for i in range(s.hand_count[s.me]):
        held |= answers_to(s, s.hand[s.me, i], arg)
    return held


@rule
def _read(s: State, feature: int, who: int, arg: int) -> float:
    """What is not there, such as a missing Champion or an attack outside one, reads as 0."""
    if feature < Feature.BEER:
        found = character(s, who)
        return 0.0 if _is_missing(s, feature, who, found) else float(_of_character(s, feature, found, arg))
    if feature < Feature.KIND:
        return float(_of_table(s, feature))
    if feature >= Feature.CAN_ATTACK:
        return float(_of_choice(s, feature, arg))
    if not s.attacking:
        return 0.0
    return float(_of_attack(s, feature, arg)) if feature < Feature.MEAN_VALUE else prospect(s, feature)


evaluate = evaluator(_read)


@rule
def holds(s: State, condition: int) -> bool:
    return condition == NO_PROGRAM or evaluate(s, condition) != 0


@rule
def whole(s: State, program: int) -> int:
    """An amount: fractions are dropped, and it stays within the limit either way."""
    value = s.op_number[program] if is_constant(s, program) else evaluate(s, program)
    return int(min(max(value, -MAX_AMOUNT), MAX_AMOUNT)) if value == value else 0
