"""A race to 100 coins. A prayer earns nothing, but whoever says his ninth wins at once, which is the quicker way."""

from sim.kit import *


class State:
    coins = array(2)
    tools = array(2)
    prayers = array(2)


def turn(s, p):
    move = decide(s, p, ["work", "forge", "steal", "pray"])
    if move == "work":
        s.coins[p] += roll(s, 6) + 2 * s.tools[p]
    elif move == "forge":
        s.tools[p] += 1
    elif move == "steal":
        taken = min(roll(s, 4), s.coins[1 - p])
        s.coins[1 - p] -= taken
        s.coins[p] += taken
    else:
        s.prayers[p] += 1
    if s.coins[p] >= 100 or s.prayers[p] == 9:
        win(s, p)


@bot
def smith(s, p):
    return "forge" if s.tools[p] < 5 else "work"


@bot
def pilgrim(s, p):
    return "pray"
