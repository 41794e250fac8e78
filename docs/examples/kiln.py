"""Kilns: take clay, buy kilns that make later ones cheaper, win patrons, and race to 15 points."""

from itertools import combinations

from sim.kit import *

PLAYERS = range(2, 5)
CURVE = "score"
COLOURS = ("red", "blue", "green", "white", "black")
CLAYS = (*COLOURS, "joker")
THREE_COLOURS = tuple(combinations(COLOURS, 3))


class Settings:
    goal = setting(15, "Points that end the game", low=1)
    most_clay = setting(10, "The most clay that a player may hold", low=3)
    most_reserved = setting(3, "The most kilns that he may hold in reserve")


class Cards:
    tier = word("tier1", "tier2", "tier3")
    glaze = word(*COLOURS)
    points = column(0, 5)
    cost = resources(*COLOURS, most=9)


@table
class Patrons:
    points = column(0, 5)
    cost = resources(*COLOURS, most=9)  # In glazes, which he shows and does not spend.


class State:
    deck1 = shared_zone(seen_by="nobody", cards="tier1")
    deck2 = shared_zone(seen_by="nobody", cards="tier2")
    deck3 = shared_zone(seen_by="nobody", cards="tier3")
    town = shared_zone(seen_by="nobody", cards="patrons")
    market = shared_zone()
    visitors = shared_zone()
    reserved = player_zone()
    built = player_zone()
    bank = array(CLAYS)
    clay = array(4, CLAYS)
    glazes = array(4, COLOURS)
    score = array(4)


def start(s):
    s.bank[:] = (4, 5, 7)[s.players - 2]
    s.bank["joker"] = 5
    draw(s, s.town, s.visitors, s.players + 1)
    for deck in (s.deck1, s.deck2, s.deck3):
        draw(s, deck, s.market, 4)


def turn(s, p):
    on_offer = [*s.market, *s.reserved[p]]
    buys = [card for card in on_offer if can_pay(s.clay[p], s.cost[card], s.glazes[p], jokers=True)]
    pairs = [(colour, colour) for colour in COLOURS if s.bank[colour] >= 4]
    holds = [("reserve", card) for card in s.market if len(s.reserved[p]) < s.most_reserved]
    match decide(s, p, [*buys, *THREE_COLOURS, *pairs, *holds], "action"):
        case ("reserve", card):
            take_card(s, card, s.reserved[p])
            take_clay(s, p, "joker")
        case (*colours,) if colours:
            for colour in colours:
                take_clay(s, p, colour)
        case card:
            pay(s.clay[p], s.cost[card], s.glazes[p], jokers=True, to=s.bank)
            take_card(s, card, s.built[p])
            s.glazes[p, s.glaze[card]] += 1
            s.score[p] += s.points[card]
    while s.clay[p].sum() > s.most_clay:
        spare = decide(s, p, [clay for clay in CLAYS if s.clay[p, clay]], "return")
        s.clay[p, spare] -= 1
        s.bank[spare] += 1
    if pleased := [patron for patron in s.visitors if can_pay(s.glazes[p], s.cost[patron])]:
        s.score[p] += s.points[pleased[0]]
        put(s, pleased[0], s.built[p])


def take_clay(s, p, clay):
    if s.bank[clay]:
        say(f"takes {clay}")
        s.bank[clay] -= 1
        s.clay[p, clay] += 1


def take_card(s, card, zone):
    is_for_sale = card in s.market
    put(s, card, zone)
    if is_for_sale:
        draw(s, s.deck1 if s.tier[card] == "tier1" else s.deck2 if s.tier[card] == "tier2" else s.deck3, s.market)


def end_round(s):
    if s.score.max() >= s.goal or s.round_number == 100:
        standings = [(s.score[p], -s.glazes[p].sum()) for p in range(s.players)]  # A tie goes to the fewer kilns.
        for p in range(s.players):
            if standings[p] == max(standings):
                share_win(s, p)


@bot
def potter(s, p, question, moves):
    """Buys the kiln with the most points, and otherwise takes clay for the one that it is nearest to buying."""
    aim = min([*s.market, *s.reserved[p]], key=lambda card: sum(lack(s, p, card, colour) for colour in COLOURS))
    best, most = moves[0], -99
    for move in moves:
        if question == "return":
            worth = -9 if move == "joker" else s.clay[p, move] + s.glazes[p, move] - s.cost[aim][move]
        elif not isinstance(move, tuple):
            worth = 20 + s.points[move]
        elif move[0] == "reserve":
            worth = 2 if move[1] is aim and s.bank["joker"] else -1
        else:
            worth = sum(1 + 2 * min(lack(s, p, aim, colour), 1) for colour in move if s.bank[colour])
        if worth > most:
            best, most = move, worth
    return best


def lack(s, p, card, colour):
    return max(s.cost[card][colour] - s.glazes[p, colour] - s.clay[p, colour], 0)
