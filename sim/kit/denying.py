"""The cards that a designer's players buy, pick or build into decks, and a deck with one of them taken out."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from sim.compile.layout import Seen
from sim.contract.design import TRIED_COPIES, Choice
from sim.contract.totals import Totals
from sim.frontend.declarations.base_fields import NOBODY
from sim.frontend.declarations.zones import BOUGHT, OFFERED
from sim.kit.card_set import CardSet, Pile


def choices_in(
    cards: CardSet, piles: Sequence[Pile], totals: Totals, dealt: Collection[int], players: int, named: Collection[str]
) -> Iterator[Choice]:
    """Yield the cards that players choose. `named` has the words that the rules use, and the staples' ids.

    A row that is `dealt`, and then only played, is no choice.
    """
    times = totals.tallies["_times"]
    takers = totals.tallies["_games_with"]
    shared = [pile for pile in piles if pile.owner == NOBODY and not pile.is_ours]
    markets = [pile.rows for pile in shared if pile.zone.seen is Seen.BY_ALL]
    stock = {i for pile in shared if any(times[i, BOUGHT] for i in +pile.rows) for i in +pile.rows} - set(dealt)
    on_sale = {i for rows in markets if any(times[i, OFFERED] for i in +rows) for i in +rows}
    for i, card in ((i, row.card) for i, row in cards.cards.items() if row.card.copies):
        is_staple = card.id.casefold() in named
        if i in on_sale or (times[i, OFFERED] and (times[i, BOUGHT] or i in stock)):
            among = totals.games * players if i in on_sale else max(takers[i, OFFERED], takers[i, BOUGHT])
            yield Choice(card, staple=is_staple, takers=takers[i, BOUGHT] / among, games=-(-int(among) // players))
        elif cards.decks:
            holding = [deck for deck, rows in cards.decks.items() if rows[i]]
            # A deck of one card has nothing to put in its place.
            decks = (
                deck
                for deck in holding or cards.decks
                if cards.decks[deck].total() > max(cards.decks[deck][i], TRIED_COPIES)
            )
            yield from (Choice(card, deck, cards.decks[deck][i]) for deck in decks)
        elif times[i, OFFERED] and not dealt:
            yield Choice(card, staple=is_staple)


def restocked(deck: Counter[int], row: int, order: Sequence[int]) -> Counter[int]:
    """Return the deck without this card, or with some if it had none. The others keep their shares, and it its size."""
    own = Counter({row: 0 if deck[row] else TRIED_COPIES})
    others = [i for i in order if i != row for _ in range(deck[i])]
    room = deck.total() - own[row]
    return own + Counter(others[(2 * place + 1) * len(others) // (2 * room)] for place in range(room))
