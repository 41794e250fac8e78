"""The brawl's three tables and its settings."""

from typing import Annotated

from pydantic import Field, PlainValidator

from sim.base.errors import Mistake
from sim.bundled_games.brawl.kernel.codes import MAX_AMOUNT, MAX_ATTACK_DIE, MAX_DICE, MAX_DRAWS, MAX_GANGS
from sim.content.fields import Ids, Model, Switch, choices_in, one_of, whole
from sim.content.loading import Schema
from sim.content.table_spec import Card, TableSpec

KIND_NAMES = ("punch", "chair", "force")
SYMBOL_NAMES = (*KIND_NAMES, "beer", "luck")

Amount = Annotated[int, whole(0, MAX_AMOUNT)]
Value = Annotated[int, whole(-MAX_AMOUNT, MAX_AMOUNT)]
DiceCount = Annotated[int, whole(1, MAX_DICE)]
Draws = Annotated[int, whole(0, MAX_DRAWS)]
Face = Annotated[int, whole(1, 7)]


class Character(Card):
    vigor: Annotated[int, whole(1, MAX_AMOUNT)]
    tags: Ids = ()
    refuses: Ids = ()
    abilities: str = ""


class Adventurer(Character):
    wisdom: Amount
    skill: Annotated[int, whole(0, MAX_AMOUNT, suffix="+")]
    prize: Amount
    punch_weak: Value
    punch_strong: Value
    chair_weak: Value
    chair_strong: Value
    force_weak: Value
    force_strong: Value
    friends: Ids = ()


class Influence(Card):
    abilities: str


def _faces(value: object) -> str:
    faces = choices_in(value, SYMBOL_NAMES)
    if len(faces) != 6:
        raise Mistake(f"it names {len(faces)} faces. Name all six, as in 'beer chair punch punch force luck'.")
    return " ".join(faces)


class Settings(Model):
    added_since_release = ("ask_again",)

    players: Annotated[int, whole(2, MAX_GANGS)] = Field(4, description="Players, when no --player is given")
    mana_to_win: Annotated[int, whole(0, 1_000_000)] = Field(20, description="B24: mana needed for a claim")
    max_rounds: Annotated[int, whole(1, 10_000)] = Field(200, description="B25: rounds before a game is unfinished")
    empty_gang: Annotated[str, one_of("skip", "blocks")] = Field(
        "skip", description="B13: a punch or chair passes over a leaderless gang (skip) or has no target (blocks)"
    )
    prize_shortfall: Annotated[str, one_of("lost", "paid")] = Field(
        "lost", description="B18: the part of a prize that the victim's gang lacks is lost, or paid all the same"
    )
    knockout_takes: Annotated[str, one_of("prize", "prize_and_damage")] = Field(
        "prize", description="B18: the victim's gang loses the prize, or prize_and_damage of the last blow"
    )
    claim_needs_mana: Switch = Field(False, description="B24: if true, a claimant must still have the mana when due")
    ask_again: Switch = Field(
        False, description="B20: if true, a card that waits for a lethal blow is asked again when the blow changes"
    )
    claim_rounds: Annotated[int, whole(0, 100)] = Field(1, description="B24: further rounds that a claimant must last")
    opening_cards: Draws = Field(2, description="B2: brawl cards drawn with the first leader")
    extra_tries: Draws = Field(1, description="B3: further cards drawn when a henchman finds no home")
    luck_cards: Draws = Field(1, description="B9: brawl cards drawn by Luck")
    replacement_cards: Draws = Field(1, description="B21: brawl cards drawn with a new leader")
    dice: DiceCount = Field(6, description="B7: how many d6 there are")
    faces: Annotated[str, PlainValidator(_faces)] = Field(
        "beer chair punch punch force luck", description="B7: what a d6 means, from 1 to 6"
    )
    luck_needs: DiceCount = Field(3, description="B8: banked dice needed for Luck")
    beer_needs: DiceCount = Field(3, description="B8: banked dice needed for Beer")
    dice_for_leader: DiceCount = Field(2, description="B12: dice of a kind needed to attack a leader")
    attack_die: Annotated[int, whole(2, MAX_ATTACK_DIE)] = Field(20, description="B15: sides of the attack die")
    miss_up_to: Annotated[int, whole(0, 99)] = Field(1, description="B15: natural rolls up to this miss")
    critical_bonus: Amount = Field(1, description="B15: what the attack die's top face adds")
    block_from: Amount = Field(3, description="B16: the size of attack that must be blocked")
    adventurer_blocks_on: Face = Field(5, description="B16: the lowest d6 with which an adventurer blocks; 7 is never")
    henchman_blocks_on: Face = Field(6, description="B16: the same for a henchman")
    henchman_prize: Amount = Field(2, description="B17: mana for knocking out a henchman")


_RUSSIAN = {
    "wisdom": "мудрость",
    "vigor": "бодрость",
    "skill": "навык, умение",
    "prize": "приз, награда",
    "punch_weak": "удар слабый, слабый удар",
    "punch_strong": "удар сильный, сильный удар",
    "chair_weak": "стул слабый, слабый стул",
    "chair_strong": "стул сильный, сильный стул",
    "force_weak": "сила слабая, слабая сила",
    "force_strong": "сила сильная, сильная сила",
    "tags": "метки, теги",
    "refuses": "отказы",
    "friends": "друзья",
    "abilities": "способности",
}
SCHEMA = Schema(
    tables=(
        TableSpec("adventurers", "adventurer", Adventurer, russian=_RUSSIAN, text_column="abilities"),
        TableSpec("henchmen", "henchman", Character, russian=_RUSSIAN, text_column="abilities"),
        TableSpec("influences", "influence", Influence, russian=_RUSSIAN, text_column="abilities"),
    ),
    settings=Settings,
)
