"""Which cards a game's rules and text can make as tokens."""

import ast
from collections.abc import Sequence

from sim.frontend.checking.typed_game import typed
from sim.frontend.inference.kinds import WORD_OF_TEXT, Sort, library_name, of_sort, type_of
from sim.frontend.python.source import Source
from sim.frontend.python.syntax import argument
from sim.frontend.words import name_of
from sim.kit.card_set import CardSet
from sim.kit.card_text.abilities import Ability


def tokens_of(source: Source, cards: CardSet, abilities: Sequence[Ability]) -> list[int]:
    """Return their rows. If `make` may be given a card, or a word that is not written out, that is all of them."""
    checked = typed(source)
    calls = (node for tree in checked.flow.trees.values() for node in ast.walk(tree) if isinstance(node, ast.Call))
    given = (type_of(argument(call, 1, "what")).kinds for call in calls if library_name(call) == "make")
    kinds = of_sort(set().union(*given), Sort.WORD, Sort.CARD, Sort.UNKNOWN)
    words = {kind.detail for kind in kinds - {WORD_OF_TEXT}}
    if None in words:
        return list(cards.cards)
    deeds = (deed for one in abilities for deed in one.text.effects if "make" in checked.effects[deed.effect].calls)
    words |= {name_of(int(one.constant)) for deed in deeds for one in deed.given.values() if one.constant}
    return [row for word, row in cards.ids.items() if word in words]
