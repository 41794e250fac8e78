"""Whether playing an influence would save a leader from a knock-out that is about to happen."""

from sim.bundled_games.brawl.kernel.blows import pending_damage
from sim.bundled_games.brawl.kernel.codes import Effect, Event
from sim.bundled_games.brawl.kernel.effects import list_victims
from sim.bundled_games.brawl.kernel.events import look_from
from sim.bundled_games.brawl.kernel.features import whole
from sim.bundled_games.brawl.kernel.shaping import change_attack
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.jit import routine, rule


@rule
def _threatens(s: State, leader: int) -> bool:
    return s.attacking and not s.struck and s.target == leader


@routine
def _falls_after(s: State, leader: int, a: int) -> bool:
    """Whether he is out once ability `a` and the attack under way are done. A chance or a reroll is hoped to save."""
    before = s.attack_weak, s.attack_strong, s.attack_skill, s.attack_bonus, s.unblockable
    health, threatened = s.health[leader], _threatens(s, leader)
    for f in range(s.effects_from[a], s.effects_from[a + 1]):
        effect = s.effect[f]
        if effect <= Effect.UNBLOCKABLE:
            change_attack(s, f)
        elif effect == Effect.BLOCK or effect == Effect.REROLL:
            threatened = False
        elif Effect.HURT <= effect <= Effect.HEAL and health > 0:
            amount = max(0, whole(s, s.effect_amounts[f, 0]))
            for i in range(list_victims(s, f)):
                if s.victims[i] == leader:
                    health = min(health + amount, s.vigor[leader]) if effect == Effect.HEAL else health - amount
                elif s.victims[i] == s.attacker and effect != Effect.HEAL and amount >= s.health[s.attacker]:
                    threatened = False
    falls = health <= (pending_damage(s) if threatened else 0)
    s.attack_weak, s.attack_strong, s.attack_skill, s.attack_bonus, s.unblockable = before
    return falls


@rule
def would_escape(s: State, a: int) -> bool:
    """For ability `a` of the influence that the current gang is weighing."""
    p, card, e = s.me, s.my_card, s.my_event
    leader = s.leader[p]
    if not s.stands[p]:
        return False
    doomed = _threatens(s, leader) and pending_damage(s) >= s.health[leader]
    if s.event[e] == Event.ATTACK:
        return doomed and not _falls_after(s, leader, a)
    if s.event[e] != Event.INFLUENCE or s.event_cancelled[e] or not s.does[a] >> Effect.CANCEL & 1:
        return False
    # Cancels undo each other down the chain, so what matters is the influence at its foot, and whether it stands.
    stands = True
    while s.does[s.event_ability[e]] >> Effect.CANCEL & 1:
        stands = not stands
        e = s.event_cause[e]
    answered = s.my_event
    look_from(s, s.event_subject_gang[e], s.event_card[e], s.event_cause[e])
    falls = _falls_after(s, leader, s.event_ability[e])
    look_from(s, p, card, answered)
    return (falls and not doomed) if stands else (doomed and not falls)
