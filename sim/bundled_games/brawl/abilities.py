"""A card's `abilities` cell as checked abilities."""

from dataclasses import dataclass, replace
from functools import reduce

from sim.base.errors import Mistake, Problems
from sim.bundled_games.brawl.kernel.codes import (
    ANY_KIND,
    ENEMIES,
    HENCHMEN,
    ITSELF,
    LEADERS,
    MATE,
    MAX_AMOUNT,
    OWN,
    RIVAL,
    Effect,
    Event,
    Who,
)
from sim.bundled_games.brawl.language import Deed, parse
from sim.bundled_games.brawl.vocabulary import GIVEN_BY, TRIGGERS, Labels, Trigger, needs_of, require, resolve
from sim.frontend.languages.card_text import Text, ability_texts, read_cell
from sim.frontend.languages.expressions import Expression
from sim.frontend.languages.grammar import Chance
from sim.sheets.rows.tables import Row

_STANDING = Trigger(Event.STANDING, OWN)
_ON_GANGS = {effect for effect in Effect if effect > Effect.DESERT} - {Effect.GAIN_COUNTERS, Effect.LOSE_COUNTERS}
_MAY_LAST = {
    Effect.BONUS, Effect.SKILL, Effect.HURT, Effect.HURT_FOR_MANA, Effect.HEAL,
    Effect.GAIN, Effect.LOSE, Effect.STEAL_MANA, Effect.DRAW, Effect.DISCARD,
}  # fmt: skip
_FROM_ANOTHER = {Effect.STEAL_MANA, Effect.STEAL_INFLUENCE, Effect.STEAL_HENCHMAN, Effect.SWAP_SEATS}


@dataclass(frozen=True)
class Ability:
    text: str
    trigger: Trigger
    condition: Expression | None
    chance: Chance | None
    once: bool
    deeds: tuple[Deed, ...]

    @property
    def is_standing(self) -> bool:
        return self.trigger.event == Event.STANDING

    @property
    def is_flat(self) -> bool:
        """A fixed bonus, which is added up once for the gang and costs a turn nothing."""
        fixed = all(d.effect in (Effect.BONUS, Effect.SKILL) and d.amounts[0].constant is not None for d in self.deeds)
        return self.is_standing and self.condition is None and fixed

    @property
    def chooses_among(self) -> int:
        return max(deed.whom.among for deed in self.deeds)

    @property
    def expressions(self) -> list[Expression]:
        return [*([self.condition] if self.condition else []), *(a for deed in self.deeds for a in deed.amounts)]


def read_abilities(row: Row, labels: Labels | None, problems: Problems) -> list[Ability]:
    if row.text("abilities") and not ability_texts(row, "abilities") and row.spec.kind == "influence":
        problems.add(row.at("abilities"), "has no ability, so the card could never be played. Write one.")
    return read_cell(row, "abilities", lambda text: read_ability(text, row.spec.kind, labels), problems)


def read_ability(text: str, kind: str, labels: Labels | None) -> Ability:
    written: Text = parse(text, "ability")
    deeds = list(written.effects)
    trigger = _for_kind(TRIGGERS.get(written.trigger, _STANDING), kind)
    if trigger.event == Event.STANDING and (written.chance or written.once):
        raise Mistake("a chance or 'once' needs a trigger. Begin with one, such as 'on attack:'.")
    if kind == "influence" and written.once:
        raise Mistake("an influence is discarded after one use anyway. Take 'once' out.")
    given = GIVEN_BY.get(trigger.event, set()) | ({"rival"} if trigger.parts & RIVAL else set())
    condition = written.condition and resolve(written.condition, given, labels)
    if len({deed.whom.among for deed in deeds} - {0}) > 1:
        raise Mistake("an ability has one chosen target. Name him alike each time, or write two abilities.")
    for deed in deeds:
        if deed.turns:
            _check_lasting(deed, trigger)
        else:
            _check_timing(deed, trigger)
        _check_deed(deed, kind)
        require(deed.whom.who.name.lower(), needs_of(deed.whom.who), given)
    return Ability(
        text,
        _narrowed(trigger, deeds),
        condition,
        written.chance,
        written.once,
        tuple(replace(deed, amounts=tuple(resolve(a, given, labels) for a in deed.amounts)) for deed in deeds),
    )


