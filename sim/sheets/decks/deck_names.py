"""Finding a deck whose name is a slip of another's, which would split one list in two."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from sim.base.errors import Problems, closest, quoted
from sim.sheets.rows.ids import id_for
from sim.sheets.rows.tables import Row

_NEAR = 0.65


def _signs(name: str) -> list[str]:
    return re.findall(r"[+#*!?]", name)


def _is_a_sibling(first: str, second: str) -> bool:
    """Whether they differ as names in a series do: by a number, a few letters such as II, or a further word."""
    words = [set(re.findall(r"\d+|[^\W\d]+", name)) for name in (first, second)]
    is_marked = all(word.isdecimal() or len(word) <= 3 for word in words[0] ^ words[1]) and bool(words[0] & words[1])
    return is_marked or words[0] < words[1] or words[1] < words[0]


def _slips(first: str, second: str) -> int:
    """How many letters were added, dropped or changed, where two that changed places count as one."""
    if sorted(first) == sorted(second) and sum(a != b for a, b in zip(first, second, strict=True)) == 2:
        return 1
    edits = SequenceMatcher(None, first, second).get_opcodes()
    return sum(max(i2 - i1, j2 - j1) for kind, i1, i2, j1, j2 in edits if kind != "equal")


def check_deck_names(rows: Sequence[Row], problems: Problems, is_long: bool) -> None:
    """Refuse two decks that would be taken for one. In a table that `is_long`, also refuse a slip in a deck's name.

    Two whole decks may have like names, as Cats and Bats have. A fragment of one may not.
    """
    decks: dict[str, list[Row]] = {}
    for row in rows:
        if row.card:
            decks.setdefault(id_for(row.card.deck), []).append(row)
    for own in decks.values():
        for row in [row for row in own if _signs(row.card.deck) != _signs(own[0].card.deck)][:1]:
            fault = f"{quoted(row.card.deck)} differs from {quoted(own[0].card.deck)} only by a sign."
            problems.add(row.at("deck"), f"{fault} If they are two decks, tell them apart by a letter or a number.")
    sizes = {deck: sum(row.card.copies for row in own) for deck, own in decks.items()}
    largest = max(sizes.values(), default=0)
    in_order = sorted(decks, key=lambda deck: (-len(decks[deck]), -sizes[deck]))
    for place, deck in enumerate(in_order if is_long else []):
        other = closest(deck, in_order[:place], _NEAR)
        if other is None:
            continue
        is_fragment = 2 * sizes[deck] <= sizes[other] or (len(decks[deck]) == 1 and len(decks[other]) > 1)
        slips = _slips(deck, other)
        if deck.replace("-", "") == other.replace("-", ""):
            is_slip = True
        elif _is_a_sibling(deck, other):
            is_slip = slips == 1 and len(decks[deck]) == 1 and len(decks[other]) > 2 and 2 * sizes[deck] <= sizes[other]
        else:
            is_same_word = len(other) > 3 and (len(deck) != len(other) or sorted(deck) == sorted(other))
            is_short = 4 * sizes[deck] < 3 * largest
            is_slip = (slips == 1 and (is_fragment or is_short or is_same_word)) or (
                slips == 2 and is_fragment and len(other) > 5
            )
        if is_slip:
            row = decks[deck][0]
            meant = quoted(decks[other][0].card.deck)
            fault = f"{quoted(row.card.deck)} makes a deck of its own, with {sizes[deck]} of the cards."
            problems.add(row.at("deck"), f"{fault} Did you mean {meant}? If it is a deck, name it less like that one.")
