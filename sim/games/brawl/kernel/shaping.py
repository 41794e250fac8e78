"""Working out an attack's values from the leader's card and the abilities that change them."""

from sim.engine.jit import routine, rule
from sim.games.brawl.kernel.codes import MAX_CHARACTERS, NO_DEFENCE, SHAPES, Effect, Note
from sim.games.brawl.kernel.events import describe, look_from, note
from sim.games.brawl.kernel.features import holds, whole
from sim.games.brawl.kernel.state import State


@routine
def change_attack(s: State, f: int) -> None:
    """Apply effect `f`, one of those that change an attack, if it is for this kind."""
    if not s.effect_detail[f] >> s.kind & 1:
        return
    if s.effect[f] == Effect.BONUS:
        s.attack_bonus += whole(s, s.effect_amounts[f, 0])
    elif s.effect[f] == Effect.SKILL:
        s.attack_skill += whole(s, s.effect_amounts[f, 0])
    elif s.effect[f] == Effect.UNBLOCKABLE:
        s.unblockable = True
    else:
        s.attack_weak, s.attack_strong = whole(s, s.effect_amounts[f, 0]), whole(s, s.effect_amounts[f, 1])


@rule
def credit_help(s: State, card: int, bonus: int) -> None:
    if bonus > 0 and s.helper_count < MAX_CHARACTERS:
        s.helpers[s.helper_count] = card
        s.help_given[s.helper_count] = bonus
        s.helper_count += 1


@routine
def _apply_standing(s: State, p: int, in_earnest: bool) -> None:
    """The leader's standing abilities, then his henchmen's in the order that they joined."""
    describe(s, 0, s.attacker, s.target)
    for i in range(-1, s.henchman_count[p]):
        card = s.attacker if i < 0 else s.henchmen[p, i]
        if not s.listens[card] >> SHAPES + s.kind & 1:
            continue
        look_from(s, p, card, 0)
        for a in range(s.abilities_from[card], s.abilities_to[card]):
            if s.trigger[a] >> SHAPES + s.kind & 1 and holds(s, s.condition[a]):
                before = s.attack_bonus
                for f in range(s.effects_from[a], s.effects_from[a + 1]):
                    change_attack(s, f)
                if in_earnest:
                    s.fired[a] += 1
                    credit_help(s, card, s.attack_bonus - before)
                    note(s, Note.ABILITY, p, card, a, 0)


@rule
def shape_attack(s: State, p: int, kind: int, target: int, in_earnest: bool) -> None:
    """Make this the current attack, as it stands before the d20. Only one made in earnest is counted and told."""
    leader = s.leader[p]
    s.attacking, s.attacker, s.kind, s.target = True, leader, kind, target
    s.attack_weak, s.attack_strong, s.attack_skill = s.weak[leader, kind], s.strong[leader, kind], s.skill[leader]
    s.attack_bonus, s.unblockable, s.defence, s.d20 = s.gang_bonus[p, kind], False, NO_DEFENCE, 0
    s.helper_count, s.struck = 0, False
    if s.gang_listens[p] >> SHAPES + kind & 1:
        _apply_standing(s, p, in_earnest)
