"""The kit's words as the manual describes them, made of lists and objects. It shares no code with the kit."""

from types import SimpleNamespace


class Letter(int):
    """A word in a column of numbers. It counts as 0."""

    def __eq__(self, other):
        return other == "X"

    def __ne__(self, other):
        return other != "X"


class Card:
    def __init__(self, id_, kind, cost, tags):
        self.id, self.kind, self.cost, self.tags = id_, kind, Letter() if cost == "X" else cost, tags
        self.damage, self.zone = 0, None

    def __eq__(self, other):
        return self.id == other if isinstance(other, str) else self is other

    def has(self, what):
        return self.id == what.id if isinstance(what, Card) else what in (None, self.id, self.kind, *self.tags)


class Zone:
    def __init__(self, name):
        self.name, self.cards = name, []

    def __len__(self):
        return len(self.cards)

    def __getitem__(self, place):
        return self.cards[place]

    def __iter__(self):
        return iter(list(self.cards))

    def __contains__(self, what):
        return any(card is what if isinstance(what, Card) else card.has(what) for card in self.cards)


class Column:
    """An id stands for the card as printed, which changes with all its copies."""

    def __init__(self, name, printed, copies):
        self.name, self.printed, self.copies = name, printed, copies

    def __getitem__(self, card):
        return getattr(self.printed[card] if isinstance(card, str) else card, self.name)

    def __setitem__(self, card, value):
        for one in (*self.printed.values(), *self.copies):
            if one == card:
                setattr(one, self.name, value)


def put(s, card, zone, bottom=False):
    if card.zone is not None:
        card.zone.cards = [other for other in card.zone.cards if other is not card]
        card.damage *= card.zone.name == zone.name
    zone.cards.insert(0 if bottom else len(zone), card)
    card.zone = zone


def put_all(s, source, zone):
    for card in source if source is not zone else ():
        put(s, card, zone)


def draw(s, source, zone, count=1):
    card = None
    for _ in range(count):
        if not (card := top(s, source)):
            return None
        put(s, card, zone)
    return card


def cards_in(s, zone, what=None):
    return [card for card in zone if card.has(what)]


def top(s, zone):
    return zone[-1] if zone else None


def find(s, zone, what):
    return next(reversed(cards_in(s, zone, what)), None)


def count(s, zone, what=None):
    return len(cards_in(s, zone, what))


def owned(s, p, what=None):
    return count(s, s.hand[p], what) + count(s, s.board[p], what)


def zone_of(s, card):
    return card.zone


def played(rules, rows, players, luck, rounds):
    """Play the text of some rules, and return their state. `rows` are of (id, copies, kind, cost, tags)."""
    copies = [Card(id_, *more) for id_, count, *more in rows for _ in range(count)]
    printed = {id_: Card(id_, *more) for id_, _, *more in rows}
    columns = {name: Column(name, printed, copies) for name in ("id", "kind", "cost", "tags", "damage")}
    own = {name: [Zone(name) for _ in range(players)] for name in ("hand", "board")}
    shared = {name: Zone(name) for name in ("box", "pile", "market")}
    s = SimpleNamespace(**columns, **own, **shared, players=players, score=[0] * players, luck=luck, digest=0, held=0)
    for card in copies:
        put(s, card, s.box)
    names = globals() | {"NO_CARD": None}
    exec(rules, names)
    names["deal"](s)
    for _ in range(rounds):
        for p in range(players):
            names["act"](s, p)
    return s
