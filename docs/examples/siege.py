"""Siege: hold the gate together until the last raider has fallen. The raiders play themselves."""

from sim.kit import *

PLAYERS = seats(1, 2, 3, default=2, teams=1)
CURVE = "gate"


class Settings:
    first_gate = setting(30, "The gate's strength at the start", low=1)
    actions = setting(2, "Cards that a player may play in a turn", low=1)


class Cards:
    ability = text(header="Text")


@table
class Raiders:
    might = column(0, 9)
    health = column(1, 20)
    ability = text(header="Text")


class State:
    deck = shared_zone(seen_by="nobody", cards="cards", refill="discard")
    discard = shared_zone()
    hand = player_zone(seen_by="owner")
    horde = shared_zone(seen_by="nobody", cards="raiders")
    field = shared_zone(in_play=True)
    gate = number()


def start(s):
    s.gate = s.first_gate
    for p in range(s.players):
        draw(s, s.deck, s.hand[p], 4)


def turn(s, p):
    if raider := draw(s, s.horde, s.field):
        arrives(s, p, raider)
    for _ in range(s.actions):
        if s.hand[p]:
            play(s, p, decide(s, p, s.hand[p], "card"), s.discard)
        while fallen := [raider for raider in s.field if s.health[raider] <= 0]:
            falls(s, p, fallen[0])
    s.gate -= sum(max(s.might[raider], 0) for raider in s.field)
    say(f"the gate stands at {s.gate}")
    if s.gate <= 0:
        lose(s)
    elif not s.horde and not s.field:
        win(s, p)
    draw(s, s.deck, s.hand[p], 4 - len(s.hand[p]))


@trigger("on arrival")
def arrives(s, p, card):
    pass


@trigger("on death", others="when another raider falls")
def falls(s, p, card):
    put(s, card, s.box)


@effect("deal {n} to a raider")
def shoot(s, p, n):
    if s.field:
        s.health[decide(s, p, s.field, "target")] -= n


@effect("all raiders get +{might}/+{health}", "other raiders have +{might}/+{health}")
def change_others(s, p, card, might, health):
    for raider in s.field:
        if raider is not card:
            s.might[raider] += might
            s.health[raider] += health


@effect("gain +{n} might")
def grow(s, p, card, n):
    s.might[card] += n


@effect("summon a {kind:word}")
def summon(s, p, kind):
    make(s, kind, s.field)


@effect("repair {n}")
def repair(s, p, n):
    s.gate = min(s.gate + n, s.first_gate)


@bot
def watchman(s, p, question, moves):
    """Plays its cards in the order that they came, and shoots the raider with the most might for its health."""
    if question == "card":
        return moves[0]
    return max(moves, key=lambda raider: s.might[raider] / s.health[raider] if s.health[raider] > 0 else -1.0)
