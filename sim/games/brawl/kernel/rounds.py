"""A game from the deal to its end, and the kernel that plays many."""

from typing import Any

from sim.engine.dice import key_game, restart
from sim.engine.jit import rule
from sim.engine.log import note
from sim.games.brawl.kernel.codes import (
    CHANCE,
    CLAIM,
    COIN,
    DEAL,
    KINDS,
    MAX_GANGS,
    NOBODY,
    OPEN,
    ROSTERS,
    SKILL,
    TABLE,
    UNFINISHED,
    Event,
    Note,
)
from sim.games.brawl.kernel.decks import deal, replace_leader
from sim.games.brawl.kernel.events import announce
from sim.games.brawl.kernel.responses import settle
from sim.games.brawl.kernel.ring import order_turns, seat_gangs
from sim.games.brawl.kernel.state import State
from sim.games.brawl.kernel.tally import count_game, mark_mana
from sim.games.brawl.kernel.turn import take_turn


@rule
def _restart_dice(s: State, p: int) -> None:
    """Each gang's turn has dice of its own, so that an edit which changes one turn leaves later rolls alone."""
    point = s.round_number * (MAX_GANGS + 1) + p
    restart(s, TABLE, point)
    restart(s, CHANCE, point)
    restart(s, COIN, point)
    restart(s, DEAL, point)


@rule
def _clear_table(s: State) -> None:
    s.under_way, s.ending, s.winner, s.chain_cut, s.event_count = True, OPEN, NOBODY, False, 1
    s.round_number = s.turn = s.standing = s.claims_made = s.beer = s.luck = s.discards_settled = 0
    s.anyone_listens = s.anyone_wakes = 0
    s.attacking = s.began_rich = False
    s.champions, s.most_mana = 0, 1
    for roster in range(ROSTERS):
        s.roster_count[roster] = 0
    for p in range(s.players):
        s.stands[p] = False
        s.mana[p] = s.claim[p] = s.henchman_count[p] = s.hand_count[p] = s.gang_listens[p] = 0
        s.gang_wakes[p] = s.faces_in_gang[p] = s.gang_bonus[p, SKILL] = 0
        for kind in range(KINDS):
            s.gang_bonus[p, kind] = s.gang_attacks[p, kind] = 0


@rule
def _set_up(s: State, game: int) -> None:
    """B1 to B3. Abilities that answer a card's joining wait until the deal is over."""
    _clear_table(s)
    key_game(s, game)
    _restart_dice(s, MAX_GANGS)
    seat_gangs(s)
    deal(s)
    s.round_number = 1
    order_turns(s)
    for p in range(s.players):
        s.first_place[p] = s.place[p]
    settle(s)


@rule
def _honour_claims(s: State) -> None:
    """B24: the earliest claim that falls due wins."""
    for p in range(s.players):
        if not s.claim[p] or s.claim_due[p] != s.round_number:
            continue
        if s.claim_needs_mana and s.mana[p] < s.mana_to_win:
            s.claim[p] = 0
            note(s, Note.CLAIM_VOID, p, 1, 0, 0)
        elif s.winner == NOBODY or s.claim[p] < s.claim[s.winner]:
            s.ending, s.winner = CLAIM, p


@rule
def _end_round(s: State) -> None:
    """Cards have their say before claims fall due. Then B25, B5 and B4."""
    note(s, Note.ROUND_END, s.round_number, 0, 0, 0)
    if s.anyone_listens >> 4 * Event.ROUND_END & 15:
        _restart_dice(s, MAX_GANGS)
        for turn in range(s.players):
            announce(s, Event.ROUND_END, s.leader[s.order[turn]])
        settle(s)
    if s.ending == OPEN and s.claims_made:
        _honour_claims(s)
    if s.ending == OPEN and s.round_number == s.max_rounds:
        s.ending = UNFINISHED
    if s.ending == OPEN:
        note(s, Note.STANDINGS, 0, 0, 0, 0)
        mark_mana(s)
        seat_gangs(s)
        order_turns(s)
        s.round_number, s.turn = s.round_number + 1, 0


@rule
def _step(s: State) -> None:
    """One gang's turn, or the end of the round."""
    if s.turn == s.players:
        _end_round(s)
        return
    p = s.order[s.turn]
    note(s, Note.TURN, p, s.leader[p] if s.stands[p] else NOBODY, s.round_number, s.turn)
    _restart_dice(s, p)
    if s.stands[p]:
        take_turn(s, p)
    else:
        replace_leader(s, p)
        settle(s)
    s.began_rich = False
    s.turn += 1


def play(states: Any, outcomes: Any, first: int) -> None:
    """Play the games numbered from `first`, one for each outcome; or, when stepping, one step of that game."""
    s = states[0]
    for i in range(len(outcomes)):
        while True:
            if s.under_way:
                _step(s)
            else:
                _set_up(s, first + i)
            if s.ending != OPEN:
                break
            if s.stepping:
                return
        count_game(s, outcomes[i])
        s.under_way = False
