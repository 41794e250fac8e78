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
from sim.bundled_games.brawl.kernel.codes import CHANCE, LUCK_DEFENCE, NO_DEFENCE, NOBODY, OPEN, Effect, Note, Who
from sim.bundled_games.brawl.kernel.decks import discard, draw_cards
from sim.bundled_games.brawl.kernel.features import character, whole
from sim.bundled_games.brawl.kernel.gangs import desert, gets_on_with, go_over, is_leader, take_from_hand, take_in_hand
from sim.bundled_games.brawl.kernel.policy import choose_defence
from sim.bundled_games.brawl.kernel.ring import swap_seats
from sim.bundled_games.brawl.kernel.shaping import change_attack, credit_help
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.jit import routine, rule
from sim.core.dice import pick, roll
from sim.core.log import note


@rule
def _add_victim(s: State, n: int, who: int, f: int) -> int:
    if who == NOBODY:
        return n
    if not s.effect_on_henchmen[f]:
        s.victims[n] = who
        return n + 1
    q = s.gang[who]
    for i in range(s.henchman_count[q]):
        s.victims[n + i] = s.henchmen[q, i]
    return n + s.henchman_count[q]


@routine
def list_victims(s: State, f: int) -> int:
    """Fill `victims` with the characters that effect `f` is aimed at, fallen or not. Returns how many."""
    who, n = s.effect_who[f], 0
    if who < Who.RIVALS:
        return _add_victim(s, 0, character(s, who), f)
    left, right = character(s, Who.LEFT), character(s, Who.RIGHT)
    for turn in range(s.players):
        q = s.order[turn]
        near = s.leader[q] == left or s.leader[q] == right
        if s.stands[q] and (who == Who.EVERYONE or (q != s.me and (who == Who.RIVALS or near))):
            n = _add_victim(s, n, s.leader[q], f)
    return n


@rule
def _earn(s: State, amount: int) -> None:
    add_mana(s, s.me, amount)
    s.mana_brought[s.my_card] += amount


@rule
def _hurt(s: State, victim: int, amount: int, for_mana: bool) -> None:
    """B19: it cannot be blocked, and earns nothing unless it knocks out or the card says so."""
    by = character(s, Who.SELF)
    taken, foe = wound(s, by, victim, amount), s.gang[victim] != s.me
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
        go_over(s, s.aside[pick(s, CHANCE, willing)], s.me)


@rule
def _take_influences(s: State, q: int, count: int, steal: bool) -> None:
    """Drawn blind."""
    for _ in range(min(count, s.hand_count[q])):
        card = s.hand[q, pick(s, CHANCE, s.hand_count[q])]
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
        _hurt(s, victim, amount, effect == Effect.HURT_FOR_MANA)


@rule
def _affect_gang(s: State, effect: int, q: int, amount: int) -> None:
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
    """In place of the block roll, and even against an unblockable attack. A henchman has only the Luck defence."""
    if pending_damage(s) == 0:
        return
    if not is_leader(s, s.target):
        defence = LUCK_DEFENCE
    s.defence = defence if defence != NO_DEFENCE else choose_defence(s)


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
    else:
        amount = whole(s, s.effect_amounts[f, 0])
        for i in range(list_victims(s, f) if amount > 0 else 0):
            victim = s.victims[i]
            if effect > Effect.DESERT:
                _affect_gang(s, effect, s.gang[victim], amount)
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
    for f in range(s.effects_from[a], s.effects_from[a + 1]):
        if s.ending == OPEN:
            _apply(s, f)
