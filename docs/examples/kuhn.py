"""Kuhn poker: one hand with three cards and one bet, won by whoever takes the pot."""

from sim.kit import array, decide, measure, roll, say, win

ENDINGS = ("showdown", "fold")
NAMES = ("Jack", "Queen", "King")


class State:
    card = array(2, seen_by="owner")
    pot = measure("Chips in the pot")


def start(s):
    s.pot = 2
    s.card[0] = roll(s, 3) - 1
    s.card[1] = (s.card[0] + roll(s, 2)) % 3
    for p in range(2):
        say(f"player {p + 1} is dealt the {NAMES[s.card[p]]}", to=p)


def turn(s, p):
    facing_a_bet = s.pot == 3
    move = decide(s, p, ["fold", "call"] if facing_a_bet else ["check", "bet"])
    say(f"{move}s")
    if move == "bet" or move == "call":
        s.pot += 1
    if move == "fold":
        win(s, 1 - p, 1)
    elif move == "call" or (move == "check" and p == 1):
        say(f"the {NAMES[s.card[0]]} meets the {NAMES[s.card[1]]}")
        win(s, s.card.argmax())
