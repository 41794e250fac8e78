"""Zones as a designer's rules use them. A run calls each function's twin, and a story these, which also tell of it."""

from functools import reduce
from operator import and_
from typing import Any

import numpy as np

from sim.compile.jit import compiled_as
from sim.contract.narration import counted
from sim.frontend.declarations.base_fields import MAX_CARDS, NOBODY, KitState
from sim.frontend.declarations.zones import CardState
from sim.frontend.words import FIRST_ZONE, NO_CARD, as_numbers, is_card, name_of
from sim.kit.cards import finding as zones
from sim.kit.cards import moving, sight
from sim.kit.cards.finding import ANY, index_of, set_of, zone_index
from sim.kit.cards.piles import bottom_of
from sim.kit.rules.saying import tell


def _listed(lister: Any, s: KitState, *given: int) -> list[int]:
    out = np.zeros(MAX_CARDS + 1, np.int64)
    cards: list[int] = out[: lister(s, out, 0, *given)].tolist()
    return cards


def _names(cards: list[int]) -> str:
    return ", ".join(map(name_of, cards))


def _seers(s: Any, cards: list[int]) -> int:
    return int(reduce(and_, (s._seen[index_of(s, card)] for card in cards), s._everyone))


@compiled_as(zones.count)
def count(s: KitState, zone: int, what: Any = ANY) -> int:
    """The cards in a zone; or those of them that have the id or the word `what`."""
    return int(zones.count_in(s, zone_index(s, zone), set_of(s, as_numbers(what))))


@compiled_as(zones.owned)
def owned(s: KitState, p: int, what: Any = ANY) -> int:
    """Count cards as `count` does, over all the zones of player `p`."""
    return int(zones.owned(s, p, as_numbers(what)))


@compiled_as(zones.unseen)
def unseen(s: KitState, p: int, what: Any = ANY) -> int:
    """The cards of which player `p` does not know where they are."""
    return int(zones.unseen(s, p, as_numbers(what)))


@compiled_as(zones.cards_in)
def cards_in(s: KitState, zone: int, what: Any = ANY) -> list[int]:
    """A list of a zone's cards from the bottom up, which is the order that they came in. Later moves leave it."""
    return _listed(zones.list_cards, s, zone_index(s, zone), set_of(s, as_numbers(what)))


@compiled_as(zones.kinds_in)
def kinds_in(s: KitState, zone: int, what: Any = ANY) -> list[int]:
    """List cards as `cards_in` does, but with one card of each id, in the order of the ids."""
    return _listed(zones.list_kinds, s, zone_index(s, zone), set_of(s, as_numbers(what)))


@compiled_as(zones.find)
def find(s: KitState, zone: int, what: Any) -> int:
    """A card with this id, or the topmost that has this word; or `NO_CARD`."""
    return int(zones.find(s, zone, as_numbers(what)))


@compiled_as(zones.top)
def top(s: KitState, zone: int) -> int:
    """The top card, or `NO_CARD`. It stays there, and nobody is shown it."""
    return int(zones.top(s, zone))


@compiled_as(zones.zone_of)
def zone_of(s: KitState, card: int) -> int:
    """Return where a card lies, to compare with a zone, as in `zone_of(s, card) == s.hand[p]`."""
    return int(zones.zone_of(s, card))


@compiled_as(zones.owner_of)
def owner_of(s: KitState, card: int) -> int:
    """The player in whose zone the card lies, or -1."""
    return int(zones.owner_of(s, card))


@compiled_as(moving.put)
def put(s: KitState, card: int, zone: int, bottom: bool = False) -> None:
    """Move a card from wherever it is to the top of a zone, or to its `bottom`."""
    source = zones.zone_of(s, card)
    moving.put(s, card, zone, bottom)
    way = f"goes from {name_of(source)} to {'the bottom of ' if bottom else ''}{name_of(zone)}"
    tell(f"{name_of(card)} {way}", _seers(s, [card]), f"a card {way}")


def _tell_arrivals(s: CardState, source: int, zone: int, size: int) -> None:
    """Tell of so many cards, which now lie on top of the zone."""
    if size and source != zone:
        z = zone_index(s, zone)
        end = bottom_of(s, z) + s._size[z]
        cards = s._card_at[s._pile[end - size : end]].tolist()
        way = f"{'goes' if size == 1 else 'go'} from {name_of(source)} to {name_of(zone)}"
        seers = s._viewers[z] | s._viewers[source - FIRST_ZONE]
        tell(f"{_names(cards)} {way}", int(seers), f"{counted(size, 'card')} {way}")


