"""The right wording for an ability that could not be read, where its words show what was meant."""

import re

from sim.base.errors import Mistake

# A guess as short as "an" or "the" is no help, and is dropped.
_UNREAD = re.compile(r".* is not understood\.( Did you mean '.{4,}'\?)?|it stops too soon\.|.* needs more(?=,)")
# The first that fits is shown.
_OF_CLAUSES = {
    r"\bchosen\b": "A target is chosen after the conditions, so only effects can name him: 'hurt chosen rival 2'.",
    r"\bfor\b.*\bturns?\b": "The number of turns follows its effect: 'on hit: hurt target 1 for 3 turns'.",
}
_OF_EFFECTS = {
    r"\b(spends?|pays?|uses?)\b.*\bcounters?\b": (
        "To pay counters, ask for them first: 'on attack if counters >= 3: attack +3, lose 3 counters'."
    ),
    r"^(?!.*\b(turns?|chosen)\b).*\b(counters?|tokens?|charges?)\b": (
        "Counters have no names, and are written 'gain 1 counter', 'target loses 2 counters' or 'lose all counters'."
    ),
    r"\b(skip\w*|stun\w*|freezes?|(miss(es)?|loses?) (\w+ ){0,2}(turn|round)s?)\b": (
        "A skipped turn is written 'target skips a turn' or 'target skips 2 turns'."
    ),
    r"\b(attack|punch|chair|force|skill)\b.*\b(turns?|rounds|until)\b": (
        "A bonus that lasts is written 'attack +1 for 2 turns' or \"target's attack -1 for 2 turns\"."
    ),
    r"\b(poison\w*|burns?|bleeds?|regenerates?|turns?|rounds|until)\b": (
        "An effect that lasts ends in a plain number of turns: 'poison target 1 for 3 turns' or 'heal 1 for 2 turns'."
    ),
    r"\b(cho[os]+en?|chooses|choice|picks?|select\w*|(any|an?) (rival|enemy|opponent|player|leader|henchman))\b": (
        "A choice is written 'hurt chosen rival 2' or 'chosen rival loses 2 mana'. After 'chosen' comes rival, "
        "rival henchman, enemy, ally, own henchman, leader, henchman or character."
    ),
}


def with_wording(mistake: Mistake, text: str) -> Mistake:
    """The wording takes the place of the list of words that could come next."""
    unread = _UNREAD.match(str(mistake))
    if not unread:
        return mistake
    clauses, _, effects = text.casefold().rpartition(":")
    for part, wordings in ((clauses, _OF_CLAUSES), (effects, _OF_EFFECTS)):
        for signs, wording in wordings.items():
            if re.search(signs, part):
                return Mistake(f"{unread[0]}{'' if unread[0].endswith(('.', '?')) else '.'} {wording}")
    return mistake
