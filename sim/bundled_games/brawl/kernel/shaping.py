"""Working out an attack's values from the leader's card and the abilities that change them."""

from sim.bundled_games.brawl.kernel.codes import (
    AMOUNT,
    BEARER,
    DEED,
    MAX_CHARACTERS,
    NO_DEFENCE,
    NOBODY,
    OWNER,
    SHAPES,
    SKILL,
    SOURCE,
    STANDING_ROSTERS,
    TURNS_LEFT,
    Effect,
    Note,
)
from sim.bundled_games.brawl.kernel.events import describe, look_from
from sim.bundled_games.brawl.kernel.features import holds, whole
from sim.bundled_games.brawl.kernel.lasting import effect_of, find_lasting, is_bonus
from sim.bundled_games.brawl.kernel.rosters import ability_of, card_of
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.bits import rarely
from sim.compile.jit import routine, rule
from sim.core.log import note


@routine
def change_attack(s: State, f: int) -> None:
    """Apply effect `f`, one of those that change an attack, if it is for this kind."""
    if not (s.effect_detail[f] >> s.kind) & 1:
        return
    if s.effect[f] == Effect.BONUS:
        s.attack_bonus += whole(s, s.effect_amounts[f, 0])
    elif s.effect[f] == Effect.SKILL:
        s.attack_skill += whole(s, s.effect_amounts[f, 0])
    elif s.effect[f] == Effect.UNBLOCKABLE:
        s.unblockable = True
    else:
        s.attack_weak = whole(s, s.effect_amounts[f, 0])
        s.attack_strong = whole(s, s.effect_amounts[f, 1])


@rule
def credit_help(s: State, card: int, bonus: int) -> None:
    if bonus > 0 and s.helper_count < MAX_CHARACTERS:
        s.helpers[s.helper_count] = card
        s.help_given[s.helper_count] = bonus
        s.helper_count += 1


@rule
def add_bonus(s: State, f: int, amount: int) -> int:
    """Apply so much of the lasting bonus `f`, if it is for this kind. Returns what it adds to the attack's value."""
    amount *= (s.effect_detail[f] >> s.kind) & 1
    if s.lasting_effect[f] == Effect.SKILL:
        s.attack_skill += amount
        return 0
    s.attack_bonus += amount
    return amount


@rule
def felt_at_once(s: State, f: int, q: int, amount: int) -> int:
    """How much of a bonus that is about to be laid on gang `q` is new to the attack under way."""
    if not s.attacking or s.struck or s.gang[s.attacker] != q or amount == 0:
        return 0
    i = find_lasting(s, f, q)
    return amount if i == NOBODY else amount - s.lasting[i, AMOUNT]


@routine
def _apply_lasting(s: State, p: int, in_earnest: bool) -> None:
    for i in range(s.lasting_count):
        card = s.lasting[i, SOURCE]
        f = s.lasting[i, DEED]
        amount = s.lasting[i, AMOUNT]
        if is_bonus(effect_of(s, i)) and s.lasting[i, BEARER] == p and (s.effect_detail[f] >> s.kind) & 1:
            added = add_bonus(s, f, amount)
            if in_earnest:
                credit_help(s, card, added * (s.lasting[i, OWNER] == p))
                note(s, Note.ACTS, card, f, amount, s.lasting[i, TURNS_LEFT] - 1)


@routine
def apply_standing(s: State, p: int, in_earnest: bool) -> None:
    """The leader's standing abilities, then his henchmen's in the order that they joined, then lasting bonuses."""
    describe(s, 0, s.attacker, s.target)
    for i in range(s.roster_count[STANDING_ROSTERS + p]):
        entry = s.rosters[i, STANDING_ROSTERS + p]
        card = card_of(entry)
        a = ability_of(entry)
        look_from(s, p, card, 0)
        if (s.trigger[a] >> (SHAPES + s.kind)) & 1 and holds(s, s.condition[a]):
            before = s.attack_bonus
            for f in range(s.effects_from[a], s.effects_from[a + 1]):
                change_attack(s, f)
            if in_earnest:
                s.fired[a] += 1
                credit_help(s, card, s.attack_bonus - before)
                note(s, Note.ABILITY, p, card, a, 0)
    if rarely(s.lasting_count):
        _apply_lasting(s, p, in_earnest)


@rule
def begin_attack(s: State, p: int, kind: int, target: int) -> None:
    """Make this the current attack, with the leader's values and the gang's flat bonuses."""
    leader = s.leader[p]
    s.attacking = True
    s.attacker = leader
    s.kind = kind
    s.target = target
    s.attack_weak = s.weak[leader, kind]
    s.attack_strong = s.strong[leader, kind]
    s.attack_skill = s.skill[leader] + s.gang_bonus[p, SKILL]
    s.attack_bonus = s.gang_bonus[p, kind]
    s.unblockable = False
    s.defence = NO_DEFENCE
    s.d20 = 0
    s.helper_count = 0
    s.struck = False


@rule
def shape_attack(s: State, p: int, kind: int, target: int, in_earnest: bool) -> None:
    """The attack as it stands before the d20. Only one made in earnest is counted and told."""
    begin_attack(s, p, kind, target)
    if (s.gang_listens[p] >> (SHAPES + kind)) & 1:
        apply_standing(s, p, in_earnest)
