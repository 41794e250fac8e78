"""The words of abilities and strategies: what each means to the kernel, and where it makes sense."""

from collections.abc import Collection, Set
from dataclasses import dataclass, replace

from sim.base.errors import Mistake, hint, quoted
from sim.bundled_games.brawl.kernel.codes import (
    ALLIES,
    ENEMIES,
    FORCE_DEFENCE,
    HENCHMEN,
    ITSELF,
    LEADERS,
    LUCK_DEFENCE,
    MATE,
    OWN,
    RIVAL,
    Effect,
    Event,
    Feature,
    Who,
)
from sim.bundled_games.brawl.schema import KIND_NAMES
from sim.frontend.languages.expressions import Expression, Step


@dataclass(frozen=True)
class Trigger:
    """The moment at which an ability fires.

    `details` is a set of kinds of attack or of defence, and `objects` says whether leaders or henchmen count.
    """

    event: Event
    parts: int
    details: int = 0b111
    objects: int = LEADERS | HENCHMEN


def _triggers() -> dict[str, Trigger]:
    found = {"on round end": Trigger(Event.ROUND_END, OWN), "on joining": Trigger(Event.JOIN, ITSELF)}
    found["when henchman joins"] = Trigger(Event.JOIN, MATE, objects=HENCHMEN)
    found["when leader joins"] = Trigger(Event.JOIN, MATE, objects=LEADERS)
    deeds = {
        "turn start": Event.TURN, "attack": Event.ATTACK, "hit": Event.HIT, "knockout": Event.KNOCKOUT,
        "beer": Event.BEER, "luck": Event.LUCK, "claim": Event.CLAIM, "influence": Event.INFLUENCE,
    }  # fmt: skip
    for whose, parts in (("", OWN), ("rival ", RIVAL), ("any ", OWN | RIVAL)):
        found |= {f"on {whose}{deed}": Trigger(event, parts) for deed, event in deeds.items()}
        found[f"after {whose}attack"] = Trigger(Event.AFTER_ATTACK, parts)
        for kind, name in enumerate(KIND_NAMES):
            found[f"on {whose}{name}"] = Trigger(Event.ATTACK, parts, 1 << kind)
            found[f"after {whose}{name}"] = Trigger(Event.AFTER_ATTACK, parts, 1 << kind)
    fates = {"attacked": Event.ATTACK, "hit": Event.HIT, "hurt": Event.HURT, "knocked out": Event.KNOCKOUT}
    defences = {"defence": 0b111, "force defence": 1 << FORCE_DEFENCE, "luck defence": 1 << LUCK_DEFENCE}
    both = LEADERS | HENCHMEN
    for whom, objects in (("", both), ("leader ", LEADERS), ("henchman ", HENCHMEN), ("gang ", both)):
        parts = MATE if whom else ITSELF
        found |= {f"when {whom}{fate}": Trigger(event, parts, objects=objects) for fate, event in fates.items()}
        found |= {f"on {whom}{name}": Trigger(Event.DEFENCE, parts, kinds, objects) for name, kinds in defences.items()}
    return found


TRIGGERS = _triggers()

# What a word may need, and where that is to be had.
NEEDS = {
    "attack": "an attack",
    "roll": "an attack whose d20 has been rolled, as in 'on attack', 'when attacked' or 'on hit'",
    "blow": "an attack that is about to land, as in 'on attack' or 'when attacked'",
    "damage": "an attack whose d20 has been rolled, a wound or a knock-out",
    "attacker": "an attack, a wound or a knock-out",
    "target": "an attack, a wound, a knock-out or someone joining",
    "rival": "a trigger that involves another gang",
    "mugs": "a Beer trigger",
    "prospect": "a strategy's turn or attack list",
    "turn": "a strategy's turn list",
    "bot": "a strategy",
    "card": "a strategy's influences list, or its chosen list",
}
_WOUND = {"damage", "attacker", "target", "rival"}
_STRUCK = {"attack", "roll", *_WOUND}
GIVEN_BY: dict[Event, set[str]] = {
    Event.STANDING: {"attack", "attacker", "target", "rival"},
    Event.ATTACK: {"blow", *_STRUCK},
    Event.DEFENCE: _STRUCK,
    Event.HIT: _STRUCK,
    Event.AFTER_ATTACK: _STRUCK,
    Event.HURT: _WOUND,
    Event.KNOCKOUT: _WOUND,
    Event.JOIN: {"target"},
    Event.BEER: {"mugs", "rival"},
}

