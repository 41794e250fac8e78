"""Whether playing an influence would save a leader from a knock-out that is about to happen."""

from sim.bundled_games.brawl.kernel.blows import pending_damage
from sim.bundled_games.brawl.kernel.codes import NOBODY, Effect, Event
from sim.bundled_games.brawl.kernel.events import look_from
from sim.bundled_games.brawl.kernel.features import whole
from sim.bundled_games.brawl.kernel.lasting import is_bonus
from sim.bundled_games.brawl.kernel.shaping import add_bonus, change_attack, felt_at_once
from sim.bundled_games.brawl.kernel.state import State
from sim.bundled_games.brawl.kernel.victims import list_candidates, list_victims
from sim.compile.bits import rarely
from sim.compile.jit import routine, rule


@rule
def _threatens(s: State, leader: int) -> bool:
    return s.attacking and not s.struck and s.target == leader


@rule
def is_doomed(s: State, leader: int) -> bool:
    return _threatens(s, leader) and pending_damage(s) >= s.health[leader]


@routine
def _try_bonus(s: State, f: int) -> None:
    amount = whole(s, s.effect_amounts[f, 0])
    for i in range(list_victims(s, f)):
        add_bonus(s, f, felt_at_once(s, f, s.gang[s.victims[i]], amount))


@routine
def falls_after(s: State, leader: int, a: int) -> bool:
    """Whether he is out once ability `a` and the attack under way are done. A chance or a reroll is hoped to save."""
    before = s.attack_weak, s.attack_strong, s.attack_skill, s.attack_bonus, s.unblockable
    health = s.health[leader]
    threatened = _threatens(s, leader)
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
        elif rarely(effect == Effect.LASTING) and is_bonus(s.lasting_effect[f]):
            _try_bonus(s, f)
    falls = health <= (pending_damage(s) if threatened else 0)
    s.attack_weak, s.attack_strong, s.attack_skill, s.attack_bonus, s.unblockable = before
    return falls


@routine
def _falls_after_choice(s: State, leader: int, a: int) -> bool:
    """Say whether the leader would fall once the ability's target is chosen.

    His own gang is taken to choose the target that is best for him, and another gang the worst.
    """
    own = s.gang[leader] == s.me
    count = list_candidates(s, a)
    for i in range(max(count, 1)):
        s.chosen = s.options[i] if count else NOBODY
        if falls_after(s, leader, a) != own:
            return not own
    return own


@rule
def _falls(s: State, leader: int, a: int) -> bool:
    return _falls_after_choice(s, leader, a) if rarely(s.chooses_among[a]) else falls_after(s, leader, a)


@rule
def would_escape(s: State, a: int) -> bool:
    """Say whether ability `a`, of the influence that the current gang is weighing, would save its leader."""
    p = s.me
    card = s.my_card
    e = s.my_event
    leader = s.leader[p]
    if not s.stands[p]:
        return False
    doomed = is_doomed(s, leader)
    if s.event[e] == Event.ATTACK:
        return doomed and not _falls(s, leader, a)
    if s.event[e] != Event.INFLUENCE or s.event_cancelled[e] or not (s.does[a] >> Effect.CANCEL) & 1:
        return False
    # Cancels undo each other down the chain, so what matters is the influence at its foot, and whether it stands.
    stands = True
    while (s.does[s.event_ability[e]] >> Effect.CANCEL) & 1:
        stands = not stands
        e = s.event_cause[e]
    answered = s.my_event
    look_from(s, s.event_subject_gang[e], s.event_card[e], s.event_cause[e])
    falls = _falls(s, leader, s.event_ability[e])
    look_from(s, p, card, answered)
    return (falls and not doomed) if stands else (doomed and not falls)
