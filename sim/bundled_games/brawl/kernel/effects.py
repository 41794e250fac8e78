"""What abilities do. An effect only queues the events that it causes, so no chain of cards can nest."""

from sim.bundled_games.brawl.kernel.blows import (
    add_mana,
    end_if_one_stands,
    heal,
    knock_out,
    pending_damage,
    take_mana,
    wound,
)
from sim.bundled_games.brawl.kernel.choosing import choose_target
from sim.bundled_games.brawl.kernel.codes import CHANCE, LUCK_DEFENCE, MAX_AMOUNT, NO_DEFENCE, OPEN, Effect, Note, Who
from sim.bundled_games.brawl.kernel.decks import discard, draw_cards
from sim.bundled_games.brawl.kernel.features import character, whole
from sim.bundled_games.brawl.kernel.gangs import desert, gets_on_with, go_over, is_leader, take_from_hand, take_in_hand
from sim.bundled_games.brawl.kernel.lasting import is_bonus, is_personal, lay
from sim.bundled_games.brawl.kernel.policy import choose_defence
from sim.bundled_games.brawl.kernel.ring import swap_seats
from sim.bundled_games.brawl.kernel.shaping import add_bonus, change_attack, credit_help, felt_at_once
from sim.bundled_games.brawl.kernel.state import State
from sim.bundled_games.brawl.kernel.victims import list_victims
from sim.compile.bits import rarely
from sim.compile.jit import routine, rule
from sim.core.dice import below, roll
from sim.core.log import note


@rule
def _earn(s: State, amount: int) -> None:
    add_mana(s, s.me, amount)
    s.mana_brought[s.my_card] += amount


@rule
def hurt(s: State, by: int, victim: int, amount: int, for_mana: bool) -> None:
    """B19: it cannot be blocked, and earns nothing unless it knocks out or the card says so."""
    taken = wound(s, by, victim, amount)
    foe = s.gang[victim] != s.me
    s.damage[s.my_card] += taken * foe
    if s.health[victim] == 0:
        _earn(s, taken * foe + knock_out(s, by, victim, taken))
    elif for_mana and foe:
        _earn(s, taken)


@rule
def _steal_henchman(s: State, q: int) -> None:
    """One of those who get on with the thief, drawn evenly."""
    willing = 0
    for i in range(s.henchman_count[q]):
        s.aside[willing] = s.henchmen[q, i]
        willing += gets_on_with(s, s.me, s.henchmen[q, i])
    if willing:
        go_over(s, s.aside[below(s, CHANCE, willing)], s.me)


@rule
def _take_influences(s: State, q: int, count: int, steal: bool) -> None:
    """Drawn blind."""
    for _ in range(min(count, s.hand_count[q])):
        card = s.hand[q, below(s, CHANCE, s.hand_count[q])]
        take_from_hand(s, card)
        if steal:
            take_in_hand(s, s.me, card)
            note(s, Note.STEAL_INFLUENCE, s.me, card, q, 0)
        else:
            discard(s, card)
            note(s, Note.DISCARD, q, card, 0, 0)


@rule
def _affect_character(s: State, effect: int, victim: int, amount: int) -> None:
    if effect == Effect.DESERT:
        if not is_leader(s, victim):
            desert(s, victim)
    elif effect == Effect.HEAL:
        heal(s, victim, amount)
    else:
        hurt(s, character(s, Who.SELF), victim, amount, effect == Effect.HURT_FOR_MANA)


@rule
def affect_gang(s: State, effect: int, q: int, amount: int) -> None:
    mine = q == s.me
    if effect == Effect.GAIN:
        add_mana(s, q, amount)
        s.mana_brought[s.my_card] += amount * mine
    elif effect == Effect.LOSE:
        s.mana_brought[s.my_card] -= take_mana(s, q, amount) * mine
    elif effect == Effect.DRAW:
        draw_cards(s, q, amount)
    elif effect == Effect.DISCARD:
        _take_influences(s, q, amount, False)
    elif mine:
        return
    elif effect == Effect.STEAL_MANA:
        _earn(s, take_mana(s, q, amount))
    elif effect == Effect.STEAL_INFLUENCE:
        _take_influences(s, q, 1, True)
    elif effect == Effect.STEAL_HENCHMAN:
        _steal_henchman(s, q)
    else:
        swap_seats(s, s.me, q)


