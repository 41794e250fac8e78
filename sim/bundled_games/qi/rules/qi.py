"""Qi bouts: hunters and okami attack or defend for three rounds, alone or in groups, and ration their qi over a day."""

# The rules are the game's authors'. Q1 to Q23 are as Brawlsim's manual numbers them, and it says which of them are our
# rulings. A bout is in qi_bout.py, the dice of a round in qi_round.py, and the time between bouts in qi_day.py.

from qi_bout import bout_winner, count_bout, step_bout
from qi_day import aftermath, clock, dawn, wait
from qi_round import WOUNDS, aims_at, damage_level, has_declared, in_bout, side_of

from sim.kit import *

ENDINGS = ("decision", "flight", "concession", "agreement", "surprise", "day", "no_bout")
CURVE = "score"
STRATEGIES = strategies(
    "reader",
    ("attack", "defence", "bouts", "score", "against", "hits", "shielded"),
    declare=("defend", "attack", "area", "concede", "flee"),
    target="other",
    order=("second", "first"),
    stop=("continue", "stop"),
    engage=("fight", "avoid"),
)


class Settings:
    scenario = choice("bout", "One bout, or a day of encounters", ("bout", "day"))
    two_dice = choice("sum", "Whether a senior takes the sum of his dice, or the best", ("sum", "best"))
    after_a_hit = choice(
        "winner_chooses",
        "Q6: after a hit, the winner chooses the order (winner_chooses), or the hitter declares first (hitter_first)",
        ("winner_chooses", "hitter_first"),
    )
    die_sides = setting(6, "Sides of a die", 2, 10)
    junior_dice = setting(1, "Dice that a junior rolls", 1, 3)
    senior_dice = setting(2, "Dice that a senior rolls", 1, 3)
    rounds = setting(3, "Q1: rounds in a bout", 1, 9)
    minimal_penalty = setting(0, "Q1: what a minimal wound takes from each roll", 0, 99)
    significant_penalty = setting(1, "Q1: what a significant wound takes from each roll", 0, 99)
    light_penalty = setting(2, "Q1: what a light wound takes from each roll", 0, 99)
    significant_from = setting(2, "Q8: rounds against a fighter that make his damage significant", 1, 9)
    light_from = setting(3, "Q8: rounds lost to none that make a light wound, and allow feeding", 1, 9)
    shield_bonus = setting(2, "Q9: what a shield adds to its defence", 0, 99)
    initiator_shield_percent = setting(0, "Q9: how often the initiator opens with a shield", 0, 100)
    target_shield_percent = setting(0, "Q9: how often the target has a shield raised", 0, 100)
    surprise_percent = setting(0, "Q10: how often the initiator attacks by surprise", 0, 100)
    answer_percent = setting(70, "Q10: how often a surprise is answered in time", 0, 100)
    answer_unseen_percent = setting(40, "Q10: how often a surprise by an unseen path is answered in time", 0, 100)
    catch_percent = setting(50, "Q12: each pursuer's chance to catch a runaway", 0, 100)
    interruption_percent = setting(0, "Q14: how often a bout is interrupted after a round", 0, 100)
    full_qi = setting(3, "Q21: how many rounds of using qi empty a full store", 1, 9)
    day_hours = setting(12, "Q22: the length of a day, in hours", 1, 24)
    max_bouts = setting(6, "Q22: the most bouts that a fighter may have in a day", 1, 100)
    minutes_apart = setting(5, "Q22: the fewest minutes between a fighter's bouts", 1, 10000)
    encounters = setting(10, "Mean times that the two sides meet in a day", 0, 60)
    company_percent = setting(25, "How often each other fighter is there when two meet", 0, 100)
    sparring_percent = setting(0, "Q22: the share of bouts that are only sparring", 0, 100)
    rest_minutes = setting(40, "Q23: minutes of rest in which a hunter regains one round's qi", 1, 10000)
    canteen_minutes = setting(60, "Q23: minutes for which an empty okami is away feeding", 1, 10000)
    healing_minutes = setting(120, "Q23: minutes in which a wound heals by one level", 1, 10000)
    feeding_harm = choice(
        "significant",
        "Q23: what feeding does to a hunter: minimal, significant, light or unconscious",
        ("minimal", "significant", "light", "unconscious"),
    )
    unconscious_minutes = setting(30, "Q23: minutes for which an unconscious hunter is out", 1, 10000)


@fighters(most=8)
class Fighters:
    kind = word("hunter", "okami", default=...)
    rank = word("junior", "senior", default=...)
    attack = column(-99, 99)
    defence = column(-99, 99)
    path = word("mind", "feelings", "laughter", "steel", "death", default="steel")
    form = word("human", "part-changed", "beast", default="human")
    wound = word(*WOUNDS, default="none")
    qi_spent = column(0, 9, default=0)


