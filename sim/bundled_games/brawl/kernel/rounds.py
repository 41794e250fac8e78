"""A game from the deal to its end, and the kernel that plays many."""

from sim.bundled_games.brawl.kernel.codes import (
    BROKEN_CLAIMS,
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
    TURNS,
    UNFINISHED,
    WASTED_TURNS,
    Event,
    Note,
)
from sim.bundled_games.brawl.kernel.decks import deal, replace_leader
from sim.bundled_games.brawl.kernel.events import announce
from sim.bundled_games.brawl.kernel.responses import settle
from sim.bundled_games.brawl.kernel.ring import order_turns, seat_gangs
from sim.bundled_games.brawl.kernel.state import State
from sim.bundled_games.brawl.kernel.tally import count_game, mark_mana
from sim.bundled_games.brawl.kernel.turn import take_turn
from sim.bundled_games.brawl.kernel.upkeep import clear_upkeep, close_turn, open_turn
from sim.compile.bits import rarely
from sim.compile.jit import rule
from sim.core.dice import restart
from sim.core.log import note
from sim.core.loop import kernel_of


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
    s.ending = OPEN
    s.winner = NOBODY
    s.chain_cut = False
    s.event_count = 1
    s.round_number = s.turn = s.standing = s.claims_made = s.beer = s.luck = s.discards_settled = 0
    s.anyone_listens = s.anyone_wakes = s.feel[TURNS] = s.feel[WASTED_TURNS] = s.feel[BROKEN_CLAIMS] = 0
    s.attacking = s.began_rich = False
    s.champions = 0
    s.most_mana = 1
    s.manned = 0
    if rarely(s.lingers):
        clear_upkeep(s)
    for roster in range(ROSTERS):
        s.roster_count[roster] = 0
    for p in range(s.players):
        s.stands[p] = False
        s.mana[p] = s.claim[p] = s.henchman_count[p] = s.hand_count[p] = s.gang_listens[p] = 0
        s.gang_wakes[p] = s.faces_in_gang[p] = s.gang_bonus[p, SKILL] = 0
        for kind in range(KINDS):
            s.gang_bonus[p, kind] = s.gang_attacks[p, kind] = 0


@rule
def _set_up(s: State) -> None:
    """B1 to B3. Abilities that answer a card's joining wait until the deal is over."""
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
            s.feel[BROKEN_CLAIMS] += 1
            note(s, Note.CLAIM_VOID, p, 1, 0, 0)
        elif s.winner == NOBODY or s.claim[p] < s.claim[s.winner]:
            s.ending = CLAIM
            s.winner = p


@rule
def _end_round(s: State) -> None:
    """Cards have their say before claims fall due. Then B25, B5 and B4."""
    note(s, Note.ROUND_END, s.round_number, 0, 0, 0)
    if (s.anyone_listens >> (4 * Event.ROUND_END)) & 15:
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
        if s.reordered:
            order_turns(s)
        s.round_number = s.round_number + 1
        s.turn = 0


@rule
def _step(s: State) -> None:
    """One gang's turn, or the end of the round."""
    if s.turn == s.players:
        _end_round(s)
        return
    p = s.order[s.turn]
    note(s, Note.TURN, p, s.leader[p] if s.stands[p] else NOBODY, s.round_number, s.turn)
    _restart_dice(s, p)
    s.feel[TURNS] += 1
    s.feel[WASTED_TURNS] += not s.stands[p]
    if not rarely(s.lingers) or open_turn(s, p):
        if s.stands[p]:
            take_turn(s, p)
        else:
            replace_leader(s, p)
            settle(s)
    if rarely(s.lingers):
        close_turn(s, p)
    s.began_rich = False
    s.turn += 1


@rule
def _go_on(s: State) -> bool:
    if s.round_number == 0:
        _set_up(s)
    else:
        _step(s)
    return s.ending == OPEN


play = kernel_of(_clear_table, _go_on, count_game)
