"""Pillar duel: two fighters circle a pillar with tomahawks, then clash with fists, knives or the pipe of peace."""

# The game is Sergei Marchenko's. P1 to P15 are the rules as Brawlsim's manual numbers them, and it says which of them
# are our rulings. A round is a lap of the dance or an exchange of the clash.

from sim.kit import *

ENDINGS = ("dance_throw", "clash_throw", "weapon", "bloodless", "peace", "standoff")
FACES = ("pipe", "fist", "tomahawk", "knives", "both")
STRATEGIES = strategies(
    "thrower", ("modifier", "missed", "gap"), dance=("hold", "throw"), move=("attack", "approach", "retreat")
)


class Settings:
    sixth_face = choice("both", "P1: the combat die's sixth face", FACES)
    lost_tomahawk = choice(
        "no_effect", "P4: whether a fighter who threw and missed fights without his tomahawk", ("no_effect", "disarms")
    )
    pipe_vs_iron_fist = choice("fist", "P8: against a pipe the iron fist wins, or there is peace", ("fist", "peace"))
    master_knives_vs_both = choice(
        "knives", "P10: who wins when a master's knives meet the face with both weapons", ("knives", "both")
    )
    places = setting(4, "P2: places round the pillar, an even number", 4, 12)
    laps = setting(3, "P3: laps of the dance", 0, 50)
    throw_die = setting(6, "P5: sides of the dice rolled for a throw", 2, 20)
    max_moves = setting(100, "P6: turns after the dance before a standoff", 1, 1000)
    max_exchanges = setting(1000, "P15: exchanges before a standoff", 1, 10_000)


@fighters()
class Fighters:
    modifier = column(-99, 99)
    traits = words("iron_fist", "master_knives", "no_peace")


class State:
    stage = number()
    turns = number()  # The half laps, the moves or the exchanges that are done, by the stage.
    first = number()
    gap = number()
    attacker = number()
    thrower = number()
    missed = per_fighter()
    first_move = tally(("first mover", "second mover", "neither"))


def start(s):
    """P2: a roll with ties rerolled is a fair coin."""
    s.first = roll(s, 2) - 1
    s.gap = s.places // 2
    s.stage = "dance" if s.laps else "circling"
    say("The dance", heading=True)
    say(f"{s.name[s.first]} rolls higher and moves first.")
    if s.laps:
        next_round(s)


@step
def play_on(s):
    if s.stage == "dance":
        dance(s, (s.first + s.turns) % 2)
    elif s.stage == "circling":
        circle(s, (s.first + s.turns) % 2)
    elif s.stage == "clash":
        exchange(s, s.attacker, 1 - s.attacker)
    else:
        throw_in_clash(s)


def combat_die(s):
    """P1."""
    face = roll(s, 6)
    return s.sixth_face if face == 6 else FACES[face - 1]


def throw_kills(s, p):
    """P5: each rolls and adds his modifier, and the thrower needs only to equal the other."""
    his = roll(s, s.throw_die) + s.modifier[p]
    others = roll(s, s.throw_die) + s.modifier[1 - p]
    say(f"{s.name[p]} throws: {his} against {others}. {'A kill' if his >= others else 'A miss'}.")
    return his >= others


def dance(s, p):
    """P3, P4: one fighter's chance to throw, before his first step of a lap. The steps themselves change nothing."""
    if not s.missed[p] and decide(s, p, ["throw", "hold"], "dance") == "throw":
        face = combat_die(s)
        say(f"In lap {lap(s)}, {s.name[p]} declares a throw and rolls {face}.")
        if face == "tomahawk":
            if throw_kills(s, p):
                win(s, p, "dance_throw")
                return
            s.missed[p] = True
    s.turns += 1
    if s.turns == 2 * s.laps:
        say("After the dance", heading=True)
        s.stage = "circling"
        s.turns = 0
        if s.lost_tomahawk != "disarms":
            s.missed[0] = s.missed[1] = False
    elif s.turns % 2 == 0:
        next_round(s)


