"""Writing the deck and the settings into the kernel's record."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from sim.bundled_games.brawl.deck import Deck, names_in
from sim.bundled_games.brawl.kernel.codes import (
    AT_ODDS,
    FRIEND,
    IN_HAND,
    ITSELF,
    KINDS,
    MAX_CARDS,
    MAX_LASTING,
    NOBODY,
    SKILL,
    Effect,
    Event,
)
from sim.bundled_games.brawl.kernel.ring import LEFT, RIGHT
from sim.bundled_games.brawl.kernel.state import Rules, State
from sim.bundled_games.brawl.schema import KIND_NAMES, SYMBOL_NAMES, Adventurer, Settings
from sim.bundled_games.brawl.strategy_packing import pack_strategy
from sim.bundled_games.brawl.trigger_masks import blow_bits, trigger_bits
from sim.compile.layout import Packing, blank
from sim.frontend.declarations.models import pack_settings
from sim.frontend.languages.expressions import Assembler
from sim.frontend.languages.strategies import Strategy

_OF_THE_BLOW = {"lethal", "dangerous", "damage"}


def pack(deck: Deck, settings: Settings, strategies: Sequence[Strategy], leaders: Sequence[int]) -> np.ndarray:
    states = blank(State)
    s = Packing(states)
    assembler = Assembler(s)
    _pack_rules(s, settings)
    _pack_cards(s, deck, settings)
    _pack_relations(s, deck)
    _pack_abilities(s, deck, assembler, settings.ask_again)
    for p, strategy in enumerate(strategies):
        pack_strategy(s, p, strategy, assembler)
    s.players = len(strategies)
    s.seat_reached[: 1 << s.players, : s.players] = _seats_reached(len(strategies), bool(s.empty_gang_blocks))
    s.first_leader[: len(leaders)] = leaders
    undealt = [card for card in range(s.adventurer_count) if card not in leaders]
    s.fresh_leader_count = len(undealt)
    s.fresh_leaders[: len(undealt)] = undealt
    return states


def _pack_rules(s: Any, settings: Settings) -> None:
    pack_settings(s, settings, vars(Rules))
    s.empty_gang_blocks = settings.empty_gang == "blocks"
    s.shortfall_paid = settings.prize_shortfall == "paid"
    s.knockout_takes_damage = settings.knockout_takes == "prize_and_damage"
    units = [1 << (8 * SYMBOL_NAMES.index(face)) for face in settings.faces.split()]
    s.symbols = [[sum(shown[::-1][:used]) for shown in product(units, repeat=3)] for used in range(4)]


@cache
def _seats_reached(players: int, empty_gang_blocks: bool) -> Any:
    """B13: the next seat whose gang has a leader, unless a leaderless one blocks the way."""

    def reached(led: int, seat: int, step: int) -> int:
        others = [(seat + step * far) % players for far in range(1, 2 if empty_gang_blocks else players)]
        return next((other for other in others if (led >> other) & 1), NOBODY)

    return [
        [[reached(led, seat, step) for step in (LEFT, RIGHT)] for seat in range(players)] for led in range(1 << players)
    ]


def _precedence(adventurer: Adventurer) -> tuple[int, list[float]]:
    """B4: by wisdom, then by the Russian alphabet, in which ё comes after е."""
    name = (adventurer.name_ru or adventurer.name).casefold()
    return adventurer.wisdom, [ord("е") + 0.5 if letter == "ё" else ord(letter) for letter in name]


def _pack_cards(s: Any, deck: Deck, settings: Settings) -> None:
    s.adventurer_count = adventurers = deck.count("adventurer")
    s.character_count = characters = adventurers + deck.count("henchman")
    s.card_count = len(deck.copies)
    s.row[: len(deck.copies)] = deck.copies
    cards = [deck.rows[row].card for row in deck.copies]
    s.vigor[:characters] = [card.vigor for card in cards[:characters]]
    s.prize[adventurers:characters] = settings.henchman_prize
    for field in ("wisdom", "prize", "skill"):
        s[field][:adventurers] = [getattr(card, field) for card in cards[:adventurers]]
    for field, (kind, name) in product(("weak", "strong"), enumerate(KIND_NAMES)):
        s[field][:adventurers, kind] = [getattr(card, f"{name}_{field}") for card in cards[:adventurers]]
    keys = [_precedence(card) for card in cards[:adventurers]]
    in_order = sorted(keys)
    s.rank[:adventurers] = [in_order.index(key) for key in keys]


def _pack_relations(s: Any, deck: Deck) -> None:
    labels = dict(deck.labels or {})
    adventurers = s.adventurer_count
    characters = s.character_count

    def named(*columns: str) -> Any:
        """Mark, for each card, the labels that these columns of its row hold."""
        found = np.zeros((len(deck.rows), len(labels)), bool)
        for i, row in enumerate(deck.rows):
            found[i, [labels[name] for name in names_in(row, *columns)]] = True
        return found[deck.copies]

    def naming(column: str, answers: Any) -> Any:
        """Mark, for each pair of characters, whether the first's column names the second."""
        return np.array([answers[:characters, wanted].any(axis=1) for wanted in named(column)[:characters]])

    answers = named("id", "tags")
    refuses = naming("refuses", answers)
    befriends = naming("friends", named("id"))
    s.relation[:adventurers, :characters] = (FRIEND * befriends + AT_ODDS * (refuses | refuses.T))[:adventurers]
    faces = befriends[:adventurers] << (np.arange(characters) & 63)
    s.faces_of_friends[:adventurers] = np.bitwise_or.reduce(faces, axis=1)
    padded = np.zeros((len(labels), 64 * (MAX_CARDS // 64 + 1)), bool)
    padded[:, : len(answers)] = answers.T
    s.labelled[: len(labels)] = np.packbits(padded, axis=1, bitorder="little").view("<i8")


def _pack_abilities(s: Any, deck: Deck, assembler: Assembler, ask_again: bool) -> None:
    starts = np.cumsum([0, *map(len, deck.abilities)])
    listens = np.zeros(len(deck.rows), np.int64)
    wakes = np.zeros(len(deck.rows), np.int64)
    flat = np.zeros((len(deck.rows), KINDS + 1), np.int64)
    f = 0
    for a, (row, ability) in enumerate(deck.all_abilities):
        s.trigger[a] = trigger_bits(ability)
        listens[row] |= s.trigger[a]
        wakes[row] |= blow_bits(ability)
        in_hand = IN_HAND * (deck.rows[row].spec.kind == "influence")
        unlisted = ability.is_standing or ability.trigger.parts == ITSELF
        s.roster_of[a] = NOBODY if unlisted else ability.trigger.event + in_hand
        s.trigger_details[a] = ability.trigger.details
        s.trigger_objects[a] = ability.trigger.objects
        s.condition[a] = assembler.place(ability.condition)
        s.once[a] = int(ability.once) << int(a - starts[row])
        read = {step.word for step in ability.condition.reads} if ability.condition else set()
        s.waits[a] = ask_again and ability.trigger.event == Event.ATTACK and bool(read & _OF_THE_BLOW)
        if ability.chance:
            s.chance[a] = ability.chance.hits, ability.chance.out_of
        s.chooses_among[a] = ability.chooses_among
        for deed in ability.deeds:
            effect = Effect.LASTING if deed.turns else deed.effect
            s.does[a] |= 1 << deed.effect | 1 << effect
            s.effect[f] = effect
            s.effect_detail[f] = deed.detail
            if deed.turns:
                s.lasting_effect[f] = deed.effect
                s.effect_turns[f] = deed.turns
                s.lasting_room = MAX_LASTING
            s.effect_who[f] = deed.whom.who
            s.effect_on_henchmen[f] = deed.whom.henchmen
            s.effect_amounts[f, : len(deed.amounts)] = [assembler.place(amount) for amount in deed.amounts]
            f += 1
            if ability.is_flat:
                kinds = [kind for kind in range(KINDS) if (deed.detail >> kind) & 1]
                flat[row, [SKILL] if deed.effect == Effect.SKILL else kinds] += int(deed.amounts[0].constant or 0)
        s.effects_from[a + 1] = f
    s.lingers = (s.effect[:f] >= Effect.GAIN_COUNTERS).any()
    s.ability_count = len(deck.all_abilities)
    s.roster_room = 1 + sum(len(deck.abilities[row]) for row in deck.copies)
    rows = np.array(deck.copies)
    s.deck_listens = np.bitwise_or.reduce(listens)
    s.abilities_from[: len(rows)] = starts[rows]
    s.abilities_to[: len(rows)] = starts[rows + 1]
    s.listens[: len(rows)] = listens[rows]
    s.wakes[: len(rows)] = wakes[rows]
    s.flat_bonus[: len(rows)] = flat[rows]


def rub_out(s: Any, row: int) -> None:
    """Take the text off each copy of a card."""
    copies = np.flatnonzero(s.row[: s.card_count] == row)
    s.abilities_to[copies] = s.abilities_from[copies]
    s.listens[copies] = 0
    s.wakes[copies] = 0
    s.flat_bonus[copies] = 0
