"""Drawing and placing cards. The decks are unordered and each draw is even, which is the same as shuffling."""

from sim.bundled_games.brawl.kernel.codes import DEAL, MAX_DRAWS, NOBODY, TIES, Note
from sim.bundled_games.brawl.kernel.gangs import enlist, gets_on_with, homes, is_influence, join, leave, take_in_hand
from sim.bundled_games.brawl.kernel.lasting import wipe
from sim.bundled_games.brawl.kernel.ring import contend
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.bits import rarely
from sim.compile.jit import routine, rule
from sim.core.dice import below, game_hash, in_script, pick_bit, read_script
from sim.core.log import note


@routine
def _stacked(s: State, leaders: bool) -> int:
    """The place in its deck of the card that the script names next."""
    card = read_script(s, DEAL)
    for i in range(s.leaders_left if leaders else s.cards_left):
        if (s.leader_deck[i] if leaders else s.brawl_deck[i]) == card:
            return i
    raise ValueError("the script deals a card that is not in the deck")


@rule
def _take_adventurer(s: State, i: int) -> int:
    """Take the adventurer at place `i` of the deck.

    Those who were drawn are kept past the deck's end, where they are counted.
    """
    card = s.leader_deck[i]
    s.leaders_left -= 1
    s.leader_deck[i] = s.leader_deck[s.leaders_left]
    s.leader_deck[s.leaders_left] = card
    return card


@rule
def _draw_adventurer(s: State) -> int:
    return _take_adventurer(s, _stacked(s, True) if in_script(s, DEAL) else below(s, DEAL, s.leaders_left))


@rule
def discard(s: State, card: int) -> None:
    s.discards[s.discard_count] = card
    s.discard_count += 1


@rule
def _shuffle_in(s: State, card: int) -> None:
    s.brawl_deck[s.cards_left] = card
    s.cards_left += 1


@routine
def _draw_brawl_card(s: State, p: int) -> int:
    """B22: an empty deck is refilled from the discards; with none, nothing is drawn.

    A card is not reshuffled while cards are still answering its fall, or the answers would find it back in play.
    """
    if s.cards_left == 0:
        if s.discards_settled == 0:
            note(s, Note.NO_CARD, p, 0, 0, 0)
            return NOBODY
        note(s, Note.RESHUFFLE, 0, 0, 0, 0)
        for i in range(s.discard_count):
            if i < s.discards_settled:
                _shuffle_in(s, s.discards[i])
            else:
                s.discards[i - s.discards_settled] = s.discards[i]
        s.discard_count = s.discard_count - s.discards_settled
        s.discards_settled = 0
    i = _stacked(s, False) if in_script(s, DEAL) else below(s, DEAL, s.cards_left)
    card = s.brawl_deck[i]
    s.cards_left -= 1
    s.brawl_deck[i] = s.brawl_deck[s.cards_left]
    return card


@rule
def _make_whole(s: State, character: int) -> None:
    s.health[character] = s.vigor[character]
    s.spent[character] = 0
    if rarely(s.lingers):
        wipe(s, character)


@routine
def _keep(s: State, p: int, card: int) -> bool:
    """B2: an influence goes to the hand, and a henchman joins if he can. False if he needs another home."""
    if card == NOBODY:
        return True
    if is_influence(s, card):
        s.entered[card] += 1
        take_in_hand(s, p, card)
        note(s, Note.INFLUENCE, p, card, 0, 0)
        return True
    _make_whole(s, card)
    if not gets_on_with(s, p, card):
        note(s, Note.REFUSED, p, card, 0, 0)
        return False
    s.entered[card] += 1
    join(s, p, card)
    return True


@rule
def _find_home(s: State, henchman: int) -> bool:
    willing = homes(s, henchman)
    if willing:
        join(s, pick_bit(s, DEAL, willing), henchman)
    else:
        note(s, Note.HOMELESS, 0, henchman, 0, 0)
    return willing != 0


