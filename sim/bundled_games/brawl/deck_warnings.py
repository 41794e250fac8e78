"""What is valid in a deck, but is probably not what its designer meant."""

import re
from collections import Counter
from itertools import islice

from sim.base.errors import Mistake, closest, quoted
from sim.bundled_games.brawl.deck import Deck, names_in
from sim.bundled_games.brawl.kernel.codes import Effect
from sim.bundled_games.brawl.language import parse
from sim.bundled_games.brawl.vocabulary import YIELDING_STATUSES

_ABILITY_SIGNS = re.compile(r"^[^\W\d].*[:+=\d]")
_MOST_NOTES = 1000  # That are tried as abilities.


def stray_abilities(deck: Deck) -> list[str]:
    """Card text outside the `abilities` column: under another heading, or pushed along by a comma without quotes."""
    doubts: dict[tuple[str, str], str] = {}
    notes = (
        (row, column, text)
        for row in deck.rows
        for column, text in row.cells.items()
        if column not in row.spec.columns and _ABILITY_SIGNS.search(text[:100].partition(";")[0])
    )
    for row, column, text in islice(notes, _MOST_NOTES):
        if (row.place.source, column) not in doubts and _reads_as_ability(text.partition(";")[0]):
            advice = "but only the column `abilities` is played. Move it there."
            doubts[row.place.source, column] = f"{row.at(column)}: {quoted(text)} reads as an ability, {advice}"
    return list(doubts.values())


def _reads_as_ability(text: str) -> bool:
    try:
        return bool(parse(text, "ability"))
    except Mistake:
        return False


def doubtful_tags(deck: Deck) -> list[str]:
    """Any word is a valid tag, so a misspelt one shows only as a tag that nothing uses, near one that is used."""
    if deck.labels is None:
        return []
    used = {name for row in deck.rows for name in names_in(row, "refuses")}
    used |= {step.label for _, ability in deck.all_abilities for e in ability.expressions for step in e.reads}
    carried = Counter(tag for row in deck.rows for tag in names_in(row, "tags"))
    tags = sorted(used & carried.keys())[:100]
    return [
        f"{row.at('tags')}: nothing refers to the tag {quoted(tag)}. Did you mean '{meant}'?"
        for row in deck.rows
        for tag in names_in(row, "tags")
        if tag not in used and carried[tag] == 1 and (meant := closest(tag, tags, 0.75))
    ]


def hidden_statuses(deck: Deck) -> list[str]:
    """A tag such as `poisoned`, in a deck whose cards can also make someone so."""
    deeds = [deed for _, ability in deck.all_abilities for deed in ability.deeds]
    caused = {
        "poisoned": any(deed.turns and deed.effect in (Effect.HURT, Effect.HURT_FOR_MANA) for deed in deeds),
        "skipping": any(deed.effect == Effect.SKIP for deed in deeds),
    }
    doubts = {
        word: f"{row.at(column)}: with this name in the deck, 'is {word}' asks who has the name, and not who is "
        f"{word} because of a card. Choose another name."
        for row in reversed(deck.rows)
        for column in ("id", "tags")
        for word in YIELDING_STATUSES
        if caused[word] and row.spec.kind != "influence" and word in names_in(row, column)
    }
    return list(doubts.values())
