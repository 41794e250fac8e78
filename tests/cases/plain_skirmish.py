"""The example `skirmish` without card text, so that a point of attack is worth just what a point of armour is."""

from sim.kit import array, bot, cards_in, column, decide, draw, pick, player_zone, put, roll, shared_zone, tie, top, win


class Cards:
    attack = column(0, 9)
    armour = column(0, 9)


class State:
    deck = shared_zone(seen_by="nobody", cards="cards")
    hand = player_zone(seen_by="owner")
    field = player_zone()
    wounds = array(2)


def start(s):
    for p in range(2):
        draw(s, s.deck, s.hand[p], 3)


def turn(s, p):
    put(s, decide(s, p, cards_in(s, s.hand[p])), s.field[p])


def end_round(s):
    for p in range(2):
        s.wounds[p] += max(roll(s, 20) + s.attack[top(s, s.field[1 - p])] - s.armour[top(s, s.field[p])], 0)
    if s.round_number == 3 and s.wounds[0] == s.wounds[1]:
        tie(s)
    elif s.round_number == 3:
        win(s, s.wounds.argmin())


@bot
def any_card(s, p, moves):
    """Sends any card."""
    return moves[pick(s, len(moves))]