def circle(s, p):
    """P6: attack from the next place, or step. From opposite, either way is a step closer."""
    closing = "attack" if s.gap == 1 else "approach"
    move = decide(s, p, [closing, "retreat"] if s.gap < s.places // 2 else [closing], "move")
    if move == "attack":
        say(f"{s.name[p]} attacks.")
        say("The clash", heading=True)
        s.stage = "clash"
        s.turns = 0
        s.attacker = p
        next_round(s)
        return
    say(f"{s.name[p]} steps {'away' if move == 'retreat' else 'closer'}.")
    s.gap += 1 if move == "retreat" else -1
    s.turns += 1
    if s.turns == s.max_moves:
        tie(s, "standoff")


def weapon_of(s, p):
    """P7, then P4's disarming, to which no trait applies, then the traits of P8 and P10."""
    face = combat_die(s)
    weapon = "both" if face == "pipe" and no_peace(s, p) else face
    if s.missed[p] and weapon in ("tomahawk", "both"):
        weapon = "fist" if weapon == "tomahawk" else "knives"
    elif weapon == "fist" and iron_fist(s, p):
        weapon = "an iron fist"
    elif weapon == "knives" and master_knives(s, p):
        weapon = "a master's knives"
    say(f"{s.name[p]} rolls {face}{f', which counts as {weapon}' if weapon != face else ''}.")
    return weapon


def beats(s, mine, his):
    """P8 and P10 to P12, for two weapons that have not made peace."""
    if mine == his:
        return False
    if "an iron fist" in (mine, his):
        return his != "both" if mine == "an iron fist" else mine == "both"
    if mine == "a master's knives":
        return his != "both" or s.master_knives_vs_both == "knives"
    if mine == "both":
        return his != "a master's knives" or s.master_knives_vs_both == "both"
    return his == "fist"


def exchange(s, p, q):
    mine = weapon_of(s, p)
    his = weapon_of(s, q)
    if "pipe" in (mine, his) and (s.pipe_vs_iron_fist == "peace" or "an iron fist" not in (mine, his)):
        tie(s, "peace")  # P9
    elif beats(s, mine, his):
        win(s, p, "bloodless" if mine == "an iron fist" else "weapon")
    elif beats(s, his, mine):
        win(s, q, "bloodless" if his == "an iron fist" else "weapon")
    elif "tomahawk" in (mine, his):
        s.stage = "throw"
        s.thrower = p if mine == "tomahawk" else q
    else:
        clash_on(s)


def throw_in_clash(s):
    """P13: after a miss the other throws back, if he is armed. Then the first thrower is the attacker."""
    p = s.thrower if s.stage == "throw" else 1 - s.thrower
    if throw_kills(s, p):
        win(s, p, "clash_throw")
    elif s.stage == "throw" and not s.missed[1 - p]:
        s.stage = "return throw"
    else:
        s.attacker = s.thrower
        clash_on(s)


def clash_on(s):
    """P14, P15."""
    s.stage = "clash"
    s.thrower = 0
    s.turns += 1
    if s.turns == s.max_exchanges:
        tie(s, "standoff")
    next_round(s)


@at_end
def count_first_move(s):
    s.first_move["neither" if s.winner < 0 else "first mover" if s.winner == s.first else "second mover"] += 1


@fact
def iron_fist(s, i):
    return "iron_fist" in s.traits[i]


@fact
def master_knives(s, i):
    return "master_knives" in s.traits[i]


@fact
def no_peace(s, i):
    return "no_peace" in s.traits[i]


@fact
def moves_first(s, i):
    return s.first == i


@fact
def lap(s):
    return s.turns // 2 + 1 if s.stage == "dance" else s.laps


@fact
def moves(s):
    return s.turns if s.stage == "circling" else 0


@shows
def table(s, p):
    return {
        "lap": lap(s) if s.stage == "dance" else None,
        "laps": s.laps if s.stage == "dance" else None,
        "places_apart": s.gap if s.stage in ("dance", "circling") else None,
        "moves_until_standoff": s.max_moves - s.turns if s.stage == "circling" else None,
        "fighters": [
            {
                "player": f"player {i + 1}",
                "name": s.name[i],
                "modifier": s.modifier[i],
                "traits": [trait.replace("_", " ") for trait in s.traits[i] if trait],
                "moves_first": s.first == i,
                "missed": bool(s.missed[i]),
            }
            for i in range(2)
        ],
    }
