"""Skirmish: each player sends three cards into the field, one a round, and the less wounded wins."""

from sim.kit import NO_CARD, array, bot, card_name, column, decide, pick, roll, say, tie, win

PLAYERS = 2
DEALT = 3


class Cards:
    attack = column(0, 9)
    armour = column(0, 9)


class State:
    fielded = array(PLAYERS)
    wounds = array(PLAYERS)


def turn(s, p):
    place = decide(s, p, [place for place in range(DEALT) if s.hand[p, place] != NO_CARD])
    s.fielded[p], s.hand[p, place] = s.hand[p, place], NO_CARD
    say(f"sends {card_name(s.fielded[p])}")


def end_round(s):
    for p in range(PLAYERS):
        blow = max(roll(s, 20) + s.attack[s.fielded[1 - p]] - s.armour[s.fielded[p]], 0)
        s.wounds[p] += blow
        say(f"{card_name(s.fielded[p])} takes {blow}")
    if s.round_number == DEALT and s.wounds[0] == s.wounds[1]:
        tie(s)
    elif s.round_number == DEALT:
        win(s, s.wounds.argmin())


def move_label(s, p, place):
    return f"send {card_name(s.hand[p, place])}"


@bot
def any_card(s, p, moves):
    """Sends any card."""
    return moves[pick(s, len(moves))]