ONE = {who.name.lower(): who for who in Who if who < Who.RIVALS}
MANY = {who.name.lower(): who for who in Who if Who.RIVALS <= who <= Who.EVERYONE}
# What may follow "chosen".
CHOICES = {
    **dict.fromkeys(("rival", "opponent"), ENEMIES | LEADERS),
    **dict.fromkeys(("rival henchman", "enemy henchman"), ENEMIES | HENCHMEN),
    **dict.fromkeys(("enemy", "target"), ENEMIES | LEADERS | HENCHMEN),
    "ally": ALLIES | LEADERS | HENCHMEN,
    "own henchman": ALLIES | HENCHMEN,
    "leader": ALLIES | ENEMIES | LEADERS,
    "henchman": ALLIES | ENEMIES | HENCHMEN,
    "character": ALLIES | ENEMIES | LEADERS | HENCHMEN,
}
STATS = {feature.name.lower(): feature for feature in Feature if feature <= Feature.LEAD}
STATUSES = {
    feature.name.lower().removeprefix("is_").replace("_", " "): feature
    for feature in Feature
    if feature.name.startswith("IS_")
}
# A character's tag or id wins over these, so that a deck which uses these words for its own ends keeps its meaning.
YIELDING_STATUSES = {"poisoned": Feature.POISONED, "skipping": Feature.SKIPPING}
# Each with what it needs, and whether it is true or false rather than a number.
FACTS: dict[str, tuple[Feature, str, bool]] = {
    "beer": (Feature.BEER, "", False),
    "luck": (Feature.LUCK, "", False),
    "round": (Feature.ROUND, "", False),
    "standing": (Feature.STANDING, "", False),
    "mana_to_win": (Feature.MANA_TO_WIN, "", False),
    "can_claim": (Feature.CAN_CLAIM, "", True),
    "claiming": (Feature.IS_CLAIMING, "", True),
    "wounded": (Feature.IS_WOUNDED, "", True),
    **{word: (feature, "", True) for word, feature in YIELDING_STATUSES.items()},
    "mugs": (Feature.AMOUNT, "mugs", False),
    **dict.fromkeys(KIND_NAMES, (Feature.KIND, "attack", True)),
    "dice": (Feature.DICE, "attack", False),
    "roll": (Feature.ROLL, "roll", False),
    "damage": (Feature.DAMAGE, "damage", False),
    "miss": (Feature.MISS, "roll", True),
    "weak": (Feature.WEAK, "roll", True),
    "strong": (Feature.STRONG, "roll", True),
    "blocked": (Feature.BLOCKED, "roll", True),
    "unblockable": (Feature.UNBLOCKABLE, "attack", True),
    "lethal": (Feature.LETHAL, "blow", True),
    "dangerous": (Feature.DANGEROUS, "blow", True),
    "mean_value": (Feature.MEAN_VALUE, "prospect", False),
    "mean_damage": (Feature.MEAN_DAMAGE, "prospect", False),
    "knockout_chance": (Feature.KNOCKOUT_CHANCE, "prospect", False),
    "can_attack": (Feature.CAN_ATTACK, "turn", True),
    "escapes": (Feature.ESCAPES, "card", True),
}
DOINGS = {
    "modifies": (Effect.BONUS, Effect.SET_VALUES, Effect.SKILL, Effect.UNBLOCKABLE),
    "rerolls": (Effect.REROLL,),
    "blocks": (Effect.BLOCK,),
    "cancels": (Effect.CANCEL,),
    "hurts": (Effect.HURT, Effect.HURT_FOR_MANA),
    "heals": (Effect.HEAL,),
    "earns": (Effect.GAIN, Effect.STEAL_MANA),
    "drains": (Effect.LOSE, Effect.STEAL_MANA),
    "draws": (Effect.DRAW, Effect.STEAL_INFLUENCE),
    "discards": (Effect.DISCARD,),
    "recruits": (Effect.STEAL_HENCHMAN, Effect.DESERT),
    "swaps": (Effect.SWAP_SEATS,),
    "spills": (Effect.SPILL,),
    "counts": (Effect.GAIN_COUNTERS, Effect.LOSE_COUNTERS),
    "lasts": (Effect.LASTING,),
    "skips": (Effect.SKIP,),
}


class Labels(dict[str, int]):
    """Numbers every tag and id, and knows which kinds of card have it."""

    def __init__(self, characters: Collection[str], influences: Collection[str] = ()) -> None:
        super().__init__((name, i) for i, name in enumerate(dict.fromkeys([*characters, *influences])))
        self.characters = dict.fromkeys(characters)
        self.influences = dict.fromkeys(influences)


def needs_of(who: Who) -> frozenset[str]:
    return frozenset({who.name.lower()} & NEEDS.keys())


def require(word: str, needs: Set[str], given: Set[str]) -> None:
    if missing := needs - given:
        raise Mistake(f"{quoted(word)} means nothing here. It needs {NEEDS[min(missing)]}.")


def resolve(expression: Expression, given: Set[str], labels: Labels | None) -> Expression:
    """Check that each word makes sense here, and look up tags and ids, unless the deck could not be read."""

    def resolved(step: Step) -> Step:
        require(step.word, step.needs, given)
        if step.feature == Feature.DAMAGE and "bot" in given:
            return replace(step, feature=Feature.ANSWERED_DAMAGE)
        if step.feature == Feature.DAMAGE and "blow" not in given:
            return replace(step, feature=Feature.AMOUNT)
        if not step.label or labels is None:
            return step
        if step.feature == Feature.IS and step.label in YIELDING_STATUSES and step.label not in labels.characters:
            return replace(step, feature=YIELDING_STATUSES[step.label], label="")
        of_influences = step.feature in (Feature.HOLDING, Feature.CARD_IS)
        known = labels.influences if of_influences else labels.characters
        name = quoted(step.label)
        if step.label not in labels:
            choices = [*known, *STATUSES, *YIELDING_STATUSES] if step.feature == Feature.IS else known
            raise Mistake(f"no card has the tag or id {name}. {hint(step.label, choices)}")
        if step.label not in known and of_influences:
            raise Mistake(f"no influence has the tag or id {name}, so this is never true. Of a character, ask 'with'.")
        if step.label not in known:
            fix = "Name a character. Only a strategy can ask about an influence, with 'holding'."
            raise Mistake(f"only influences have the tag or id {name}, so this is never true. {fix}")
        return replace(step, arg=labels[step.label])

    return expression.with_reads(resolved)
