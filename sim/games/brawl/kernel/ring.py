"""Who sits where, who goes when, and who is Champion."""

from sim.engine.dice import pick, restart
from sim.engine.jit import routine, rule
from sim.engine.log import note
from sim.games.brawl.kernel.codes import NOBODY, SEATS, Note
from sim.games.brawl.kernel.state import State

LEFT, RIGHT = -1, 1


@routine
def seat_gangs(s: State) -> None:
    """B1, B5: d20s with ties rerolled make every order equally likely, which is a shuffle."""
    restart(s, SEATS, s.round_number)
    for p in range(s.players):
        seat = pick(s, SEATS, p + 1)
        s.ring[p] = s.ring[seat]
        s.ring[seat] = p
    for seat in range(s.players):
        s.seat[s.ring[seat]] = seat
        note(s, Note.SEAT, s.ring[seat], seat, 0, 0)


@rule
def order_turns(s: State) -> None:
    """B4: by the precedence of each gang's leader, standing or fallen."""
    for p in range(s.players):
        earlier = 0
        for q in range(s.players):
            earlier += s.precedence[q] < s.precedence[p]
        s.order[earlier], s.place[p] = p, earlier


@rule
def contend(s: State, p: int) -> None:
    """B6: the Champions are the led gangs with the most mana, if that is above 0. Call when a gang has risen."""
    mana, most = s.mana[p] * s.stands[p], s.most_mana
    s.champions = s.champions * (mana <= most) | int(mana >= most) << p
    s.most_mana = max(most, mana)


@routine
def crown(s: State) -> None:
    """Find the Champions anew, when a gang has lost mana or its leader."""
    s.champions, s.most_mana = 0, 1
    for p in range(s.players):
        contend(s, p)


@rule
def next_seat(s: State, seat: int, step: int) -> int:
    seat += step
    return seat + s.players * (int(seat < 0) - int(seat == s.players))


@rule
def neighbour(s: State, p: int, step: int) -> int:
    """B12, B13: the gang that a punch (to the left) or a chair (to the right) reaches, if any."""
    seat = next_seat(s, s.seat[p], step)
    while not s.stands[s.ring[seat]]:
        if s.empty_gang_blocks or s.ring[seat] == p:
            return NOBODY
        seat = next_seat(s, seat, step)
    return s.ring[seat] if s.ring[seat] != p else NOBODY


@rule
def swap_seats(s: State, p: int, q: int) -> None:
    s.seat[p], s.seat[q] = s.seat[q], s.seat[p]
    s.ring[s.seat[p]] = p
    s.ring[s.seat[q]] = q
    note(s, Note.SWAP, p, q, 0, 0)
