"""Q21 to Q23: the time between bouts. The model of a day is ours."""

from qi_bout import count_bout, present, speak_for
from qi_round import LIGHT, WOUNDS, can_attack, damage_level, in_bout, is_harmed_bodily, side_of

from sim.kit import *


def clock(minute):
    return f"{minute // 60}:{minute % 60:02}"


def dawn(s):
    s.stage = "waiting"
    for i in range(s.fighters):
        leave_for_canteen(s, i)
    count_qi(s)


def count_qi(s):
    for i in range(s.fighters):
        s.qi_seen[s.side[i], s.minute // 60, s.store[i]] += 1


def leave_for_canteen(s, i):
    if s.kind[i] == "okami" and s.store[i] == 0:
        s.away_until[i] = max(s.away_until[i], s.minute + s.canteen_minutes)
        say(f"{s.name[i]} is empty, and is away in the canteen until {clock(s.away_until[i])}.")


def recover(s):
    """Q23: hunters rest, okami come back fed, and wounds heal."""
    for i in range(s.fighters):
        if s.kind[i] == "okami" and s.store[i] == 0 and s.minute >= s.away_until[i]:
            s.store[i] = s.full_qi
        while s.kind[i] == "hunter" and s.store[i] < s.full_qi and s.minute >= s.resting_since[i] + s.rest_minutes:
            s.store[i] += 1
            s.resting_since[i] += s.rest_minutes
        while s.hurt[i] and s.minute >= s.healing_since[i] + s.healing_minutes:
            s.hurt[i] -= 1
            s.healing_since[i] += s.healing_minutes


def wait(s):
    """Let minutes pass until a bout begins. Returns False if the day is over instead."""
    while s.minute < 60 * s.day_hours:
        is_meeting = happens(s, s.encounters, 60 * s.day_hours)
        s.minute += 1
        if is_meeting or s.minute % 60 == 0:
            recover(s)
        if s.minute % 60 == 0:
            count_qi(s)
        if is_meeting:
            outcome = meet(s)
            say(
                f"At {clock(s.minute)} the sides cross paths: {outcome or f'player {s.beginner + 1} begins'}",
                heading=True,
            )
            if not outcome:
                for i in range(s.fighters):
                    if not s.absent[i]:
                        say(f"{s.name[i]} has {s.store[i]}/{s.full_qi} qi. Wound: {WOUNDS[s.hurt[i]]}.")
                s.stage = "opening"
                return True
            s.meetings[outcome] += 1
    return False


def turn_up(s, side):
    """One of those who are about comes, evenly, and each of the others by chance. Returns whether any does."""
    about = [i for i in side_of(s, side) if s.minute >= s.away_until[i]]
    if len(about) == 0:
        return False
    first = about[roll(s, len(about)) - 1]
    for i in side_of(s, side):
        s.absent[i] = i != first and not (s.minute >= s.away_until[i] and happens(s, s.company_percent, 100))
    return True


def will_initiate(s, side):
    s.beginner = side
    speak_for(s, side)
    is_able = any(in_bout(s, i) and can_attack(s, i) for i in side_of(s, side))
    return is_able and decide(s, side, ["fight", "avoid"], "engage") == "fight"


def meet(s):
    """Q22: a bout counts once for each opponent, and nobody may pass his limit. Returns why there is none, or 0."""
    s.bout_round = s.declared = 0
    for i in range(s.fighters):
        s.out[i] = s.score[i] = s.against[i] = s.spent[i] = s.hits[i] = s.hit_by[i] = 0
        s.area_barred[i] = s.shielded[i] = s.action[i] = 0
    if not (turn_up(s, 0) and turn_up(s, 1)):
        return "nobody about"
    if any(in_bout(s, i) and s.bouts[i] + present(s, 1 - s.side[i]) > s.max_bouts for i in range(s.fighters)):
        return "over the limit"
    asked = roll(s, 2) - 1
    if not (will_initiate(s, asked) or will_initiate(s, 1 - asked)):
        return "avoided"
    s.sparring = happens(s, s.sparring_percent, 100)
    return 0


def take_wound(s, i, level):
    """Wounds do not add up: the worse one stays."""
    if level >= s.hurt[i]:
        s.hurt[i] = level
        s.healing_since[i] = s.minute


def feed(s, i):
    """Q23: an okami, on a hunter whom he has beaten 3:0 with at least one hit."""
    if s.kind[i] != "okami" or s.out[i] or s.score[i] < s.light_from or s.against[i]:
        return
    for t in side_of(s, 1 - s.side[i]):
        if s.kind[t] == "hunter" and (s.hit_by[t] >> i) & 1 and damage_level(s, t) == LIGHT and s.out[t] != "fled":
            s.store[i] = s.full_qi
            take_wound(s, t, LIGHT if s.feeding_harm == "unconscious" else WOUNDS.index(s.feeding_harm))
            if s.feeding_harm == "unconscious":
                s.away_until[t] = max(s.away_until[t], s.minute + s.unconscious_minutes)
            say(f"{s.name[i]} feeds on {s.name[t]}, and has full qi again.")
            return


def aftermath(s, ending, winner):
    """Q21, Q22: what a bout leaves behind. Sparring costs qi and a bout, and nothing else."""
    if not s.sparring and ending != "no_bout":
        count_bout(s)
    for i in range(s.fighters):
        if s.spent[i]:
            s.store[i] = max(0, s.store[i] - s.spent[i])
            s.resting_since[i] = s.minute
        if not s.absent[i] and ending not in ("no_bout", "surprise"):
            s.bouts[i] += present(s, 1 - s.side[i])
            s.away_until[i] = s.minute + s.minutes_apart
        if is_harmed_bodily(s, i) and not s.sparring:
            take_wound(s, i, damage_level(s, i))
    for i in range(s.fighters):
        if not s.absent[i]:
            if not s.sparring:
                feed(s, i)
            leave_for_canteen(s, i)
    kind = "sparred" if s.sparring else "fought"
    s.meetings["surprise" if ending == "surprise" else "nobody attacks" if ending == "no_bout" else kind] += 1
    if winner >= 0 and not s.sparring:
        s.bouts_won[winner] += 1
    s.stage = "waiting"
