"""Fudge conflict: sides in any conflict, from a fist fight to a war, wear down each other with Fudge dice."""

# The house rule is its author's. F1 to F17 are as Brawlsim's manual numbers them, and it says which of them are our
# rulings. A step is one side's action.

from difflib import get_close_matches

from sim.kit import *

PLAYERS = range(2, 13)
ENDINGS = ("last_standing",)
CURVE = "standing"
NOBODY = -1
STRATEGIES = strategies(
    "balanced",
    ("standing", "cap", "level", "initiative", "will", "cover", "fronts", "improved", "acted", "result", "round"),
    action=("ordinary", "attack", "defend", "rescue"),
    spend=("enemy", "self"),
    target="foe",
    ally="ally",
)
# The ladder in English, Ukrainian and Russian. The author's own word for -1 is "поганий", bad.
LADDER = {
    -3: "terrible жахливий ужасный",
    -2: "poor кепський слабкий плохой слабый",
    -1: "mediocre bad посередній поганий посредственный",
    0: "fair нормальний середній пристойний нормальный средний",
    1: "good добрий хороший гарний",
    2: "great відмінний чудовий отличный",
    3: "superb супер неперевершений превосходный великолепный",
}
LABELS = {"ordinary": "ordinary action", "attack": "pure attack", "defend": "pure defence", "rescue": "rescue an ally"}
LABELS |= {"enemy": "lower an enemy's standing", "self": "raise your own standing"}


def rung_of(cell):
    """An adjective of any gender or number, and its adverb, are one word."""
    for rung, names in LADDER.items():
        if cell.casefold().rstrip("аеєийіоыья") in [name.rstrip("аеєийіоыья") for name in names.split()]:
            return rung
    guesses = get_close_matches(cell.casefold(), " ".join(LADDER.values()).split(), 1)
    fix = f"Did you mean '{guesses[0]}'?" if guesses else "Write a number, or a word from terrible to superb."
    raise ValueError(f"{cell[:40]!r} is not on the ladder. {fix}")


def named(rung):
    return f"{LADDER[rung].split()[0].capitalize()} ({rung:+})" if rung in LADDER else f"{rung:+}"


class Settings:
    terrible = setting(-3, "The standing at which a side drops out", -20, 0)
    negative_results = choice(
        "apply", "F8: a result below 0 works backwards (apply), or counts as 0 (ignore)", ("apply", "ignore")
    )
    spend = choice(
        "both", "F13: whether an action changes both sides' standings, or one of its choice", ("both", "either")
    )
    will_rolls = setting(False, "F16: if true, a side that would drop out may roll to go on")
    max_rounds = setting(200, "F17: rounds before a conflict is unfinished", 1, 10000)
    dice = setting(4, "Fudge dice in a roll", 1, 6)
    scale = setting(10, "F3: the size of an ordinary squad", 1, 1000000)
    numbers_percent = setting(150, "F3: the percentage of a squad's size that is worth one step", 110, 1000)
    front_penalty = setting(1, "F4: what each front past the first takes from level and standing", 0, 5)
    pure_factor = setting(2, "F9: how many times a pure action counts its result", 0, 5)
    superb = setting(3, "F11: the least result that is Superb", -20, 99)
    blow_wound = setting(1, "F11: the wound of a Superb attack", 0, 5)
    improvement = setting(1, "F11: what a Superb defence adds to the cap, once", 0, 5)
    dropout_wound = setting(1, "F15: the wound of a side that drops out at exactly Terrible", 0, 5)
    will_needs = setting(0, "F16: what a will roll must reach", -20, 20)
    will_recovery = setting(1, "F16: steps above Terrible at which a side goes on after a will roll", 1, 5)


@fighters(most=11, total=12, scenarios=True)
class Sides:
    level = column(-20, 20, read=rung_of)
    standing = column(-20, 20, read=rung_of)
    initiative = column(-20, 20, default=0, read=rung_of)
    will = column(-20, 20, default=0, read=rung_of)
    count = column(1, 1_000_000, default=1)
    cover = column(0, 20, default=0)
    level_circumstances = column(-20, 20, default=0)
    standing_circumstances = column(-20, 20, default=0)
    direction = label()
    target = label()
    ratings = numbers(-20, 20, most=20, read=rung_of)


class State:
    me = fighter()
    foe = fighter("target")
    ally = fighter()
    has_flanks = number()  # Some side may have a second front.
    order = per_fighter()  # The side in each place.
    place = number()  # That of the next to act.
    fighting = per_fighter()
    absent = per_fighter()  # It was out before this round.
    cap = per_fighter()
    fronts = per_fighter()
    improved = per_fighter()
    acted = per_fighter()
    result = per_fighter()
    aimed_at = per_fighter()
    wound = per_fighter()
    strain = per_fighter()  # Its wound, as far as that can matter to a will roll.

    # Each of these is by side.
    actions = tally(12, ("ordinary", "attack", "defend", "rescue"))
    wounds = tally(12, 13)
    totals = tally(12, ("first standing", "unfit", "dropped", "wound"))


