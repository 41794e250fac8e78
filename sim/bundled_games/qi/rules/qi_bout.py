"""A bout from its opening to its score. A step that may end it returns the ending, or else 0."""

from qi_round import (
    NOBODY,
    TIED,
    WON,
    can_attack,
    damage_level,
    first_of,
    hit,
    in_bout,
    is_harmed_bodily,
    is_unseen,
    roll_round,
    side_of,
)

from sim.kit import *


def step_bout(s):
    if s.stage == "opening":
        return open_bout(s)
    if s.stage == "stopping":
        return agree_to_stop(s)
    if s.stage == "declaring":
        return declare(s)
    if s.stage == "rolling":
        return fight_round(s)
    choose_order(s)
    return 0


def present(s, side):
    """How many of a side began the bout."""
    return sum(not s.absent[i] for i in side_of(s, side))


def is_one_against_one(s):
    return present(s, 0) + present(s, 1) == 2


def speak_for(s, side):
    """A choice of the whole side is made by its first fighter, facing the other's first."""
    s.me = first_of(s, side)
    s.other = first_of(s, 1 - side)


def begin_round(s):
    s.stage = "declaring"
    say(f"Round {s.bout_round}", heading=s.scenario == "bout")
    next_round(s)


def open_bout(s):
    """Q9, Q10. A raised shield answers any surprise."""
    s.bout_round = 1
    s.first = s.holder = s.beginner
    for side, percent in ((s.beginner, s.initiator_shield_percent), (1 - s.beginner, s.target_shield_percent)):
        if happens(s, percent, 100):
            for i in side_of(s, side):
                if in_bout(s, i) and s.store[i] > 0:
                    s.shielded[i] = True
                    say(f"{s.name[i]} has a shield raised.")
    i = first_of(s, s.beginner)
    t = first_of(s, 1 - s.beginner)
    is_unready = not (s.sparring or s.shielded[i] or s.shielded[t]) and is_one_against_one(s)
    if is_unready and happens(s, s.surprise_percent, 100):
        answered = happens(s, s.answer_unseen_percent if is_unseen(s, i) else s.answer_percent, 100)
        say(f"{s.name[i]} attacks by surprise, and {s.name[t]} {'answers in time' if answered else 'is too slow'}.")
        if not answered:
            hit(s, i, t)
            s.score[i] = s.against[t] = s.spent[i] = 1
            return "surprise"
    begin_round(s)
    return 0


def agree_to_stop(s):
    """Q14."""
    for side in range(2):
        speak_for(s, side)
        if decide(s, side, ["continue", "stop"], "stop") == "continue":
            begin_round(s)
            return 0
    return "agreement"


def is_legal(s, i, action, opponents):
    """Q2, Q9, Q11, Q13, Q18."""
    if s.shielded[i]:
        return action == "defend"
    if action == "attack":
        return can_attack(s, i)
    if action == "area":
        return opponents > 1 and can_attack(s, i) and s.rank[i] == "senior" and not s.area_barred[i]
    must_attack = s.bout_round == 1 and s.side[i] == s.beginner and can_attack(s, i)
    return not must_attack and (action != "defend" or s.store[i] > 0)


def declare(s):
    """Q1, Q15: one fighter, aloud. They go side by side, each in the order in which it was named."""
    i = s.me = s.first_fighter[s.first] + s.declared
    if i >= s.fighters:
        i = s.me = i - s.fighters
    if in_bout(s, i):
        side = s.side[i]
        opponents = [t for t in side_of(s, 1 - side) if in_bout(s, t)]
        count = len(opponents)
        s.target[i] = aim(s, side, opponents, "target")
        legal = [one for one in ("defend", "attack", "area", "concede", "flee") if is_legal(s, i, one, count)]
        action = decide(s, side, legal, "declare")
        if action == "attack":
            s.target[i] = decide(s, side, opponents, "target")
            say(f"{s.name[i]} attacks {s.name[s.target[i]]}.")
        else:
            say(f"{s.name[i]} {'makes an area attack' if action == 'area' else f'{action}s'}.")
        s.action[i] = action
        if action == "concede" and concede(s, i):
            return "concession"
    s.declared += 1
    if s.declared == s.fighters:
        s.stage = "rolling"
    return 0


