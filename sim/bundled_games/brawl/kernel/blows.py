"""What an attack is worth, and what damage does."""

from sim.bundled_games.brawl.kernel.codes import BROKEN_CLAIMS, DRAW, LAST_STANDING, NO_DEFENCE, Event, Note
from sim.bundled_games.brawl.kernel.decks import discard
from sim.bundled_games.brawl.kernel.events import announce_on
from sim.bundled_games.brawl.kernel.gangs import dismiss, is_leader, leave
from sim.bundled_games.brawl.kernel.ring import contend, crown
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.jit import routine, rule
from sim.core.log import note


@rule
def is_strong(s: State, d20: int) -> bool:
    """B15: the d20 plus the dice of that kind reach the skill target."""
    return d20 + s.rolled[s.kind] >= s.attack_skill


@rule
def attack_value(s: State, d20: int) -> int:
    """B15: a natural 1 misses, a natural 20 adds 1, and a value below 0 is 0."""
    value = s.attack_strong if is_strong(s, d20) else s.attack_weak
    value += s.attack_bonus + s.critical_bonus * (d20 == s.attack_die)
    return max(value, 0) * (d20 > s.miss_up_to)


@rule
def strong_faces(s: State) -> int:
    """Count the d20's strong faces between a miss and a natural 20."""
    return max(0, s.attack_die - max(s.miss_up_to + 1, s.attack_skill - s.rolled[s.kind]))


@rule
def weak_faces(s: State) -> int:
    return s.attack_die - 1 - s.miss_up_to - strong_faces(s)


@rule
def summed_value(s: State, weak: int, strong: int, needed: int) -> int:
    """Sum the damage over the d20's faces, for an attack of these values that is strong from a roll of `needed`."""
    faces = max(0, s.attack_die - max(s.miss_up_to + 1, needed))
    critical = (strong if s.attack_die >= needed else weak) + s.critical_bonus
    return faces * max(0, strong) + (s.attack_die - 1 - s.miss_up_to - faces) * max(0, weak) + max(0, critical)


@rule
def total_value(s: State) -> int:
    weak = s.attack_weak + s.attack_bonus
    strong = s.attack_strong + s.attack_bonus
    return summed_value(s, weak, strong, s.attack_skill - s.rolled[s.kind])


@rule
def pending_damage(s: State) -> int:
    return attack_value(s, s.d20) if s.defence == NO_DEFENCE and not s.struck else 0


@rule
def is_dangerous(s: State, value: int) -> bool:
    """B16: an attack of three or more, or one that would knock the target out."""
    return (value > 0) & ((value >= s.block_from) | (value >= s.health[s.target]))


@rule
def blocks_on(s: State, character: int) -> int:
    return s.adventurer_blocks_on if is_leader(s, character) else s.henchman_blocks_on


@rule
def add_mana(s: State, p: int, amount: int) -> None:
    s.mana[p] += amount
    contend(s, p)
    note(s, Note.MANA, p, amount, s.mana[p], 0)


@rule
def take_mana(s: State, p: int, amount: int) -> int:
    """A gang loses at most what it has."""
    taken = min(amount, s.mana[p])
    s.mana[p] -= taken
    if (s.champions >> p) & 1:
        crown(s)
    note(s, Note.MANA, p, -taken, s.mana[p], 0)
    return taken


@rule
def heal(s: State, character: int, amount: int) -> None:
    healed = min(amount, s.vigor[character] - s.health[character])
    s.health[character] += healed
    note(s, Note.HEAL, 0, character, healed, s.health[character])


@rule
def wound(s: State, by: int, victim: int, amount: int) -> int:
    """Returns the health really taken."""
    taken = min(amount, s.health[victim])
    s.health[victim] -= taken
    note(s, Note.WOUND, 0, victim, taken, s.health[victim])
    announce_on(s, Event.HURT, by, victim, 0, taken)
    return taken


@routine
def knock_out(s: State, by: int, victim: int, last_blow: int) -> int:
    """B17, B18: take the victim out of play. Returns the prize, which a gang never earns from its own."""
    q = s.gang[victim]
    s.knocked_out[victim] += 1
    note(s, Note.KNOCKOUT, q, victim, 0, 0)
    announce_on(s, Event.KNOCKOUT, by, victim, 0, last_blow)
    if not is_leader(s, victim):
        leave(s, victim)
        discard(s, victim)
        return s.prize[victim] if q != s.gang[by] else 0
    s.stands[q] = False
    s.standing -= 1
    s.led_seats &= ~(1 << s.seat[q])
    dismiss(s, victim)
    if (s.champions >> q) & 1:
        crown(s)
    if s.claim[q]:
        s.claim[q] = 0
        s.feel[BROKEN_CLAIMS] += 1
        note(s, Note.CLAIM_VOID, q, 0, 0, 0)
    if q == s.gang[by]:
        return 0
    if s.knockout_takes_damage:
        take_mana(s, q, last_blow)
    taken = take_mana(s, q, s.prize[victim])
    return s.prize[victim] if s.shortfall_paid else taken


@rule
def end_if_one_stands(s: State) -> None:
    """B23."""
    if s.standing > 1:
        return
    s.ending = LAST_STANDING if s.standing else DRAW
    for p in range(s.players):
        if s.stands[p]:
            s.winner = p