@rule
def _block(s: State, defence: int) -> None:
    """Block in place of the block roll, and even against an unblockable attack.

    A henchman has only the Luck defence.
    """
    if pending_damage(s) == 0:
        return
    if not is_leader(s, s.target):
        defence = LUCK_DEFENCE
    s.defence = defence if defence != NO_DEFENCE else choose_defence(s)


@rule
def _begin_lasting(s: State, f: int, victim: int, amount: int) -> None:
    effect = s.lasting_effect[f]
    q = s.gang[victim]
    if is_bonus(effect):
        change = felt_at_once(s, f, q, amount)
        if amount != 0 and lay(s, f, q, amount):
            credit_help(s, s.my_card, add_bonus(s, f, change) * (s.me == q))
    elif amount > 0 and (s.health[victim] > 0 or not is_personal(effect)):
        lay(s, f, victim if is_personal(effect) else q, amount)


@routine
def _leave_behind(s: State, f: int) -> None:
    """The effects that leave something for later turns."""
    effect = s.effect[f]
    amount = whole(s, s.effect_amounts[f, 0])
    for i in range(list_victims(s, f)):
        victim = s.victims[i]
        if effect == Effect.LASTING:
            _begin_lasting(s, f, victim, amount)
        elif effect == Effect.SKIP and amount > 0:
            q = s.gang[victim]
            s.skips[q] = max(s.skips[q], amount)
            note(s, Note.MUST_SKIP, q, s.skips[q], 0, 0)
        elif amount > 0 and s.health[victim] > 0:
            had = s.counters[victim]
            now = min(had + amount, MAX_AMOUNT) if effect == Effect.GAIN_COUNTERS else max(had - amount, 0)
            s.counters[victim] = now
            note(s, Note.COUNTERS, 0, victim, now - had, now)


@rule
def _apply(s: State, f: int) -> None:
    effect = s.effect[f]
    if effect <= Effect.UNBLOCKABLE:
        before = s.attack_bonus
        change_attack(s, f)
        credit_help(s, s.my_card, (s.attack_bonus - before) * (s.me == s.gang[s.attacker]))
    elif effect == Effect.REROLL:
        s.d20 = roll(s, CHANCE, s.attack_die)
        note(s, Note.D20, 1, s.d20, 0, 0)
    elif effect == Effect.BLOCK:
        _block(s, s.effect_detail[f])
    elif effect == Effect.CANCEL:
        s.event_cancelled[s.my_event] = True
    elif effect == Effect.SPILL:
        s.beer = s.luck = 0
        note(s, Note.SPILL, 0, 0, 0, 0)
    elif rarely(effect >= Effect.GAIN_COUNTERS):
        _leave_behind(s, f)
    else:
        amount = whole(s, s.effect_amounts[f, 0])
        if amount > 0:
            for i in range(list_victims(s, f)):
                victim = s.victims[i]
                if effect > Effect.DESERT:
                    affect_gang(s, effect, s.gang[victim], amount)
                elif s.health[victim] > 0:
                    _affect_character(s, effect, victim, amount)
        # One effect strikes all its victims at once, which is how nobody may be left standing.
        end_if_one_stands(s)


@routine
def perform(s: State, a: int) -> None:
    """Roll for ability `a`, if it goes by chance, and apply its effects as seen from the current card."""
    if s.chance[a, 1]:
        face = roll(s, CHANCE, s.chance[a, 1])
        note(s, Note.CHANCE, face, s.my_card, a, 0)
        if face > s.chance[a, 0]:
            return
    s.fired[a] += 1
    if s.once[a]:
        s.spent[s.my_card] |= s.once[a]
    note(s, Note.ABILITY, s.me, s.my_card, a, 0)
    if rarely(s.chooses_among[a]):
        choose_target(s, a)
    for f in range(s.effects_from[a], s.effects_from[a + 1]):
        if s.ending == OPEN:
            _apply(s, f)