def concede(s, i):
    """Q13: it counts as a hit in every round. Returns whether none of his side is left."""
    side = s.side[i]
    s.out[i] = "conceded"
    s.score[i] = 0
    s.against[i] = s.hits[i] = s.rounds
    have_all_conceded = all(s.absent[j] or s.out[j] == "conceded" for j in side_of(s, side))
    for t in side_of(s, 1 - side):
        if in_bout(s, t):
            s.hit_by[i] |= 1 << t
            if have_all_conceded:
                s.score[t] = s.rounds
                s.against[t] = 0
    return first_of(s, side) == NOBODY


def fight_round(s):
    if s.bout_round == 1 and not any(s.action[i] in ("attack", "area", "concede") for i in range(s.fighters)):
        say("Nobody attacks, so there is no bout.")
        void_round(s)
        for i in range(s.fighters):
            s.spent[i] = s.shielded[i]  # Q9
        return "no_bout"
    catcher = roll_round(s)
    ending = 0
    if first_of(s, 0) == NOBODY or first_of(s, 1) == NOBODY:
        ending = "flight"
    elif s.bout_round == s.rounds:
        ending = "decision"
    elif happens(s, s.interruption_percent, 100):  # Q14
        say("The bout is interrupted, and is scored as it stands.")
        ending = "decision"
    else:
        settle_order(s, catcher)
    s.declared = 0
    for i in range(s.fighters):
        s.action[i] = s.shielded[i] = s.fate[i] = 0
    return ending


def declares_first(s, side):
    s.bout_round += 1
    s.stage = "stopping"
    s.first = side


def settle_order(s, catcher):
    """Q6, Q12, Q15: who declares first in the next round, or who is to choose."""
    if catcher != NOBODY:
        s.holder = catcher
        declares_first(s, catcher)
        return
    if not is_one_against_one(s):
        ahead = sum((s.fate[i] in (WON, TIED)) * (1 - 2 * s.side[i]) for i in range(s.fighters))
        declares_first(s, s.first if ahead == 0 else int(ahead > 0))
        return
    winner = first_of(s, 0) if s.fate[first_of(s, 0)] == WON else first_of(s, 1)
    if s.fate[winner] == WON:
        s.holder = s.side[winner]
    elif s.fate[winner] != TIED:
        s.holder = roll(s, 2) - 1  # The higher of two d6, with ties rerolled, is a fair coin.
        say(f"Player {s.holder + 1} wins the roll for the choice of order.")
    if s.after_a_hit == "hitter_first" and s.fate[winner] == TIED:
        declares_first(s, s.first)
    elif s.after_a_hit == "hitter_first" and s.fate[winner] == WON and s.action[winner] == "attack":
        declares_first(s, s.holder)
    else:
        s.stage = "ordering"


def choose_order(s):
    speak_for(s, s.holder)
    order = decide(s, s.holder, ["second", "first"], "order")
    say(f"Player {s.holder + 1} chooses to declare {order}.")
    declares_first(s, s.holder if order == "first" else 1 - s.holder)


def bout_winner(s):
    """Q7, Q12, Q20: the side with the higher mean of for less against, unless none of it stayed."""
    firsts = sum(s.score[i] - s.against[i] for i in side_of(s, 0)) * present(s, 1)
    seconds = sum(s.score[i] - s.against[i] for i in side_of(s, 1)) * present(s, 0)
    ahead = int(seconds > firsts)
    return ahead if firsts != seconds and first_of(s, ahead) != NOBODY else NOBODY


def count_bout(s):
    for i in range(s.fighters):
        if not s.absent[i]:
            s.scores[s.side[i], s.score[i], s.against[i]] += 1
            s.damage[s.side[i], damage_level(s, i), int(is_harmed_bodily(s, i))] += 1
