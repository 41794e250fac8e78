"""Valid abilities and strategies, made at random from the languages' own words."""

from sim.base.errors import Mistake
from sim.bundled_games.brawl.abilities import read_ability
from sim.bundled_games.brawl.vocabulary import (
    CHOICES,
    DOINGS,
    FACTS,
    MANY,
    ONE,
    STATS,
    STATUSES,
    TRIGGERS,
    YIELDING_STATUSES,
    Labels,
)

LABELS = Labels(["red", "adventurer0"], ["influence0"])
WHOM = [*ONE, *MANY, "henchmen", "target's henchmen", "rivals' henchmen", "chosen rival's henchmen"]
WHOM += [f"chosen {choice}" for choice in CHOICES]
_STATUSES = [*STATUSES, *YIELDING_STATUSES, "red", "not adventurer0", "with red"]
BRAWL_WORDS = [
    *FACTS, *FACTS, *STATS, "champion", "sole champion", "with red", "count red", "holding influence0",
    "card is influence0", *(f"card {doing}" for doing in DOINGS),
    *(f"{who}'s {stat}" for who in ONE for stat in STATS),
    *(f"{who} is {status}" for who in ONE for status in _STATUSES),
]  # fmt: skip
SHAPING = ["attack +N", "chair -N", "punch = N to N", "skill -N", "force unblockable"]
EFFECTS = [
    *SHAPING, "reroll", "block", "block with luck defence", "cancel", "spill the bank", "hurt WHO N", "desert",
    "hurt WHO N for mana", "heal WHO N", "WHO desert", "WHO gain N mana", "WHO lose N mana", "WHO draw N",
    "WHO discard N", "steal N mana from WHO", "steal influence from WHO", "steal henchman from WHO",
    "swap seats with WHO", "gain N counters", "WHO gains N counters", "WHO loses N counters", "lose all counters",
    "WHO skips a turn", "WHO skips N turns", "poison WHO N for 3 turns", "hurt WHO N for mana for 999 turns",
    "heal WHO N for 2 turns", "WHO gain N mana for 2 turns", "WHO lose N mana for 1 turn", "WHO draw N for 2 turns",
    "WHO discard N for 2 turns", "steal N mana from WHO for 2 turns", "chair +N for 2 turns",
    "WHO's attack -N for 1 turn", "WHO's skill +N for 3 turns",
]  # fmt: skip


def expression(rng, words, depth=2):
    if not depth or rng.random() < 0.4:
        return rng.choice(words)
    left = expression(rng, words, depth - 1)
    right = expression(rng, words, depth - 1)
    number = rng.choice(["1", "2", "3", "0.5", "999", "1000000", "0.000001", "-1"])
    if rng.random() < 0.3:
        return rng.choice(["({} and {})", "({} or {})", "(not {})", "(-{})", "min({}, {})"]).format(left, right)
    return f"({left} {rng.choice(['+', '-', '*', '/', '<', '>=', '=', '!='])} {rng.choice([right, number])})"


def ability(rng, kind):
    while True:
        clauses = [rng.choice(list(TRIGGERS)), f"if {expression(rng, BRAWL_WORDS, 1)}", "on 1 in 2", "once"]
        kept = [clause for clause, chance in zip(clauses, (0.85, 0.4, 0.2, 0.1), strict=True) if rng.random() < chance]
        text = ", ".join(rng.choice(EFFECTS if kept else SHAPING) for _ in range(rng.choice([1, 1, 2])))
        while "N" in text or "WHO" in text:
            amount = rng.choice(["0", "1", "2", "3", "9", "999", f"({expression(rng, BRAWL_WORDS, 1)})"])
            text = text.replace("N", amount, 1).replace("WHO", rng.choice(WHOM), 1)
        try:
            return read_ability(": ".join([*kept, text]), kind, LABELS).text
        except Mistake:
            continue


def line(rng, spec, words):
    if not spec.actions:
        return expression(rng, words)
    action = rng.choice(list(spec.actions))
    if action in spec.counted and (action == "drink" or rng.random() < 0.5):
        action += " " + rng.choice(["0", "1", "2", "999", f"1 * {expression(rng, words, 1)}"])
    return f"if {expression(rng, words)}: " * (rng.random() < 0.6) + "on 1 in 2: " * (rng.random() < 0.3) + action
