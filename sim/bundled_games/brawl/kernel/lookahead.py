"""A bot that tries its options by playing on in its head, without seeing a hidden card or a die to come.

A turn can be played again, since its dice depend only on its number. So the bot plays it up to the decision, forgets
what it may not know, takes one option, and goes on for some rounds with every bot following its lines.
"""

import numpy as np

from sim.bundled_games.brawl.kernel.codes import CHANCE, COIN, DEAL, MAX_DICE, NOBODY, OPEN, TABLE, Action
from sim.bundled_games.brawl.kernel.gangs import is_influence, take_from_hand, take_in_hand
from sim.bundled_games.brawl.kernel.state import State
from sim.bundled_games.brawl.kernel.targets import list_attacks
from sim.compile.bits import mix, record_address, wrapping_add
from sim.compile.jit import routine, rule
from sim.core.dice import pick, restart, shake
from sim.core.snapshots import copy_snapshot

# What a position is worth, in mana. These are rough guesses.
_PER_HEALTH, _PER_CARD, _PER_CLAIM, _SPREAD = 0.4, 1.0, 10.0, 6.0


@rule
def move_table(s: State, saving: bool) -> None:
    """Save or restore all that a turn can change."""
    copy_snapshot(s, record_address(s) + s._saved_at, saving)


@routine
def _forget(s: State, p: int) -> None:
    """New dice from here on, and new hands for the rivals from the cards that `p` cannot see.

    The decks are put in order first, so that nothing depends on where a hidden card really was.
    """
    s.game_key = mix(wrapping_add(s.game_key, mix((s.round_number << 8 | p << 4 | s.deciding) << 20 | s.rollout)))
    for stream in (DEAL, TABLE, CHANCE, COIN):
        restart(s, stream, 0)
    shake(s, TABLE)
    for card in range(s.card_count):
        s.unseen[card] = 0
    for i in range(s.leaders_left):
        s.unseen[s.leader_deck[i]] = 1
    for i in range(s.cards_left):
        s.unseen[s.brawl_deck[i]] = 1
    for q in range(s.players):
        s.hidden_count[q] = s.hand_count[q] * (q != p)
        for _ in range(s.hidden_count[q]):
            s.unseen[s.hand[q, 0]] = 1
            take_from_hand(s, s.hand[q, 0])
    s.leaders_left = s.cards_left = influences = 0
    for card in range(s.card_count):
        if s.unseen[card] and card < s.adventurer_count:
            s.leader_deck[s.leaders_left] = card
            s.leaders_left += 1
        elif s.unseen[card]:
            s.brawl_deck[s.cards_left] = card
            s.cards_left += 1
            influences += is_influence(s, card)
    for q in range(s.players):
        for _ in range(s.hidden_count[q]):
            i = s.cards_left - 1 - pick(s, DEAL, influences)
            take_in_hand(s, q, s.brawl_deck[i])
            s.cards_left, influences = s.cards_left - 1, influences - 1
            s.brawl_deck[i] = s.brawl_deck[s.cards_left]


@routine
def planned(s: State, p: int, lucky: bool, thirsty: bool) -> tuple[int, int]:
    """As `choose_action`, or NOBODY for the action if the lines are to choose.

    The choices are numbered: the lines' own, Luck, all the Beer, and each attack.
    """
    decision = s.decision
    s.decision += 1
    if decision > s.deciding:
        return NOBODY, NOBODY
    list_attacks(s, p)
    choice = s.plan[decision]
    if decision == s.deciding:
        s.choices = 1 + int(lucky) + int(thirsty) + s.option_count
        _forget(s, p)
    if choice == 0:
        return NOBODY, NOBODY
    if choice <= int(lucky):
        return Action.LUCK.value, NOBODY
    if choice <= int(lucky) + int(thirsty):
        return Action.DRINK.value, MAX_DICE
    return Action.ATTACK.value, int(s.options[choice - 1 - int(lucky) - int(thirsty)])


@rule
def prospects(s: State, p: int) -> float:
    """A guess at his chance to win."""
    if s.ending != OPEN:
        return 1.0 if s.winner == p else 0.0
    for q in range(s.players):
        worth = s.mana[q] + _PER_HEALTH * s.health[s.leader[q]] * s.stands[q] + _PER_CLAIM * (s.claim[q] != 0)
        s.gang_worth[q] = worth + _PER_CARD * (s.henchman_count[q] + s.hand_count[q])
    odds = 0.0
    for q in range(s.players):
        odds += np.exp(min((s.gang_worth[q] - s.gang_worth[p]) / _SPREAD, 50.0))
    return 1 / odds
