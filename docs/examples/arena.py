"""Arena: each fighter picks a stance in secret, and then both strike. The last one standing wins."""

from sim.kit import *

CURVE = "life"
STANCES = ("strike", "guard", "feint")
BEATS = (("strike", "feint"), ("feint", "guard"), ("guard", "strike"))


@table
class Fighters:
    vigour = column(5, 40)
    skill = column(0, 6)
    damage = dice()
    ability = text(header="Text")


class State:
    fighter = player_zone(characters="fighters", in_play=True)
    life = array(2)
    armour = array(2)


def start(s):
    for p in range(2):
        s.life[p] = s.vigour[s.fighter[p][0]]


def end_round(s):
    stances = decide_all(s, STANCES, "stance")
    say(f"{stances[0]} meets {stances[1]}")
    totals = [roll(s, 6) + s.skill[s.fighter[p][0]] + 2 * ((stances[p], stances[1 - p]) in BEATS) for p in range(2)]
    for p in range(2):
        if totals[p] >= totals[1 - p]:
            hits(s, p, s.fighter[p][0])
    if s.life.max() <= 0:
        tie(s)
    elif s.life.min() <= 0:
        win(s, s.life.argmax())


@trigger("on a hit", rivals="when hit")
def hits(s, p, card):
    wound(s, p, max(roll(s, s.damage[card]) - s.armour[1 - p], 1))


@effect("deal {n}")
def wound(s, p, n):
    s.life[1 - p] -= n
    say(f"{s.fighter[1 - p][0]} loses {n} life, and has {s.life[1 - p]}")


@effect("heal {n}")
def heal(s, p, n):
    s.life[p] += n


@effect("+{skill} skill", "+{armour} armour")
def gain(s, p, card, skill=0, armour=0):
    s.skill[card] += skill
    s.armour[p] += armour
