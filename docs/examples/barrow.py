"""Barrow duel: play minions and spells, pick attackers and targets, and bring the enemy hero to 0.

A minion with Taunt must be attacked first, one with Charge may attack at once, and a Shield stops the first blow.
"""

from sim.kit import *

ENDINGS = ("knockout", "fatigue")
CURVE = ("life", "mana")


class Settings:
    first_life = setting(30, "Life at the start", low=1)
    board_size = setting(7, "The most minions on a side", low=1)


class Cards:
    type = word("minion", "spell")
    cost = column(0, 10)
    attack = column(0, 12, blank=0)
    health = column(1, 12, blank=0)
    tribe = word()
    keywords = words("taunt", "charge", "shield")
    ability = text(header="Text")


class State:
    deck = player_zone(seen_by="nobody", deck_list=True)
    hand = player_zone(seen_by="owner")
    board = player_zone(in_play=True)
    graveyard = player_zone()
    ready = on_card()
    shield_lost = on_card()
    life = array(2)
    fatigue = array(2)
    mana = array(2)
    damage_to_deal = number()


def start(s):
    for p in range(2):
        s.life[p] = s.first_life
        draw(s, s.deck[p], s.hand[p], 3 + p)


def turn(s, p):
    s.mana[p] = min(s.round_number, 10)
    draw_cards(s, p, 1)
    for card in s.board[p]:
        s.ready[card] = True
    while not s.over:
        room = len(s.board[p]) < s.board_size
        playable = [card for card in s.hand[p] if s.cost[card] <= s.mana[p] and (room or s.type[card] == "spell")]
        ready = [card for card in s.board[p] if s.attack[card] and s.ready[card]]
        targets = cards_in(s, s.board[1 - p], "taunt") or ["hero", *s.board[1 - p]]
        match decide(s, p, [*playable, *((card, target) for card in ready for target in targets), "done"], "act"):
            case "done":
                break
            case (attacker, target):
                say(f"{attacker} attacks {'the hero' if target == 'hero' else target}")
                s.ready[attacker] = False
                hurt(s, p, attacker, 0 if target == "hero" else s.attack[target])
                hurt(s, p, target, s.attack[attacker])
            case card:
                s.mana[p] -= s.cost[card]
                play(s, p, card, s.graveyard[p] if s.type[card] == "spell" else s.board[p])
                s.ready[card] = "charge" in s.keywords[card]
        while dead := [card for q in range(2) for card in s.board[q] if s.health[card] <= 0]:
            dies(s, owner_of(s, dead[0]), dead[0])


def hurt(s, p, target, n):
    if target == "hero":
        s.life[1 - p] -= n
        say(f"player {2 - p} loses {n} life, and has {s.life[1 - p]}")
        if s.life[1 - p] <= 0:
            win(s, p, "knockout")
    elif n and "shield" in s.keywords[target] and not s.shield_lost[target]:
        s.shield_lost[target] = True
    else:
        s.health[target] -= n


@trigger("on death", others="when another minion dies")
def dies(s, p, card):
    put(s, card, s.graveyard[p])


@effect("your other {kind:word} have +{a} attack", "your other {kind:word} have +{a}/+{h}")
def inspire(s, p, card, kind, a, h=0):
    for one in cards_in(s, s.board[p], kind):
        if one is not card:
            s.attack[one] += a
            s.health[one] += h


@effect("give a friendly minion +{a}/+{h}")
def bless(s, p, card, a, h):
    if others := [one for one in s.board[p] if one is not card]:
        target = decide(s, p, others, "bless")
        s.attack[target] += a
        s.health[target] += h


@effect("deal {n} to any target")
def zap(s, p, n):
    s.damage_to_deal = n
    hurt(s, p, decide(s, p, ["hero", *s.board[1 - p]], "zap"), n)
    s.damage_to_deal = 0


@effect("deal {n} to the enemy hero")
def burn(s, p, n):
    hurt(s, p, "hero", n)


@effect("deal {n} to all enemy minions", "deal {n} to all enemy minions and {own} to yours")
def sweep(s, p, n, own=0):
    for card in [*s.board[0], *s.board[1]]:
        hurt(s, p, card, own if card in s.board[p] else n)


@effect("destroy an enemy minion")
def destroy(s, p):
    if s.board[1 - p]:
        s.health[decide(s, p, s.board[1 - p], "destroy")] -= 99


@effect("heal {n}")
def heal(s, p, n):
    s.life[p] = min(s.life[p] + n, s.first_life)


@effect("summon {kind:word}")
def summon(s, p, kind):
    if len(s.board[p]) < s.board_size:
        make(s, kind, s.board[p])


@effect("draw {n}")
def draw_cards(s, p, n):
    for _ in range(n):
        if not draw(s, s.deck[p], s.hand[p]):
            s.fatigue[p] += 1
            s.life[p] -= s.fatigue[p]
            if s.life[p] <= 0:
                win(s, 1 - p, "fatigue")


def move_label(s, p, move, question):
    def named(target):
        return "the enemy hero" if target == "hero" else f"{target} ({s.attack[target]}/{s.health[target]})"

    if isinstance(move, tuple):
        return f"attack {named(move[1])} with {named(move[0])}"
    if question == "act":
        return "end the turn" if move == "done" else f"play {move} for {s.cost[move]} mana"
    verbs = {"zap": f"deal {s.damage_to_deal} to", "bless": "give the bonus to", "destroy": "destroy"}
    return f"{verbs[question]} {named(move)}"


@bot
def trader(s, p, question, moves):
    """Plays its dearest card, takes good trades, and otherwise goes for the hero."""
    if question == "act":
        best, most = "done", 0.0
        for move in moves:
            if move != "done" and not isinstance(move, tuple) and worth_of_playing(s, p, move) > most:
                best, most = move, worth_of_playing(s, p, move)
        attacks = [move for move in moves if isinstance(move, tuple)]
        if best != "done" or not attacks:
            return best
        attacker = max(attacks, key=lambda move: size(s, move[0]))[0]
        own = [move for move in attacks if move[0] is attacker]
        return max(own, key=lambda move: worth_of_hitting(s, p, move[1], s.attack[attacker], attacker))
    if question == "zap":
        return max(moves, key=lambda target: worth_of_hitting(s, p, target, s.damage_to_deal, NO_CARD))
    return max(moves, key=lambda card: size(s, card))


def size(s, card):
    return s.attack[card] + 0.1 * s.health[card]


def is_shielded(s, card):
    return "shield" in s.keywords[card] and not s.shield_lost[card]


def worth_of_playing(s, p, card):
    is_spell = s.type[card] == "spell"
    threat = sum(s.attack[one] for one in s.board[1 - p])
    if is_spell and card != "study" and threat < s.cost[card] - 1 and s.life[1 - p] > 6:
        return -1.0
    return 20 + s.cost[card] + 0.1 * s.attack[card] - 0.5 * is_spell


def worth_of_hitting(s, p, target, blow, attacker):
    if target == "hero":
        ready = [one for one in s.board[p] if one is not attacker and s.ready[one]]
        return 99.0 if blow + sum(s.attack[one] for one in ready) >= s.life[1 - p] else 0.5
    kills = blow >= s.health[target] and not is_shielded(s, target)
    worth = s.attack[target] + s.health[target] if kills else -1.0
    if attacker and s.attack[target] >= s.health[attacker] and not is_shielded(s, attacker):
        worth -= blow + s.health[attacker] - 1
    return worth
