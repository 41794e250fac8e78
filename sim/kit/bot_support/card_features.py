"""What a card says, as numbers that mean the same on every card: its words, its triggers, and its effects' amounts."""

from collections import Counter
from collections.abc import Iterator, Sequence

from sim.bots.learning.network import ONE
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.words import is_word, name_of
from sim.kit.card_set import CardSet
from sim.kit.card_text.abilities import Ability

Features = dict[int, Counter[str]]  # By row.
_USUAL_AMOUNT = 3
_LARGEST = 4 * ONE


def _of_text(game: Declared, ability: Ability) -> Iterator[tuple[str, int]]:
    """An amount that is worked out in play counts as a usual one, and a chance scales all that it guards."""
    text = ability.text
    share = text.chance.hits / text.chance.out_of if text.chance else 1
    yield from ((f"text {clause}", ONE) for clause in (text.trigger, "if" * bool(text.condition)) if clause)
    for deed in text.effects:
        effect = game.effects[deed.effect].__name__
        yield f"effect {effect}", int(share * ONE)
        yield from [("text until", ONE)] if deed.lasts else []
        for blank, amount in deed.given.items():
            number = _USUAL_AMOUNT if amount.constant is None else int(amount.constant)
            if is_word(number):
                yield f"effect {effect} on {name_of(number)}", ONE
            else:
                yield f"effect {effect} by {blank}", int(share * ONE * number / _USUAL_AMOUNT)


def features_of(cards: CardSet, abilities: Sequence[Ability]) -> Features:
    """Return each card's features, in units in which ONE is a usual size."""
    found: Features = {row: Counter() for row in cards.cards}
    for word, rows in cards.having.items():
        for row in rows if word not in cards.ids and len(rows) < len(found) else ():
            found[row][f"word {word}"] = ONE
    for ability in abilities:
        for name, value in _of_text(cards.game, ability):
            own = found[ability.row]
            own[name] = min(max(own[name] + value, -_LARGEST), _LARGEST)
    return found
