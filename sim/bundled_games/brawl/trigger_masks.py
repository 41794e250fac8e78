"""What each ability waits for, as bit masks. They only spare the kernel work: they never change a game."""

from functools import cache
from itertools import product

from sim.bundled_games.brawl.abilities import Ability
from sim.bundled_games.brawl.kernel.codes import (
    BLOWS,
    DANGEROUS,
    HARMLESS,
    HENCHMEN,
    ITSELF,
    KINDS,
    LEADERS,
    LETHAL,
    MATE,
    MISS,
    ON_HENCHMAN,
    OWN,
    RIVAL,
    SHAPES,
    SHAPES_BY_TARGET,
    Action,
    Event,
    Feature,
    Who,
)
from sim.bundled_games.brawl.vocabulary import Trigger
from sim.frontend.languages.strategies import Line

_PARTS = (OWN, ITSELF, MATE, RIVAL)
_OBJECTS = {MISS: LEADERS | HENCHMEN, ON_HENCHMAN: HENCHMEN, HARMLESS: LEADERS, DANGEROUS: LEADERS, LETHAL: LEADERS}
# What is certain of each class of blow.
_FACTS = {
    MISS: {Feature.MISS: True, Feature.DANGEROUS: False, Feature.LETHAL: False},
    ON_HENCHMAN: {Feature.MISS: False},
    HARMLESS: {Feature.MISS: False, Feature.DANGEROUS: False, Feature.LETHAL: False},
    DANGEROUS: {Feature.MISS: False, Feature.DANGEROUS: True, Feature.LETHAL: False},
    LETHAL: {Feature.MISS: False, Feature.DANGEROUS: True, Feature.LETHAL: True},
}


def trigger_bits(ability: Ability) -> int:
    """The ability's part of a `listens` mask."""
    if ability.is_flat:
        return 0
    if not ability.is_standing:
        return ability.trigger.parts << (4 * ability.trigger.event)
    by_target = any(step.who in (Who.TARGET, Who.RIVAL) for e in ability.expressions for step in e.reads)
    return ability.trigger.details << SHAPES | (ability.trigger.details * by_target) << SHAPES_BY_TARGET


def blow_bits(ability: Ability) -> int:
    """The ability's part of a `wakes` mask: the attacks that it could answer, once the d20 is rolled."""
    trigger = ability.trigger
    required = ability.condition.requires if ability.condition else ()
    return _blows_answered(trigger, frozenset(required)) if trigger.event == Event.ATTACK else 0


@cache
def _blows_answered(trigger: Trigger, required: frozenset[tuple[int, bool]]) -> int:
    blows = 0
    for kind, blow in product(range(KINDS), range(BLOWS)):
        possible = all(_FACTS[blow].get(Feature(feature), truth) == truth for feature, truth in required)
        if possible and (trigger.details >> kind) & 1 and trigger.objects & _OBJECTS[blow]:
            blows |= 1 << (kind * BLOWS + blow)
    return sum(blows << (16 * i) for i, part in enumerate(_PARTS) if trigger.parts & part)


def heeded(influence_lines: list[Line]) -> tuple[int, int]:
    """The `listens` and `wakes` bits at which a bot could play an influence. One that only escapes heeds few."""
    conditions = [line.condition for line in influence_lines if line.action == Action.PLAY]
    if not all(condition and (Feature.ESCAPES, True) in condition.requires for condition in conditions):
        return -1, -1
    lethal = sum(1 << (16 * i + kind * BLOWS + LETHAL) for i in range(len(_PARTS)) for kind in range(KINDS))
    return 15 << (4 * Event.ATTACK) | 15 << (4 * Event.INFLUENCE), lethal
