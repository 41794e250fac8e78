"""Who sits where, who goes when, and who is Champion."""

from sim.bundled_games.brawl.kernel.codes import NOBODY, SEATS, Note
from sim.bundled_games.brawl.kernel.state import State
from sim.compile.bits import lowest_bit
from sim.compile.jit import routine, rule
from sim.core.dice import restart, shake, take
from sim.core.log import note

LEFT = -1
RIGHT = 1


@routine
def seat_gangs(s: State) -> None:
    """B1, B5: d20s with ties rerolled make every order equally likely, which is a shuffle."""
    restart(s, SEATS, s.round_number)
    shake(s, SEATS)
    for p in range(s.players):
        seat = take(s, SEATS, p + 1)
        s.ring[p] = s.ring[seat]
        s.ring[seat] = p
    s.led_seats = 0
    for seat in range(s.players):
        s.seat[s.ring[seat]] = seat
        s.led_seats |= s.stands[s.ring[seat]] << seat
        note(s, Note.SEAT, s.ring[seat], seat, 0, 0)


@rule
def order_turns(s: State) -> None:
    """B4: by the precedence of each gang's leader, standing or fallen."""
    s.reordered = False
    for p in range(s.players):
        earlier = 0
        for q in range(s.players):
            earlier += s.precedence[q] < s.precedence[p]
        s.order[earlier] = p
        s.place[p] = earlier


@rule
def contend(s: State, p: int) -> None:
    """B6: the Champions are the led gangs with the most mana, if that is above 0. Call when a gang has risen."""
    mana = s.mana[p] * s.stands[p]
    most = s.most_mana
    s.champions = (s.champions * (mana <= most)) | int(mana >= most) << p
    s.most_mana = max(most, mana)


@routine
def crown(s: State) -> None:
    """Find the Champions anew, when a gang has lost mana or its leader."""
    s.champions = 0
    s.most_mana = 1
    for p in range(s.players):
        contend(s, p)


@rule
def next_seat(s: State, seat: int, step: int) -> int:
    seat += step
    return seat + s.players * (int(seat < 0) - int(seat == s.players))


@rule
def beside(s: State, p: int, step: int) -> int:
    """B12, B13: the gang that a punch (to the left) or a chair (to the right) reaches, as a set of one or none."""
    seat = s.seat_reached[s.led_seats, s.seat[p], int(step == RIGHT)]
    return int(seat != NOBODY) << s.ring[seat & 7]


@rule
def neighbour(s: State, p: int, step: int) -> int:
    return lowest_bit(beside(s, p, step)) if beside(s, p, step) else NOBODY


@rule
def swap_seats(s: State, p: int, q: int) -> None:
    s.seat[p], s.seat[q] = s.seat[q], s.seat[p]
    s.ring[s.seat[p]] = p
    s.ring[s.seat[q]] = q
    s.led_seats ^= (s.stands[p] ^ s.stands[q]) * (1 << s.seat[p] | 1 << s.seat[q])
    note(s, Note.SWAP, p, q, 0, 0)
