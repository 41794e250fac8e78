"""Harbour duel: spend a growing store of mana on creatures and spells, and bring your rival's life to 0."""

from sim.kit import *

ENDINGS = ("knockout", "empty_deck")
CURVE = ("mana_spent", "life")


class Settings:
    first_life = setting(20, "Life at the start", low=1)
    most_mana = setting(8, "The most mana that a turn gives", low=1)


class Cards:
    type = word("creature", "spell")
    cost = column(0, 12, words="X")
    attack = column(0, 20, blank=0)
    health = column(1, 20, blank=0)
    keywords = words("guard", "swift")
    ability = text(header="Text")


class State:
    deck = player_zone(seen_by="nobody", deck_list=True)
    hand = player_zone(seen_by="owner")
    board = player_zone()
    graveyard = player_zone()
    damage = on_card()
    ready = on_card()
    life = array(2)
    mana = number()
    x = number()
    attacker = number()
    mana_spent = array(2)


def start(s):
    for p in range(2):
        s.life[p] = s.first_life
        draw(s, s.deck[p], s.hand[p], 3 + p)


@phase
def cast(s, p):
    s.mana, s.mana_spent[p] = min(s.round_number, s.most_mana), 0
    draw_cards(s, p, 1)
    for card in cards_in(s, s.board[p]):
        s.ready[card] = 1
    while not s.over and any(price(s, card) <= s.mana for card in cards_in(s, s.hand[p])):
        card = decide(s, p, [one for one in cards_in(s, s.hand[p]) if price(s, one) <= s.mana] + ["done"])
        if card == "done":
            break
        s.x = price(s, card)
        s.mana, s.mana_spent[p] = s.mana - s.x, s.mana_spent[p] + s.x
        play(s, p, card, s.board[p] if s.type[card] == "creature" else s.graveyard[p])
        if s.type[card] == "creature":
            enters(s, p, card)


@phase
def fight(s, p):
    for card in cards_in(s, s.board[p]):
        if s.ready[card] and not s.over:
            s.attacker = card
            say(f"{card} attacks")
            if count(s, s.board[1 - p], "guard"):
                target = decide(s, p, cards_in(s, s.board[1 - p], "guard"), "target")
            else:
                target = decide(s, p, ["rival", *cards_in(s, s.board[1 - p])], "target")
            blow_back = 0 if target == "rival" else s.attack[target]
            hurt(s, p, target, s.attack[card])
            hurt(s, 1 - p, card, blow_back)
    s.attacker = 0


def price(s, card):
    """A cost of X takes all the mana that is left."""
    return max(s.mana, 1) if s.cost[card] == "X" else s.cost[card]


@effect("deal {n} to the rival")
def hurt_rival(s, p, n):
    hurt(s, p, "rival", n)


@effect("deal {n} to a creature")
def hurt_creature(s, p, n):
    if count(s, s.board[1 - p]):
        hurt(s, p, decide(s, p, cards_in(s, s.board[1 - p]), "victim"), n)


def hurt(s, p, target, n):
    if target == "rival":
        s.life[1 - p] -= n
        say(f"player {2 - p} loses {n} life, and has {s.life[1 - p]}")
        if s.life[1 - p] <= 0:
            win(s, p, "knockout")
    elif zone_of(s, target) == s.board[1 - p]:
        s.damage[target] += n
        if s.damage[target] >= s.health[target]:
            dies(s, 1 - p, target)


@effect("draw {n}")
def draw_cards(s, p, n):
    if n > 0 and draw(s, s.deck[p], s.hand[p], n) == NO_CARD:
        win(s, 1 - p, "empty_deck")


@trigger("on entry")
def enters(s, p, card):
    s.ready[card] = "swift" in s.keywords[card]


@trigger("on death")
def dies(s, p, card):
    put(s, card, s.graveyard[p])


@bot
def on_curve(s, p, question, moves):
    """Casts its dearest card, goes for the rival, and otherwise hits the creature with the most attack."""
    best, most = moves[0], -1
    for move in moves:
        if move == "rival":
            return move
        score = -1 if move == "done" else price(s, move) if question == "cast" else s.attack[move]
        if score > most and (move != "squall" or count(s, s.board[1 - p])):
            best, most = move, score
    return best if most >= 0 else moves[-1]