@routine
def _rehome(s: State, p: int, card: int) -> None:
    """B3: he joins another leader, or else his drawer tries again. Then the homeless go back in the deck."""
    homeless = 0
    while True:
        if _find_home(s, card):
            s.entered[card] += 1
            break
        s.homeless[homeless] = card
        homeless += 1
        if homeless > s.extra_tries:
            break
        card = _draw_brawl_card(s, p)
        if _keep(s, p, card):
            break
    for i in range(homeless):
        _shuffle_in(s, s.homeless[i])


@routine
def draw_cards(s: State, p: int, count: int) -> None:
    """B9."""
    for _ in range(count):
        card = _draw_brawl_card(s, p)
        if card == NOBODY:
            return
        if not _keep(s, p, card):
            _rehome(s, p, card)


@routine
def _take_lead(s: State, p: int, card: int) -> None:
    s.leader[p] = card
    s.stands[p] = True
    s.standing += 1
    s.led_seats = s.led_seats | 1 << s.seat[p]
    s.reordered = True
    contend(s, p)
    _make_whole(s, card)
    s.entered[card] += 1
    # B4: cards of one rank go in an order drawn once a game.
    lot = game_hash(s, TIES, card) & ((1 << 44) - 1)
    s.precedence[p] = int(s.rank[card]) << 48 | lot << 4 | p
    note(s, Note.LEADER, p, card, s.health[card], 0)
    enlist(s, p, card)


@routine
def _set_aside(s: State, card: int) -> int:
    """Take a card from a fresh deck.

    Returns its place in its gang's deal. An adventurer is ordered only if no leader is named.
    """
    if card < s.adventurer_count:
        _take_adventurer(s, card)
        return 0
    s.cards_left -= 1
    s.brawl_deck[card - s.adventurer_count] = s.brawl_deck[s.cards_left]
    return 1 + s.game // s.players % s.opening_cards


@rule
def deal(s: State) -> None:
    """B2, B3: a leader and brawl cards for each seat; those who do not join wait until all leaders are in."""
    s.leaders_left = s.fresh_leader_count
    s.cards_left = s.card_count - s.adventurer_count
    s.discard_count = 0
    for i in range(s.leaders_left):
        s.leader_deck[i] = s.fresh_leaders[i]
    for i in range(s.cards_left):
        s.brawl_deck[i] = s.adventurer_count + i
    waiting = 0
    ordered = s._ordered - 1
    holder = NOBODY
    place = NOBODY
    if rarely(s._ordered):
        holder = s.game % s.players
        place = _set_aside(s, ordered)
    for seat in range(s.players):
        p = s.ring[seat]
        leader = ordered if p == holder and place == 0 else s.first_leader[p]
        _take_lead(s, p, leader if leader != NOBODY else _draw_adventurer(s))
        s.opening[p, 0] = s.row[s.leader[p]]
        for i in range(1, MAX_DRAWS + 1):
            s.opening[p, i] = NOBODY
        for i in range(1, s.opening_cards + 1):
            card = ordered if p == holder and place == i else _draw_brawl_card(s, p)
            s.opening[p, i] = s.row[card] if card != NOBODY else NOBODY
            if not _keep(s, p, card):
                s.gang[card] = p
                s.aside[waiting] = card
                waiting += 1
    for i in range(waiting):
        _rehome(s, s.gang[s.aside[i]], s.aside[i])


@routine
def replace_leader(s: State, p: int) -> None:
    """B21, B22: a new leader, if the deck has one; those at odds with him go elsewhere; then a brawl card."""
    if s.leaders_left == 0:
        note(s, Note.NO_LEADER, p, 0, 0, 0)
        return
    _take_lead(s, p, _draw_adventurer(s))
    i = 0
    while i < s.henchman_count[p]:
        henchman = s.henchmen[p, i]
        if gets_on_with(s, p, henchman):
            i += 1
            continue
        note(s, Note.LEAVES, p, henchman, 0, 0)
        leave(s, henchman)
        if not _find_home(s, henchman):
            s.health[henchman] = 0
            _shuffle_in(s, henchman)
    draw_cards(s, p, s.replacement_cards)