def numbers_bonus(size, scale, percent):
    """F3: a step for each whole factor. The tiny share makes 15 to 10 a whole factor of 1.5."""
    left = max(size / scale, scale / size) * (1 + 1e-12)
    steps = 0
    while size > 1 and left >= percent / 100:
        left /= percent / 100
        steps += 1
    return steps if size > scale else -steps


def start(s):
    say("The sides", heading=True)
    for i in range(s.fighters):
        bonus = numbers_bonus(s.count[i], s.scale, s.numbers_percent) if s.count[i] > 1 else 0
        s.level[i] += s.level_circumstances[i] + bonus  # F2
        s.standing[i] += s.standing_circumstances[i] + bonus
        s.cap[i] = s.standing[i]
        s.fighting[i] = s.fronts[i] = 1
        s.aimed_at[i] = first_aim(s, i)
        s.has_flanks |= s.fighters > 2 and s.direction[i] != s.direction[0]
        take_place(s, i)
        say(f"{s.name[i]}, for player {s.side[i] + 1}: level {named(s.level[i])}, standing {named(s.standing[i])}.")
    dismiss_unfit(s)
    if s.has_flanks:
        count_fronts(s)
        dismiss_unfit(s)
    for i in range(s.fighters):
        s.totals[i, "first standing"] += s.standing[i]
    go_on(s)


def first_aim(s, i):
    """F4: its target if that is an enemy, or else its only enemy."""
    enemies = 0
    last = NOBODY
    for j in range(s.fighters):
        if s.side[j] != s.side[i]:
            if s.id[j] == s.target[i]:
                return j
            enemies += 1
            last = j
    return last if enemies == 1 else NOBODY


def take_place(s, i):
    """F6: by rising initiative. It takes any of the places among its equals."""
    slower = sum(s.initiative[j] < s.initiative[i] for j in range(i))
    equals = sum(s.initiative[j] == s.initiative[i] for j in range(i))
    place = slower + roll(s, equals + 1) - 1
    for later in range(i, place, -1):
        s.order[later] = s.order[later - 1]
    s.order[place] = i


def dismiss_unfit(s):
    """F5. One that cannot fight even on a single front opens none."""
    for i in range(s.fighters):
        if s.fighting[i] and s.standing[i] <= s.terrible:
            s.fighting[i] = False
            s.totals[i, "unfit"] += 1
            say(f"{s.name[i]} cannot fight at all.")


def change_circumstances(s, i, change):
    """F12."""
    s.standing[i] += change
    s.cap[i] += change


def presses(s, j, i):
    return s.fighting[j] and s.aimed_at[j] == i


def count_fronts(s):
    """F4: the directions of the enemies, still fighting, who last aimed at it."""
    for i in range(s.fighters):
        fronts = 0
        for j in range(s.fighters):
            if presses(s, j, i):
                fronts += not any(presses(s, k, i) and s.direction[k] == s.direction[j] for k in range(j))
        change = s.front_penalty * (s.fronts[i] - max(fronts, 1))
        if s.fighting[i] and max(fronts, 1) != s.fronts[i]:
            s.fronts[i] = max(fronts, 1)
            s.level[i] += change
            change_circumstances(s, i, change)
            say(f"{s.name[i]} now has fronts: {s.fronts[i]}. Level {s.level[i]:+}, standing {s.standing[i]:+}.")


def is_enemy(s, i, j):
    return s.fighting[j] and s.side[j] != s.side[i]


def is_ally(s, i, j):
    return s.fighting[j] and s.side[j] == s.side[i] and j != i


def find_next(s):
    while s.place < s.fighters and not s.fighting[s.order[s.place]]:
        s.place += 1


def go_on(s):
    """F17, or the next round."""
    s.place = 0
    find_next(s)
    if s.place == s.fighters:
        tie(s)
    elif not any(is_enemy(s, s.order[s.place], j) for j in range(s.fighters)):
        win(s, s.side[s.order[s.place]])
    else:
        next_round(s)


@step
def act_in_turn(s):
    i = s.me = s.foe = s.ally = s.order[s.place]
    if not any(s.fighting[s.order[earlier]] for earlier in range(s.place)):
        say(f"Round {s.round_number}", heading=True)
        if s.has_flanks:
            count_fronts(s)
    act(s, i, s.side[i])
    s.place += 1
    find_next(s)
    if s.place == s.fighters:
        end_of_round(s)


def is_legal(s, action, allies):
    """F10, F13."""
    return allies > 0 if action == "rescue" else action == "ordinary" or s.spend == "both"


