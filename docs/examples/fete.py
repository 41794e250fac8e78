"""Garden fete: pick a card, pass the hand, and show the best stall over three days."""

from sim.kit import *

PLAYERS = range(2, 6)
CURVE = "score"
CHAIN = (0, 1, 3, 6, 10, 15)


class Settings:
    days = setting(3, "Hands that are drafted", low=1, high=3)
    first_prize = setting(6, "Points for the most flags")
    second_prize = setting(3, "Points for the second most flags")


class Cards:
    kind = word("set", "chain", "bunting", "rose", "vase", "bulb", "basket")
    points = column(0, 15, blank=0)
    set_size = column(1, 4, blank=0, header="Set size")
    pennants = column(1, 5, blank=0, header="Flags")
    multiplier = column(1, 5, blank=0)


class State:
    deck = shared_zone(seen_by="nobody", cards="cards")
    hand = player_zone(seen_by="owner")
    chosen = player_zone(seen_by="owner")
    stall = player_zone()
    cellar = player_zone()
    filled = on_card()
    day = number()
    score = measure("Final score", each_player=True)


def start(s):
    s.day += 1
    for p in range(s.players):
        draw(s, s.deck, s.hand[p], 12 - s.players)


def end_round(s):
    for p, card in enumerate(decide_all(s, s.hand, "pick")):
        put(s, card, s.chosen[p])
    for p in range(s.players):
        if "basket" in s.stall[p] and s.hand[p]:
            second = decide(s, p, [*s.hand[p], "keep"], "swap")
            if second != "keep":
                put(s, second, s.chosen[p])
    for p in range(s.players):
        if len(s.chosen[p]) == 2:
            put(s, find(s, s.stall[p], "basket"), s.hand[p])
        for card in s.chosen[p]:
            show(s, p, card)
    pass_on(s, s.hand)
    if not s.hand[0]:
        end_day(s)


def show(s, p, card):
    play(s, p, card, s.cellar[p] if s.kind[card] == "bulb" else s.stall[p])
    have = count(s, s.stall[p], card)
    if s.kind[card] == "set" and have % s.set_size[card] == 0:
        score(s, p, s.points[card])
    elif s.kind[card] == "chain" and have <= 5:
        score(s, p, CHAIN[have] - CHAIN[have - 1])
    elif s.kind[card] == "rose":
        vases = [vase for vase in cards_in(s, s.stall[p], "vase") if not s.filled[vase]]
        score(s, p, s.points[card] * (s.multiplier[vases[0]] if vases else 1))
        if vases:
            s.filled[vases[0]] = True


def score(s, p, points):
    s.score[p] += points
    say(f"player {p + 1} scores {points}, and has {s.score[p]}")


def award(s, amounts, level, prize):
    for p in range(s.players):
        if prize and amounts[p] == level:
            score(s, p, int(prize / amounts.count(level)))


def end_day(s):
    flags = [sum(s.pennants[card] for card in s.stall[p]) for p in range(s.players)]
    most, second = sorted(flags, reverse=True)[:2]
    say(f"day {s.day} ends, and the prizes go to the most flags: {' to '.join(str(n) for n in flags)}")
    award(s, flags, most, s.first_prize if most else 0)
    award(s, flags, second, s.second_prize if most > second > 0 else 0)
    for p in range(s.players):
        put_all(s, s.stall[p], s.box)
    if s.day < s.days:
        start(s)
        return
    bulbs = [len(s.cellar[p]) for p in range(s.players)]
    if max(bulbs) > min(bulbs):
        say(f"the Bulbs are counted: {' to '.join(str(n) for n in bulbs)}")
        award(s, bulbs, max(bulbs), s.points["bulb"])
        award(s, bulbs, min(bulbs), -s.points["bulb"] if s.players > 2 else 0)
    say(f"the highest score wins: {' to '.join(str(s.score[p]) for p in range(s.players))}")
    for p in range(s.players):
        if (s.score[p], bulbs[p]) == max((s.score[q], bulbs[q]) for q in range(s.players)):
            share_win(s, p)


def move_label(s, p, move, question):
    if question == "swap":
        return "keep the Basket" if move == "keep" else f"take {move} too, and pass the Basket on"
    return f"take {move}"


@bot
def gardener(s, p, question, moves):
    """Takes the card with the best rough worth in points."""
    enough = 2.9 if question == "swap" and len(s.hand[p]) > 2 else -1.0
    best = max(s.hand[p], key=lambda card: worth(s, p, card))
    return best if worth(s, p, best) > enough else moves[-1]


def worth(s, p, card):
    left = len(s.hand[p]) - 1
    have = count(s, s.stall[p], card) + count(s, s.chosen[p], card)
    vases = [s.multiplier[vase] for vase in cards_in(s, s.stall[p], "vase") if not s.filled[vase]]
    match s.kind[card]:
        case "set":
            need = s.set_size[card] - have % s.set_size[card] - 1
            return s.points[card] / (need + 1) * min(1.0, left / (4.0 * need)) if need else s.points[card]
        case "chain":
            return have + 1 + left * 0.12 if have < 5 else 0
        case "rose":
            return s.points[card] * (vases[0] if vases else 1)
        case "bunting":
            return s.pennants[card] * 0.85
        case "bulb":
            return 1.5 + 0.4 * s.day
        case "vase":
            return 0 if vases else left * 0.55
    return left * 0.25