def _for_kind(trigger: Trigger, kind: str) -> Trigger:
    if kind != "influence":
        return trigger
    if trigger.event == Event.STANDING:
        raise Mistake("an influence must say when it is played. Begin with a trigger, such as 'on attack:'.")
    # An influence is nobody, so what befalls "itself" befalls its holder's leader.
    return replace(trigger, parts=MATE, objects=LEADERS) if trigger.parts == ITSELF else trigger


def _narrowed(trigger: Trigger, deeds: list[Deed]) -> Trigger:
    """An ability that only changes chairs does not answer a punch."""
    if any(deed.effect > Effect.UNBLOCKABLE or deed.turns for deed in deeds):
        return trigger
    return replace(trigger, details=trigger.details & ANY_KIND & reduce(int.__or__, (d.detail for d in deeds)))


def _check_lasting(deed: Deed, trigger: Trigger) -> None:
    if deed.effect == Effect.SKIP:
        raise Mistake("a skip says its own length, as in 'target skips 2 turns'.")
    if deed.effect not in _MAY_LAST:
        able = "hurt, heal, mana, draw, discard and bonuses such as 'attack +1' or 'skill -2'"
        raise Mistake(f"that effect cannot last some turns. Only these can: {able}.")
    if trigger.event == Event.STANDING:
        raise Mistake("an effect that lasts must say when it begins. Begin with a trigger, such as 'on hit:'.")
    of_another = trigger.event == Event.ATTACK and trigger.parts != OWN
    if deed.effect <= Effect.SKILL and deed.whom.who == Who.SELF and of_another:
        examples = '"attacker\'s attack -1 for 2 turns" or "leader\'s attack +1 for 2 turns"'
        raise Mistake(f"that could be either gang's bonus. Say whose, as in {examples}.")


def _check_timing(deed: Deed, trigger: Trigger) -> None:
    effect = deed.effect
    event = trigger.event
    if effect <= Effect.SKILL and deed.whom.who != Who.SELF:
        raise Mistake('a bonus that says whose it is must say how long, as in "target\'s attack -1 for 2 turns".')
    if event == Event.STANDING and effect > Effect.UNBLOCKABLE:
        raise Mistake("with no trigger an ability can only change attacks. Begin with one, such as 'on turn start:'.")
    if effect <= Effect.BLOCK and event not in (Event.STANDING, Event.ATTACK):
        later = " For later attacks, add 'for 2 turns'." if effect in _MAY_LAST else ""
        raise Mistake(f"an attack can be changed only before it lands. Use 'on attack' or 'when attacked'.{later}")
    if effect <= Effect.UNBLOCKABLE and not deed.detail & trigger.details:
        raise Mistake("the trigger is for one kind of attack and the effect for another. Make them agree.")
    if effect == Effect.CANCEL and event != Event.INFLUENCE:
        raise Mistake("only an influence can be cancelled. Begin with 'on rival influence:'.")


def _check_deed(deed: Deed, kind: str) -> None:
    effect = deed.effect
    whom = deed.whom
    if effect == Effect.DESERT and not whom.henchmen and not whom.among & HENCHMEN:
        possible = (Who.TARGET, Who.ATTACKER, Who.SELF) if kind == "henchman" else (Who.TARGET, Who.ATTACKER)
        if whom.who not in possible:
            raise Mistake('only henchmen desert. Say which, as in "left\'s henchmen desert".')
    if effect in _ON_GANGS and whom.henchmen:
        raise Mistake("mana, cards, seats and turns belong to a gang, not to its henchmen. Name its leader.")
    if effect in _FROM_ANOTHER and (whom.who in (Who.SELF, Who.LEADER) or (whom.among and not whom.among & ENEMIES)):
        raise Mistake("that takes another gang. Name one, such as 'left' or 'champion'.")
    if any(amount.constant is None and not amount.reads for amount in deed.amounts):
        fix = "Write weak and strong values as '1 to 3'" if effect == Effect.SET_VALUES else "Write one whole number"
        raise Mistake(f"'/' and '-' between numbers would be worked out as a sum. {fix}.")
    low = -MAX_AMOUNT if effect <= Effect.UNBLOCKABLE else 0
    for amount in (one.constant for one in deed.amounts):
        if amount is not None and (amount.denominator != 1 or not low <= amount <= MAX_AMOUNT):
            raise Mistake(f"{float(amount):g} is not possible. Write a whole number from {low} to {MAX_AMOUNT}.")