def act(s, i, p):
    """F7 to F11, and F13. A bot has its ally and its target in mind before it picks its action."""
    friends = [j for j in range(s.first_fighter[p], s.first_fighter[p + 1]) if is_ally(s, i, j)]
    foes = [j for j in range(s.fighters) if is_enemy(s, i, j)]
    count = len(friends)
    if count:
        aim(s, p, friends, "ally")
    aim(s, p, foes, "target")
    action = decide(
        s, p, [one for one in ("ordinary", "attack", "defend", "rescue") if is_legal(s, one, count)], "action"
    )
    on_itself = action == "ordinary" and s.spend == "either" and decide(s, p, ["enemy", "self"], "spend") == "self"
    if action == "rescue":
        decide(s, p, friends, "ally")
    elif action != "defend" and not on_itself:
        decide(s, p, foes, "target")
    rating = s.ratings[i, roll(s, s.ratings_count[i]) - 1] if s.ratings_count[i] else 0
    dice = fudge_dice(s)
    result = s.result[i] = s.level[i] + rating + dice
    say(f"{s.name[i]}, {LABELS[action]}: level {s.level[i]:+}, rating {rating:+}, dice {dice:+}. {named(result)}.")
    s.actions[i, action] += 1
    s.acted[i] = True
    s.aimed_at[i] = NOBODY
    amount = max(result, 0) if s.negative_results == "ignore" else result
    if action == "ordinary":
        if on_itself or s.spend == "both":
            shift(s, i, amount)
        if not on_itself:
            attack(s, i, amount, result)
    elif action == "attack":
        leave_cover(s, i)
        attack(s, i, s.pure_factor * amount, result)
    elif action == "defend":
        defend(s, i, s.pure_factor * amount, result)
    else:
        shift(s, s.ally, amount)


def fudge_dice(s):
    return roll_sum(s, s.dice, 3) - 2 * s.dice


def shift(s, i, change):
    s.standing[i] += change
    if change:
        say(f"{s.name[i]} {'rises' if change > 0 else 'falls'} to {s.standing[i]:+}.")


def hurt(s, i, wound):
    s.wound[i] += wound
    if s.will_rolls:
        s.strain[i] = min(s.strain[i] + wound, max(s.will[i] + s.dice - s.will_needs + 1, 0))


def leave_cover(s, i):
    """F9."""
    if s.cover[i]:
        change_circumstances(s, i, -s.cover[i])
        s.cover[i] = 0
        say(f"{s.name[i]} leaves cover for good, and falls to {s.standing[i]:+}.")


def attack(s, i, amount, result):
    s.aimed_at[i] = s.foe
    shift(s, s.foe, -amount)
    if result >= s.superb:  # F11
        hurt(s, s.foe, s.blow_wound)
        say(f"A blow lands on {s.name[s.foe]}.")


def defend(s, i, amount, result):
    shift(s, i, amount)
    if result >= s.superb and not s.improved[i]:  # F11
        s.improved[i] = True
        s.cap[i] += s.improvement
        say(f"The cap of {s.name[i]} rises to {s.cap[i]:+}.")


def end_of_round(s):
    for i in range(s.fighters):
        if s.fighting[i] and s.standing[i] > s.cap[i]:
            say(f"{s.name[i]} falls back to the cap, {s.cap[i]:+}.")
        s.standing[i] = min(s.standing[i], s.cap[i])  # F14
        s.acted[i] = s.result[i] = 0
        s.absent[i] = not s.fighting[i]
        if s.fighting[i] and s.standing[i] <= s.terrible:
            drop_out(s, i)
    go_on(s)


def drop_out(s, i):
    """F15, F16."""
    hurt(s, i, s.dropout_wound + s.terrible - s.standing[i])
    if s.will_rolls:
        dice = fudge_dice(s)
        goes_on = s.will[i] - s.strain[i] + dice >= s.will_needs
        say(f"{s.name[i]} rolls to go on: will {s.will[i]:+}, wound {s.wound[i]}, dice {dice:+}.")
        if goes_on:
            s.standing[i] = s.terrible + s.will_recovery
            return
    s.fighting[i] = False
    s.totals[i, "dropped"] += 1
    say(f"{s.name[i]} drops out at {s.standing[i]:+}, with a wound of {s.wound[i]}.")


@at_end
def count_wounds(s):
    for i in range(s.fighters):
        s.wounds[i, min(s.wound[i], 12)] += 1
        s.totals[i, "wound"] += s.wound[i]


@fact
def margin(s, i):
    return s.standing[i] - s.terrible


@fact
def aims_at_me(s, i):
    return s.aimed_at[i] == s.me


@fact
def allies(s):
    return sum(1 for j in range(s.fighters) if is_ally(s, s.me, j))


@fact
def enemies(s):
    return sum(1 for j in range(s.fighters) if is_enemy(s, s.me, j))


@fact
def enemies_to_act(s):
    return sum(1 for j in range(s.fighters) if is_enemy(s, s.me, j) and not s.acted[j])


def move_label(s, p, move, question):
    if question in ("target", "ally"):
        return f"{s.name[move]} (standing {s.standing[move]:+})"
    return LABELS[move]


@shows
def table(s, p):
    def row(i):
        numbers = {name: getattr(s, name)[i] for name in ("level", "standing", "cap", "cover", "wound")}
        state = "out" if not s.fighting[i] else "has acted" if s.acted[i] else "to act"
        return {"player": f"player {s.side[i] + 1}", "name": s.name[i], **numbers, "state": state}

    return {
        "round": s.round_number,
        "acting": None if s.over else s.name[s.me],
        "drops_out_at": s.terrible,
        "sides": [row(s.order[place]) for place in range(s.fighters)],
    }
