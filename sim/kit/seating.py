"""What each player of a designer's game has named: his characters and his deck list."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.base.errors import Mistake, Place, Problem, hint, quoted
from sim.kit.card_set import CardSet
from sim.sheets.rows.ids import id_for


class Seat(NamedTuple):
    """`characters` are rows. With none, they are dealt by lot."""

    deck: str
    characters: tuple[int, ...]


def seat_of(cards: CardSet, who: str, p: int) -> Seat:
    """A character brings the deck list of his own name. One who names no deck takes the next in the order of names."""
    names = [who] if id_for(who) in cards.decks or cards.character_named(who) is not None else who.split("+")
    characters = []
    decks = []
    for name in filter(None, map(str.strip, names)):
        row = cards.character_named(name)
        if row is None and id_for(name) not in cards.decks:
            kind = " or ".join(filter(None, ["character" * bool(cards.characters), "deck" * bool(cards.decks)]))
            raise Mistake(f"there is no {kind} {quoted(name)}. {hint(name, [*cards.characters, *cards.decks])}")
        characters += [] if row is None else [row]
        decks += [id_for(name)] if row is None else []
    if decks[1:]:
        raise Mistake("a player has one deck. Name just one.")
    decks += [deck for row in characters if (deck := cards.deck_of_character(row))]
    deck = decks[0] if decks else list(cards.decks)[p % len(cards.decks)] if cards.decks else ""
    own = [row for row in cards.characters.values() if deck and cards.deck_of_character(row) == deck]
    return Seat(deck, tuple(characters or own))


def lack_of_characters(cards: CardSet, seats: Sequence[Seat], undealt: int) -> Iterator[Problem]:
    zone = cards.game.zones.get(cards.game.seat_zone)
    wanted = sum(zone.characters[1] for seat in seats if not seat.characters) if zone and zone.characters else 0
    if wanted > undealt:
        fault = f"has {undealt} characters to deal, and these players need {wanted}"
        yield Problem(Place(cards.content.source), f"{fault}. Add some, or name them as in --player NAME:STRATEGY.")
