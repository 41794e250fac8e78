from pig import HOLD, ROLL
from sim.kit import bot

@bot
def bold(s, p):
    return HOLD if s.pot >= 30 or s.score[p] + s.pot >= s.goal else ROLL
