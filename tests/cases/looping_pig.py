"""Pig with a whole turn in one loop. The tests of mistakes edit it, and count its lines."""

from sim.kit import array, bot, decide, measure, number, pick, roll, say, setting, win

PLAYERS = 2
CURVE = "score"
ROLL, HOLD = 0, 1


class Settings:
    goal = setting(100, "Points needed to win", low=1)
    sides = setting(6, "Sides of the die", low=2)


class State:
    score = array(PLAYERS)
    pot = number()
    busts = measure("Turns lost to a 1")


def turn(s, p):
    s.pot = 0
    while decide(s, p, (ROLL, HOLD)) == ROLL:
        die = roll(s, s.sides)
        if die == 1:
            say(f"rolls a 1, and loses {s.pot}")
            s.busts += 1
            return
        s.pot += die
        say(f"rolls a {die}, which makes {s.pot}")
    s.score[p] += s.pot
    say(f"holds, and has {s.score[p]}")
    if s.score[p] >= s.goal:
        win(s, p)


@bot
def hold_at_20(s, p):
    """Holds at 20, or as soon as that wins."""
    return HOLD if s.pot >= 20 or s.score[p] + s.pot >= s.goal else ROLL


@bot
def random(s, p):
    """Tosses a coin, but holds as soon as that wins."""
    return HOLD if s.score[p] + s.pot >= s.goal else pick(s, 2)
