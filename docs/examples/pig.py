"""Pig: roll as often as you dare, but a 1 loses the turn's points."""

from sim.kit import again, array, bot, decide, measure, number, pick, roll, say, setting, win

PLAYERS = 2
CURVE = "score"
ROLL, HOLD = "roll", "hold"


class Settings:
    goal = setting(100, "Points needed to win", low=1)
    sides = setting(6, "Sides of the die", low=2)


class State:
    score = array(PLAYERS)
    pot = number()
    busts = measure("Turns lost to a 1")


def turn(s, p):
    if s.score[p] + s.pot < s.goal and decide(s, p, [ROLL, HOLD]) == ROLL:
        die = roll(s, s.sides)
        if die > 1:
            s.pot += die
            say(f"rolls a {die}, which makes {s.pot}")
            again(s)
            return
        say(f"rolls a 1, and loses {s.pot}")
        s.busts += 1
    else:
        s.score[p] += s.pot
        say(f"holds, and has {s.score[p]}")
        if s.score[p] >= s.goal:
            win(s, p)
    s.pot = 0


@bot
def hold_at_20(s, p, limit=20):
    """Holds at 20."""
    return HOLD if s.pot >= limit else ROLL


@bot
def random(s, p):
    """Tosses a coin."""
    return HOLD if pick(s, 2) else ROLL
