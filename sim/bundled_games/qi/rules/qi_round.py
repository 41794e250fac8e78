"""The rolls of one round, and who wins what by them. One against one is the smallest case of a group."""

from sim.kit import *

NOBODY = -1
WOUNDS = ("none", "minimal", "significant", "light")
UNHARMED, MINIMAL, SIGNIFICANT, LIGHT = range(4)
WON, TIED, LOST = 1, 2, 3  # Q20: a fighter's fate in a round is the worst of his meetings.


def side_of(s, side):
    return range(s.first_fighter[side], s.first_fighter[side + 1])


def in_bout(s, i):
    return not (s.absent[i] or s.out[i])


def first_of(s, side):
    """The first of a side who is still in the bout, or NOBODY."""
    for i in side_of(s, side):
        if in_bout(s, i):
            return i
    return NOBODY


def can_attack(s, i):
    """Q11, Q13, Q21: not as a beast, and any qi at all lasts a whole bout."""
    return s.store[i] > 0 and s.form[i] != "beast"


def is_unseen(s, i):
    return s.path[i] in ("mind", "feelings", "laughter")


def has_declared(s, i, action):
    return s.action[i] == action and not s.out[i]


def names(s, i, t):
    """Q15, Q18: an attack is at the one whom he named, or with an area attack at all of them."""
    return has_declared(s, i, "area") or (has_declared(s, i, "attack") and s.target[i] == t)


def aims_at(s, i, t):
    return s.side[i] != s.side[t] and in_bout(s, t) and names(s, i, t)


def damage_level(s, i):
    """Q8: only hits do damage, and the score says how much."""
    if s.hits[i] == 0:
        return UNHARMED
    if s.score[i] == 0 and s.against[i] >= s.light_from:
        return LIGHT
    return SIGNIFICANT if s.against[i] >= s.significant_from else MINIMAL


def is_harmed_bodily(s, t):
    return any((s.hit_by[t] >> i) & 1 and not is_unseen(s, i) for i in side_of(s, 1 - s.side[t]))


def roll_for(s, i, modifier):
    """Q1: dice, plus the modifier, less the wound penalty, and never below 0."""
    count = s.senior_dice if s.rank[i] == "senior" else s.junior_dice
    dice = roll_sum(s, count, s.die_sides) if s.two_dice == "sum" else max(roll(s, s.die_sides) for _ in range(count))
    penalty = (0, s.minimal_penalty, s.significant_penalty, s.light_penalty)[s.hurt[i]]
    s.rolled[i] = max(0, dice + modifier - penalty)
    say(f"{s.name[i]} rolls {dice}, {modifier:+}{f', -{penalty} for a wound' if penalty else ''}: {s.rolled[i]}.")


def hit(s, i, t):
    s.hits[t] += 1
    s.hit_by[t] |= 1 << i
    say(f"{s.name[i]} hits {s.name[t]}.")


def beats(s, winner, loser):
    s.fate[winner] = max(s.fate[winner], WON)
    s.fate[loser] = LOST


def highest_at(s, t):
    """Q16, Q18: the highest attack that is aimed at him, and of equal ones any, evenly."""
    highest = NOBODY
    equals = 0
    for i in side_of(s, 1 - s.side[t]):
        if aims_at(s, i, t) and (highest == NOBODY or s.rolled[i] >= s.rolled[highest]):
            equals = equals + 1 if highest != NOBODY and s.rolled[i] == s.rolled[highest] else 1
            if happens(s, 1, equals):
                highest = i
    return highest


def defend(s, t):
    """Q4, Q9, Q16: he rolls once, against the highest attack, and wins on an equal roll."""
    i = highest_at(s, t)
    if i == NOBODY:
        return
    roll_for(s, t, s.defence[t] + s.shield_bonus * s.shielded[t])
    if s.rolled[i] > s.rolled[t]:
        hit(s, i, t)
        beats(s, i, t)
    else:
        say(f"{s.name[t]} holds off {s.name[i]}.")
        beats(s, t, i)


def take_attacks(s, t):
    """Q3, Q12, Q17 to Q19, for one who does not defend: an attack that he does not meet with his own hits."""
    only = highest_at(s, t) if s.action[t] == "area" else NOBODY
    for i in side_of(s, 1 - s.side[t]):
        if not aims_at(s, i, t) or only not in (NOBODY, i):
            continue
        if not aims_at(s, t, i) or s.rolled[i] > s.rolled[t]:
            hit(s, i, t)
            beats(s, i, t)
        elif s.rolled[i] == s.rolled[t]:
            hit(s, i, t)
            s.fate[i] = max(s.fate[i], TIED)
            s.fate[t] = max(s.fate[t], TIED)


def chase(s, t):
    """Q12, Q19: he must escape every opponent who has qi and stands his ground. Returns the catcher's side."""
    for i in side_of(s, 1 - s.side[t]):
        if in_bout(s, i) and s.action[i] != "flee" and s.store[i] > 0:
            caught = happens(s, s.catch_percent, 100)
            say(f"{s.name[i]} {'catches' if caught else 'fails to catch'} {s.name[t]}.")
            if caught:
                beats(s, i, t)
                return s.side[i]
    s.out[t] = "fled"
    return NOBODY


def roll_round(s):
    """Give each his fate, and score it. Returns the side that caught a runaway, or NOBODY."""
    for i in range(s.fighters):
        if in_bout(s, i) and s.action[i] != "flee":
            s.spent[i] += 1  # Q5, Q21
            if s.action[i] != "defend":
                roll_for(s, i, s.attack[i])
    for t in range(s.fighters):
        if has_declared(s, t, "defend"):
            defend(s, t)
        elif in_bout(s, t):
            take_attacks(s, t)
        elif s.action[t] == "concede":
            for i in side_of(s, 1 - s.side[t]):
                if names(s, i, t):  # Q13: he wins his meeting with one who has just conceded.
                    s.fate[i] = max(s.fate[i], WON)
    catcher = NOBODY
    for t in range(s.fighters):
        if has_declared(s, t, "flee"):
            catcher = max(catcher, chase(s, t))
    for i in range(s.fighters):
        s.score[i] += s.fate[i] in (WON, TIED)
        s.against[i] += s.fate[i] in (TIED, LOST)
        s.area_barred[i] = s.action[i] == "area" and s.fate[i] != WON  # Q18
        s.rolled[i] = 0
        if not s.absent[i]:
            say(f"{s.name[i]} stands at {s.score[i]}:{s.against[i]}{f', having {s.out[i]}' if s.out[i] else ''}.")
    return catcher
