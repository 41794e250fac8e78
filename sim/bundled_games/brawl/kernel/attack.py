"""One attack, from the d20 to the mana."""

from sim.bundled_games.brawl.kernel.blows import (
    add_mana,
    attack_value,
    blocks_on,
    end_if_one_stands,
    is_dangerous,
    is_strong,
    knock_out,
    wound,
)
from sim.bundled_games.brawl.kernel.codes import (
    BLOWS,
    FORCE_DEFENCE,
    HARMLESS,
    LUCK_DEFENCE,
    NO_DEFENCE,
    ON_HENCHMAN,
    OPEN,
    TABLE,
    Event,
    Note,
)
from sim.bundled_games.brawl.kernel.events import announce, announce_on, enqueue
from sim.bundled_games.brawl.kernel.gangs import is_leader
from sim.bundled_games.brawl.kernel.responses import attack_stands, settle
from sim.bundled_games.brawl.kernel.shaping import shape_attack
from sim.bundled_games.brawl.kernel.state import State
from sim.bundled_games.brawl.kernel.tally import count_attack, credit_damage
from sim.compile.jit import rule
from sim.core.dice import take
from sim.core.log import note


@rule
def _wakes_anyone(s: State, p: int) -> bool:
    """Whether any card might answer the attack as it now stands."""
    value = attack_value(s, s.d20)
    blow = HARMLESS + is_dangerous(s, value) + (value >= s.health[s.target]) if is_leader(s, s.target) else ON_HENCHMAN
    # A mask has 16 bits for each part that a card can have in an attack.
    as_attacker = s.gang_wakes[p]
    as_target = s.wakes[s.target] >> 16
    as_targets_mate = s.gang_wakes[s.gang[s.target]] >> 32
    as_bystander = s.anyone_wakes >> 48
    wakes = as_attacker | as_target | as_targets_mate | as_bystander
    this_attack = s.kind * BLOWS + blow * (s.d20 > s.miss_up_to)
    return (wakes >> this_attack) & 1 != 0


@rule
def _roll_to_block(s: State, value: int) -> None:
    """B16. A natural 20 cannot be blocked (B15)."""
    if is_dangerous(s, value) & (s.defence == NO_DEFENCE) & (s.d20 != s.attack_die) & (not s.unblockable):
        face = take(s, TABLE, 6) + 1
        note(s, Note.BLOCK_ROLL, 0, s.target, face, 0)
        defence = FORCE_DEFENCE if (face < 6) & is_leader(s, s.target) else LUCK_DEFENCE
        s.defence = defence * (face >= blocks_on(s, s.target))


@rule
def _make_claim(s: State, p: int) -> None:
    """B24."""
    s.claims_made += 1
    s.claim[p] = s.claims_made
    s.claim_due[p] = s.round_number + s.claim_rounds
    note(s, Note.CLAIM, p, s.claim_due[p], 0, 0)
    announce(s, Event.CLAIM, s.attacker)


@rule
def _land(s: State, p: int, value: int, may_claim: bool) -> int:
    """B17, B18: mana for the health really taken, and the prize for a knock-out."""
    taken = wound(s, s.attacker, s.target, value)
    announce_on(s, Event.HIT, s.attacker, s.target, s.kind, taken)
    prize = knock_out(s, s.attacker, s.target, taken) if s.health[s.target] == 0 else 0
    add_mana(s, p, taken + prize)
    credit_damage(s, p, value, taken, prize)
    if may_claim and is_leader(s, s.target):
        _make_claim(s, p)
    end_if_one_stands(s)
    return taken


@rule
def attack(s: State, p: int, kind: int, target: int) -> None:
    may_claim = s.began_rich and s.mana[p] >= s.mana_to_win and not s.claim[p]
    note(s, Note.ATTACK, s.leader[p], target, kind, s.rolled[kind])
    shape_attack(s, p, kind, target, True)
    count_attack(s, p)
    s.d20 = take(s, TABLE, s.attack_die) + 1
    note(s, Note.D20, 0, s.d20, 0, 0)
    if s.anyone_wakes and _wakes_anyone(s, p):
        enqueue(s, Event.ATTACK, s.attacker, target, kind, 0)
        settle(s)
    if s.ending != OPEN or not attack_stands(s):
        note(s, Note.CALLED_OFF, 0, 0, 0, 0)
        s.attacking = False
        return
    value = attack_value(s, s.d20)
    taken = 0
    note(s, Note.VALUE, value, s.d20, s.attack_skill, int(is_strong(s, s.d20)) + 2 * int(s.unblockable))
    _roll_to_block(s, value)
    if s.defence != NO_DEFENCE:
        note(s, Note.BLOCKED, 0, target, s.defence, 0)
        announce_on(s, Event.DEFENCE, s.attacker, target, s.defence, value)
    elif value > 0:
        taken = _land(s, p, value, may_claim)
    announce_on(s, Event.AFTER_ATTACK, s.attacker, target, kind, taken)
    s.struck = True
    settle(s)
    s.attacking = False