@compiled_as(moving.put_all)
def put_all(s: CardState, source: int, zone: int) -> None:
    """Move all of one zone's cards to the top of another, in their order."""
    size = count(s, source)
    moving.put_all(s, source, zone)
    _tell_arrivals(s, source, zone, size)


@compiled_as(moving.pass_on)
def pass_on(s: CardState, zones: Any, by: int = 1) -> None:
    """Every player passes all his cards to the next, as in `pass_on(s, s.hand)`; or with `by=-1` to the one before."""
    moving.pass_on(s, zones, by)
    for p in range(s.players):
        zone = zones[(p + by) % s.players]
        _tell_arrivals(s, zones[p], zone, count(s, zone))


@compiled_as(moving.shuffle)
def shuffle(s: KitState, zone: int) -> None:
    """Whoever knew which cards are in it still does, but not their order."""
    moving.shuffle(s, zone)
    tell(f"{name_of(zone)} is shuffled")


@compiled_as(moving.draw)
def draw(s: CardState, source: int, zone: int, count: int = 1) -> int:
    """Move so many cards from the top of `source` to `zone`. Gives the last, or `NO_CARD` if there were too few."""
    z = zone_index(s, source)
    owner = int(s._owner[zone_index(s, zone)])
    card = NO_CARD
    cards = list[int]()

    def tell_drawn() -> None:
        if cards:
            who = ""
            way = f" {'goes' if len(cards) == 1 else 'go'} from {name_of(source)} to {name_of(zone)}"
            if s._viewers[z] == 0 and owner != NOBODY and s._viewers[zone - FIRST_ZONE] == 1 << owner:
                who = f"player {owner + 1} draws "
                way = "" if s._owner[z] == owner else f" from {name_of(source)}"
            tell(f"{who}{_names(cards)}{way}", _seers(s, cards), f"{who}{counted(len(cards), 'card')}{way}")
            cards.clear()

    for _ in range(count):
        if moving.must_refill(s, z):
            tell_drawn()
            tell(f"{name_of(FIRST_ZONE + s._refill[z])} is shuffled into {name_of(source)}")
        if (card := int(moving.draw(s, source, zone))) == NO_CARD:
            break
        cards.append(card)
    tell_drawn()
    return card


@compiled_as(sight.peek)
def peek(s: CardState, p: int, zone: int, count: int = sight.ALL) -> list[int]:
    """Show player `p` a zone's cards, or so many from its top. Gives them, from the top down."""
    cards = _listed(sight.list_peeked, s, p, zone_index(s, zone), count)
    looks = f"player {p + 1} looks at {'' if count >= s._size[zone - FIRST_ZONE] else 'the top of '}{name_of(zone)}"
    tell(f"{looks}: {_names(cards) or 'no card'}", sight.audience(s, p), looks)
    return cards


@compiled_as(sight.reveal)
def reveal(s: CardState, what: int, to: int = NOBODY) -> None:
    """Show everyone a card, or all the cards of a zone; or show them only `to` one player."""
    zone = zones.zone_of(s, what) if is_card(what) or what == NO_CARD else what
    sight.reveal(s, what, to)
    base = bottom_of(s, zone - FIRST_ZONE)
    cards = [what] if is_card(what) else s._card_at[np.sort(s._pile[base : base + count(s, zone)])].tolist()
    whom = "" if to == NOBODY else f" to player {to + 1}"
    seers = sight.audience(s, to) | s._viewers[zone - FIRST_ZONE]
    shown = f"{'a card in ' if is_card(what) else ''}{name_of(zone)} is shown{whom}"
    tell(f"{shown}: {_names(cards) or 'no card'}", int(seers), shown)


@compiled_as(moving.deal_characters)
def deal_characters(s: CardState, kind: int, count: int) -> None:
    moving.deal_characters(s, kind, count)
    for p in range(s.players):
        z = s._first_of_kind[kind] + p
        tell(f"player {p + 1} is {_names(cards_in(s, FIRST_ZONE + z))}", int(s._viewers[z]))
