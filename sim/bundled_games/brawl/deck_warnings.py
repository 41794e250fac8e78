"""What is valid in a deck, but is probably not what its designer meant."""

import re
from collections import Counter
from itertools import islice, pairwise, product

from sim.base.errors import Mistake, Problems, closest, quoted
from sim.bundled_games.brawl.deck import Deck, names_in
from sim.bundled_games.brawl.kernel.codes import Effect
from sim.bundled_games.brawl.language import parse
from sim.bundled_games.brawl.vocabulary import YIELDING_STATUSES
from sim.sheets.loading import Content
from sim.sheets.rows.headers import is_a_slip
from sim.sheets.rows.quantities import settled_in

_ABILITY_SIGNS = re.compile(r"^[^\W\d].*[:+=\d]")
_MOST_NOTES = 1000  # That are tried as abilities.


def check_stray_abilities(content: Content, problems: Problems) -> list[str]:
    """Refuse card text under another heading, or pushed into the next column by a comma without quotes.

    Such text further off is likely an old wording, so it only gets one of the warnings that this returns.
    """
    doubts = []
    for table in content.tables.values():
        if "abilities" in table.settled:
            continue
        notes = (
            (row, column, text)
            for row in table.rows
            for column, text in row.cells.items()
            if column not in row.spec.columns and _ABILITY_SIGNS.search(text[:100].partition(";")[0])
        )
        following = dict(pairwise(table.header)).get("abilities")
        settle = settled_in(table.spec.name)
        told = set()
        for row, column, text in islice(notes, _MOST_NOTES):
            if column in told or not _reads_as_ability(text.partition(";")[0]):
                continue
            told.add(column)
            fault = f"{quoted(text)} reads as an ability, but only the column `abilities` is played."
            if "abilities" in table.absent:
                fix = f'To play it, write abilities = "{column}" {settle}. If not, write abilities = "" there.'
                problems.add(row.at(column), f"{fault} {fix}")
            elif column == following:
                fix = f'Move it there. If it is only a note, write abilities = "abilities" {settle}.'
                problems.add(row.at(column), f"{fault} {fix}")
            else:
                doubts.append(f"{row.at(column)}: {fault} Move it there.")
    return doubts


def _reads_as_ability(text: str) -> bool:
    try:
        return bool(parse(text, "ability"))
    except Mistake:
        return False


def check_tags(deck: Deck, problems: Problems) -> None:
    """Any word is a valid tag, so a misspelt one shows only as a tag that nothing uses, near one that is used."""
    if deck.labels is None:
        return
    used = {name for row in deck.rows for name in names_in(row, "refuses")}
    used |= {step.label for _, ability in deck.all_abilities for e in ability.expressions for step in e.reads}
    carried = Counter(tag for row in deck.rows for tag in names_in(row, "tags"))
    tags = sorted(used & carried.keys())[:100]
    for row in deck.rows:
        for tag in names_in(row, "tags"):
            meant = None if tag in used or carried[tag] > 1 else closest(tag, tags, 0.75)
            if meant and is_a_slip(tag, meant):
                fix = f"Did you mean '{meant}'? If not, name it less like that."
                problems.add(row.at("tags"), f"nothing refers to the tag {quoted(tag)}. {fix}")


def check_statuses(deck: Deck, problems: Problems) -> None:
    """Refuse a tag such as `poisoned`, in a deck whose cards can also make someone so, and ask who is."""
    deeds = [deed for _, ability in deck.all_abilities for deed in ability.deeds]
    caused = {
        "poisoned": any(deed.turns and deed.effect in (Effect.HURT, Effect.HURT_FOR_MANA) for deed in deeds),
        "skipping": any(deed.effect == Effect.SKIP for deed in deeds),
    }
    texts = " ".join(row.text("abilities") for row in deck.rows).casefold()
    for word in YIELDING_STATUSES:
        if not (caused[word] and re.search(rf"\bis\s+(not\s+)?{word}\b", texts)):
            continue
        for row, column in product(deck.rows, ("id", "tags")):
            if row.spec.kind != "influence" and word in names_in(row, column):
                fault = f"'is {word}' may ask who has this name, or who is {word} because of a card."
                problems.add(row.at(column), f"{fault} Choose another name.")
