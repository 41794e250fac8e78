"""What a designer declares zones with, and the fields in which a game keeps its cards.

Copies are numbered from 0 in the order of their ids, so the order of a sheet's rows changes nothing. After them comes
one more for each id, which lies in no zone: it is the card as printed, for `s.cost["gold"]`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sim.compile.bits import BLOCK
from sim.compile.layout import Lasts, Seen, array, fields, number
from sim.core.state import MAX_PLAYERS
from sim.frontend.declarations.base_fields import MAX_CARDS, KitState
from sim.frontend.declarations.basics import SEEN_BY
from sim.frontend.words import COPY_BITS, as_words

MAX_ZONES = 128
MAX_WORDS = 4000
MAX_ON_CARD = 8
MAX_NUMBERED = 1 << COPY_BITS
WORD_TABLE = 8192
SET_BITS = 6  # A set of cards has 64 in each word.
SET_SIZE = (MAX_CARDS >> SET_BITS) + 1
ALL_CARDS, NO_CARDS = range(2)  # The first two among the sets of cards that have a word.
# A card's `_seen` has the players who know its zone, and this far up those who also know its place in a face-down pile.
PLACE = MAX_PLAYERS
OFFERED, DRAWN, BOUGHT, PLAYED = range(4)
EVENTS = ("offered", "drawn", "bought", "played")
ROW_BITS = 6  # Room for each event of each player.
BOX = "box"
# Two zones that the kit adds: for the tokens that are not in the game now, and the characters that nobody plays.
SPARE = "_spare_tokens"
UNDEALT = "_other_characters"
UNCOUNTED = MAX_CARDS  # The row of the counts in which tokens are counted, and which nothing reads.


@dataclass(frozen=True)
class Zone:
    """A declared zone.

    `cards` has the words of those that begin in it, each with how many, or with None for their `copies`.
    `characters` has the word of a player's characters, if they lie here, and how many he is dealt.
    """

    each_player: bool
    seen: Seen
    cards: tuple[tuple[str, int | None], ...] = ()
    deck_list: bool = False
    refill: str = ""
    in_play: bool = False
    characters: tuple[str, int] | None = None


class OnCard:
    pass


def _counted_words(cards: Any) -> tuple[tuple[str, int | None], ...]:
    listed = (
        cards if isinstance(cards, Mapping) else dict.fromkeys(cards if isinstance(cards, tuple | list) else [cards])
    )
    start = tuple((as_words(word), count) for word, count in listed.items())
    if not all(isinstance(word, str) and (n is None or (type(n) is int and 0 <= n <= MAX_CARDS)) for word, n in start):
        raise ValueError('give a word that the cards have, such as "cards" for that table, or as in {"copper": 7}')
    return start


def _zone(each_player: bool, seen_by: str, cards: Any, refill: str, in_play: bool) -> Zone:
    if as_words(seen_by) not in SEEN_BY or (as_words(seen_by) == "owner" and not each_player):
        raise ValueError('seen_by is "everyone" or "nobody", or for a player_zone "owner"')
    seen = SEEN_BY[as_words(seen_by)]
    return Zone(each_player, seen, _counted_words(cards), refill=str(as_words(refill)), in_play=bool(in_play))


def shared_zone(seen_by: str = "everyone", *, cards: Any = (), refill: str = "", in_play: bool = False) -> Any:
    """A place for cards in `State`, such as a market. One that is `seen_by` "nobody" begins shuffled.

    It begins with the `copies` of the cards that have the word `cards`, which may be an id or a table's name; or with
    so many of each, as in {"gold": 3}. When it is drawn from and empty, the zone named `refill` is shuffled into it.
    Cards that are `in_play` have their auras, and answer what happens to other cards.
    """
    return _zone(False, seen_by, cards, refill, in_play)


def player_zone(
    seen_by: str = "everyone",
    *,
    cards: Any = (),
    deck_list: bool = False,
    refill: str = "",
    in_play: bool = False,
    characters: Any = (),
) -> Any:
    """Declare a zone as `shared_zone` does, but one for each player, as in `s.hand[p]`. Its "owner" may see it.

    With `deck_list` it begins with his deck from the table `decks`. With `characters="heroes"` it begins with the one
    of those cards that he names, or else with one that is dealt by lot; or with two, for {"heroes": 2}.
    """
    zone = replace(_zone(True, seen_by, cards, refill, in_play), deck_list=bool(deck_list))
    if not characters:
        return zone
    (word, count), *more = _counted_words(characters)
    if more or count == 0 or cards or deck_list:
        raise ValueError('give it one word, as in characters="heroes" or characters={"heroes": 2}, and no other cards')
    return replace(zone, characters=(word, count or 1))


def on_card() -> Any:
    """A number in `State` for each card, as in `s.damage[card]`. It goes back to 0 when the card moves on."""
    return OnCard()


@fields(Lasts.MATCH, Seen.BY_ALL)
class _Setup:
    _card_total = number()
    _numbered = number()  # With the printed cards.
    _zone_total = number()
    _set_size = number()
    _pile_room = number()  # For every card, and the block that `take_out` needs.
    _pile_length = number()
    _on_card_count = number()
    _everyone = number()
    _shuffled_kinds = number()  # As a set: the zones that someone sees, but that begin shuffled.
    _copies_differ = number()  # The rules change some column.
    _has_copies = number()
    # To rate a card: the id that each player may not choose from a shared zone, and whether not from his own either.
    _denied = array(np.int64, MAX_PLAYERS)
    _denied_own = number()

    _card_at = array(np.int64, MAX_NUMBERED)  # Its number in the rules.
    _row = array(np.int16, MAX_NUMBERED)
    _counted_at = array(np.int32, MAX_NUMBERED)  # Where its row begins in `_times_now`.
    _id_set = array(np.int16, MAX_NUMBERED)
    # As sets: where each run of copies begins, negated, and where it ends. A run also ends with its word.
    _first_copies = array(np.int64, SET_SIZE)
    _last_copies = array(np.int64, SET_SIZE)
    _word_key = array(np.int64, WORD_TABLE)
    _word_set = array(np.int16, WORD_TABLE)
    _word_cards = array(np.int64, MAX_WORDS, SET_SIZE)
    _printed = array(np.int16, MAX_WORDS)  # For an id, its printed card; and otherwise -1.

    _viewers = array(np.int64, MAX_ZONES)
    _owner = array(np.int64, MAX_ZONES)
    _kind = array(np.int64, MAX_ZONES)  # Its place among the declared zones.
    _first_of_kind = array(np.int64, MAX_ZONES)
    _refill = array(np.int64, MAX_ZONES)

    _first_size = array(np.int64, MAX_ZONES)
    _first_watchers = array(np.int64, MAX_ZONES)
    _first_pile = array(np.int16, MAX_ZONES * (MAX_CARDS + BLOCK))
    _first_members = array(np.int64, MAX_ZONES, SET_SIZE)
    _first_zone = array(np.int16, MAX_CARDS)
    _first_seen = array(np.int32, MAX_CARDS)


@fields(Lasts.GAME, Seen.AS_TRACKED)
class _InPlay:
    """Where the cards lie.

    A pile lies bottom first. Its places from `_low` to `_high` are shuffled: which card lies at one is drawn only when
    that matters.
    """

    _size = array(np.int64, MAX_ZONES, used="_zone_total")
    _low = array(np.int64, MAX_ZONES, used="_zone_total")
    _high = array(np.int64, MAX_ZONES, used="_zone_total")
    _watchers = array(np.int64, MAX_ZONES, used="_zone_total")  # Who knows a card there, though he cannot see the zone.
    _pile = array(np.int16, MAX_ZONES * (MAX_CARDS + BLOCK), used="_pile_length")
    _members = array(np.int64, MAX_ZONES, SET_SIZE, used="_zone_total _set_size")
    _zone = array(np.int16, MAX_NUMBERED, used="_card_total")
    _seen = array(np.int32, MAX_NUMBERED, used="_card_total")
    _with_numbers = number(Lasts.MATCH)
    # In a game with cards in play: a sum over the changes to each card's columns, which tells unlike copies apart.
    _altered = array(np.int64, MAX_NUMBERED, used="_may_be_altered")
    _may_be_altered = number(Lasts.MATCH)
    _copies_met = number()  # See `meet_copies`.


@fields(Lasts.TALLY, Seen.BY_NOBODY)
class _Counts:
    """Tallies by row and event.

    A game counts in `_times_now`, by row, player and event. The places that it has used are listed in `_firsts`, each
    with its first round, until the winner is known.
    """

    _times = array(np.int64, UNCOUNTED + 1, len(EVENTS))
    _games_with = array(np.int64, UNCOUNTED + 1, len(EVENTS))
    _wins_with = array(np.int64, UNCOUNTED + 1, len(EVENTS))
    _first_rounds = array(np.int64, UNCOUNTED + 1, len(EVENTS))
    _times_now = array(np.int32, UNCOUNTED + 1 << ROW_BITS)
    _first_count = number()
    _firsts = array(np.int64, (UNCOUNTED + 1) * len(EVENTS) * MAX_PLAYERS + 1)

    _dealing = number(Lasts.GAME)  # Nobody has decided anything yet, so what is drawn is a fair experiment.
    _dealt_count = array(np.int64, MAX_PLAYERS)
    _dealt_character = array(np.int64, MAX_PLAYERS, lasts=Lasts.GAME)  # The row of each player's first, from 1.


@fields(Lasts.TURN, Seen.BY_NOBODY)
class ZoneState(_Setup, _InPlay, _Counts):
    # By owner, after the shared zones: the owners to whose zones cards have passed unseen.
    _passed_unseen = array(np.int64, MAX_PLAYERS + 1, lasts=Lasts.GAME)
    _viewer = number()  # The bot that is looking, as a set; or none while the rules are.


class CardState(KitState, ZoneState):
    """The fields that every game with cards has, as a type for the functions that work on them."""

    _on_cards: Any  # By card, and as wide as the game needs.
