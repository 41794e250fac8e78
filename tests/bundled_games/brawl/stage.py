"""A brawl played one turn at a time through the real kernel, on scripted dice.

Unless a test says otherwise there are four gangs, led by a, b, c and d, who sit and move in that order. So a's punch
reaches d and his chair b. Each has vigor 10, skill 10, prize 3, punch 1/2, chair 3/4 and Force 5/6.
"""

from sim.bundled_games.brawl.kernel.codes import CHANCE, COIN, DEAL, SEATS, TABLE
from sim.bundled_games.brawl.kernel.state import InPlay, Sums
from sim.bundled_games.brawl.schema import KIND_NAMES
from sim.compile.layout import blank
from sim.loading.prepare import prepare
from tests.helpers import columns_of, steps, write_deck, write_strategy

# Six dice that allow one kind of attack, and leave the bank alone.
PUNCHES, CHAIRS, FORCES = [3] * 6, [2] * 6, [5] * 6
MISS, WEAK, STRONG, NATURAL_20 = 1, 2, 15, 20
FAILS, FORCE_DEFENCE, LUCK_DEFENCE = 1, 5, 6
_SPARE = [1] * 12
_CHANGING = [*(name for part in (InPlay, Sums) for name in vars(part) if not name.startswith("_")), "fired"]


class Stage:
    def __init__(self, match, deal=(), chance=(), seed=0):
        self.match, self._states = match, match.seeded(seed)
        self.s, self.outcomes = self._states[0], blank(match.machine.outcome)
        self.ids = [match.deck.rows[row].card.id for row in match.deck.copies]
        self.steps = steps(match, self._states, 0, self.outcomes)
        self._mark = None
        self._step(deal=deal, chance=chance)

    def _step(self, table=(), deal=(), chance=(), coin=(), seats=None, exactly=True):
        """Exactly the scripted table dice must be rolled, and at least the other scripts used up."""
        s = self.s
        cards = [item if isinstance(item, int) else self._next_copy(item, deal[:i]) for i, item in enumerate(deal)]
        in_place = list(range(2, s.players + 1))
        scripts = {TABLE: [*table, *_SPARE], DEAL: cards, CHANCE: chance, COIN: coin, SEATS: seats or in_place}
        s.scripted, s.log_count = True, 0
        for stream, script in scripts.items():
            s.script[stream, : len(script)], s.script_length[stream], s.script_read[stream] = script, len(script), 0
        next(self.steps)
        assert not exactly or [s.script_read[stream] for stream in (TABLE, DEAL, CHANCE, COIN)] == [
            len(script) for script in (table, deal, chance, coin)
        ]

    def rewound(self):
        """The first call marks a moment, and later calls go back to it."""
        self._mark = self._mark or {name: self._states[name].copy() for name in _CHANGING}
        for name, values in self._mark.items():
            self._states[name] = values
        return self

    def _next_copy(self, card, earlier):
        return self.ids.index(card) + list(earlier).count(card)

    def turn(self, dice=(), *rolls, **scripts):
        """The next gang's turn: its d6, then whatever else the table rolls. `deal` names cards, or picks by number."""
        assert self.s.turn < self.s.players
        self._step([*dice, *rolls], **scripts)
        return self

    def idle(self, turns=1):
        """Turns on which the attack misses."""
        for _ in range(turns):
            self.turn([3] * (6 - self.s.beer - self.s.luck), MISS)
        return self

    def skipped(self):
        """A turn on which no die is rolled."""
        return self.turn()

    def end_round(self, **scripts):
        self.idle(self.s.players - self.s.turn)
        self._step(**scripts)
        return self

    def wound(self, **health):
        for card, left in health.items():
            self.s.health[self.ids.index(card)] = left
        return self

    def bank(self, beer=0, luck=0):
        self.s.beer, self.s.luck = beer, luck
        return self

    def health(self, *cards):
        found = [int(self.s.health[self.ids.index(card)]) for card in cards]
        return found if len(found) > 1 else found[0]

    def counters(self, *cards):
        found = [int(self.s.counters[self.ids.index(card)]) for card in cards]
        return found if len(found) > 1 else found[0]

    def _listed(self, cards, count):
        return [self.ids[card] for card in cards[:count] if self.ids[card] != "blank"]

    @property
    def mana(self):
        return self.s.mana[: self.s.players].tolist()

    @property
    def leaders(self):
        return [self.ids[self.s.leader[p]] if self.s.stands[p] else None for p in range(self.s.players)]

    @property
    def henchmen(self):
        return [self._listed(self.s.henchmen[p], self.s.henchman_count[p]) for p in range(self.s.players)]

    @property
    def hands(self):
        return [self._listed(self.s.hand[p], self.s.hand_count[p]) for p in range(self.s.players)]

    @property
    def deck(self):
        return sorted(self._listed(self.s.brawl_deck, self.s.cards_left))

    @property
    def discards(self):
        return self._listed(self.s.discards, self.s.discard_count)

    @property
    def ring(self):
        return self.s.ring[: self.s.players].tolist()

    @property
    def order(self):
        return self.s.order[: self.s.players].tolist()

    @property
    def banked(self):
        return self.s.beer, self.s.luck

    @property
    def champions(self):
        return [p for p in range(self.s.players) if self.s.champions >> p & 1]

    @property
    def options(self):
        """The attacks that the last bot had to choose from."""
        return {f"{KIND_NAMES[o >> 12]} {self.ids[o & 0xFFF]}" for o in self.s.options[: self.s.option_count]}

    @property
    def attacked(self):
        return f"{KIND_NAMES[self.s.kind]} {self.ids[self.s.target]}"

    @property
    def result(self):
        """(ending, winner, rounds), or None while the game goes on."""
        outcome = self.outcomes[0]
        return None if self.s.under_way else (self.match.game.endings[outcome.ending], outcome.winner, outcome.rounds)

    def tally(self, name, card):
        return int(self.s[name][self.ids.index(card)])


def stage(
    *, players=4, henchmen=None, influences=None, gangs=None, mana=None, bots=None, rules=None, deal=None, chance=(),
    **adventurers,
):  # fmt: skip
    """`gangs` has the brawl cards that each leader draws; `deal` gives the whole deal instead.

    `bots` has a strategy's name or text for a leader. The default plays every influence as soon as it can.
    """
    leaders = "abcdefgh"[:players]
    cards = {key: {"wisdom": i + 1} for i, key in enumerate(leaders)}
    for key, card in adventurers.items():
        cards[key] = cards.get(key, {}) | columns_of(card)
    for key, amount in (mana or {}).items():
        cards[key]["abilities"] = f"on joining: gain {amount} mana; " + cards[key].get("abilities", "")
    drawn = {key: (gangs or {}).get(key, "").split() for key in leaders}
    most = max(map(len, drawn.values()))
    if deal is None:
        rules = {"opening_cards": most} | (rules or {})
        deal = [card for key in leaders for card in (key, *drawn[key], *["blank"] * (most - len(drawn[key])))]
    if "blank" in deal:
        never = {"abilities": "on claim: if round < 0: gain 1 mana", "copies": deal.count("blank")}
        influences = (influences or {}) | {"blank": never}
    strategies = [(bots or {}).get(key, "influence-asap") for key in leaders]
    specs = [write_strategy(text, key) if "=" in text else text for key, text in zip(leaders, strategies, strict=True)]
    return Stage(prepare("brawl", write_deck(cards, henchmen, influences), rules, specs), deal, chance)