class State:
    me = fighter()
    other = fighter()  # The opponent whom he has named.
    stage = number()

    # These are fixed for the length of a bout.
    beginner = number()  # The side that initiated it.
    sparring = number()
    absent = per_fighter()
    store = per_fighter()  # Of qi.
    hurt = per_fighter()  # His wound, as a place in WOUNDS.

    bout_round = number()
    first = number()  # The side that declares first.
    holder = number()  # Q6: the side that has the choice.
    declared = number()  # How many have had their turn to.
    out = per_fighter()  # "fled" or "conceded".
    score = per_fighter()
    against = per_fighter()
    spent = per_fighter()
    hits = per_fighter()
    hit_by = per_fighter()  # A bit for each fighter.
    area_barred = per_fighter()

    # These last for one round.
    shielded = per_fighter()
    action = per_fighter()
    target = per_fighter()
    rolled = per_fighter()
    fate = per_fighter()

    minute = number()
    bouts_won = array(2)
    bouts = per_fighter()
    away_until = per_fighter()
    resting_since = per_fighter()
    healing_since = per_fighter()

    # Each of these is by side.
    scores = tally(2, 10, 10)
    damage = tally(2, 4, 2)  # By its level, and by whether it was bodily.
    qi_seen = tally(2, 25, 10)  # By the hour.
    meetings = tally(("fought", "sparred", "avoided", "over the limit", "nobody about", "surprise", "nobody attacks"))


def start(s):
    for i in range(s.fighters):
        s.store[i] = max(0, s.full_qi - s.qi_spent[i])
        s.hurt[i] = WOUNDS.index(s.wound[i])
    s.stage = "opening"
    if s.scenario == "day":
        dawn(s)


@step
def play_on(s):
    if s.stage != "waiting":
        if ending := step_bout(s):
            end_bout(s, ending)
    elif not wait(s):
        say(f"The day ends with fights won {s.bouts_won[0]}:{s.bouts_won[1]}.", heading=True)
        if s.bouts_won[0] == s.bouts_won[1]:
            tie(s)
        else:
            win(s, 0 if s.bouts_won[0] > s.bouts_won[1] else 1, "day")


def end_bout(s, ending):
    winner = bout_winner(s)
    for i in range(s.fighters):
        if s.hits[i] and not s.sparring:
            say(f"{s.name[i]} takes {WOUNDS[damage_level(s, i)]} damage.")
    if s.scenario == "day":
        say(f"The bout ends ({ending}): {f'player {winner + 1}' if winner >= 0 else 'nobody'} wins.")
        aftermath(s, ending, winner)
    elif winner >= 0:
        win(s, winner, ending)
    elif ending == "no_bout":
        tie(s, ending)
    else:
        tie(s)


@at_end
def count_last_bout(s):
    if s.scenario == "bout":
        count_bout(s)


@sensible
def is_worth_weighing(s, p, move):
    """Our ruling: `optimal` never agrees to stop, and weighs running away only when it has no qi to fight with."""
    return move != "stop" and (move not in ("flee", "concede") or s.store[s.me] == 0)


@fact
def senior(s, i):
    return s.rank[i] == "senior"


@fact
def okami(s, i):
    return s.kind[i] == "okami"


@fact
def wound(s, i):
    return s.hurt[i]


@fact
def qi(s, i):
    return max(0, s.store[i] - s.spent[i])


@fact
def attacks(s, i):
    return has_declared(s, i, "attack") or has_declared(s, i, "area")


@fact
def defends(s, i):
    return has_declared(s, i, "defend")


@fact
def flees(s, i):
    return has_declared(s, i, "flee")


@fact
def attackers(s, i):
    return sum(aims_at(s, j, i) for j in side_of(s, 1 - s.side[i]))


@fact
def round(s):
    return s.bout_round


@fact
def rounds_left(s):
    return s.rounds - s.bout_round


@fact
def lead(s):
    return s.score[s.me] - s.against[s.me]


@fact
def initiator(s):
    return s.side[s.me] == s.beginner


@fact
def allies(s):
    return sum(in_bout(s, i) for i in side_of(s, s.side[s.me])) - 1


@fact
def opponents(s):
    return sum(in_bout(s, i) for i in side_of(s, 1 - s.side[s.me]))


@fact
def attacked_by_other(s):
    return aims_at(s, s.other, s.me)


@fact
def hour(s):
    return s.minute // 60


def move_label(s, p, move, question):
    labels = {"area": "area attack", "second": "declare second", "first": "declare first", "continue": "fight on"}
    labels |= {"stop": "agree to stop", "fight": "start a bout", "avoid": "avoid a bout"}
    return s.name[move] if question == "target" else labels.get(move)


@shows
def table(s, p):
    def row(i):
        notes = [s.out[i], s.shielded[i] and "shield", s.form[i] == "beast" and "beast"]
        return {
            "player": f"player {s.side[i] + 1}",
            "name": s.name[i],
            "dice": s.senior_dice if senior(s, i) else s.junior_dice,
            "attack": s.attack[i],
            "defence": s.defence[i],
            "qi": qi(s, i),
            "score": f"{s.score[i]}:{s.against[i]}",
            "declared": f"attack on {s.name[s.target[i]]}" if s.action[i] == "attack" else s.action[i] or None,
            "notes": [note for note in (*notes, s.hurt[i] and f"{WOUNDS[s.hurt[i]]} wound") if note],
        }

    return {
        "time": clock(s.minute) if s.scenario == "day" else None,
        "fights_won": f"{s.bouts_won[0]}:{s.bouts_won[1]}" if s.scenario == "day" else None,
        "round": s.bout_round or None,
        "rounds": s.rounds,
        "declaring": s.name[s.me] if s.stage == "declaring" and not s.over else None,
        "fighters": [row(i) for i in range(s.fighters) if not s.absent[i]],
    }
