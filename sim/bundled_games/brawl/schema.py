"""The brawl's three tables and its settings."""

from typing import Annotated, Any

from pydantic import PlainValidator

from sim.base.errors import Mistake
from sim.bundled_games.brawl.kernel.codes import MAX_AMOUNT, MAX_ATTACK_DIE, MAX_DICE, MAX_DRAWS, MAX_GANGS
from sim.frontend.declarations.basics import Setting, choice, setting
from sim.frontend.declarations.models import settings_model
from sim.sheets.cell_types import Ids, choices_in, whole
from sim.sheets.loading import Schema
from sim.sheets.rows.table_spec import Card, TableSpec

KIND_NAMES = ("punch", "chair", "force")
SYMBOL_NAMES = (*KIND_NAMES, "beer", "luck")

Amount = Annotated[int, whole(0, MAX_AMOUNT)]
Value = Annotated[int, whole(-MAX_AMOUNT, MAX_AMOUNT)]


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


class Settings:
    players = setting(4, "Players, when no --player is given", 2, MAX_GANGS)
    mana_to_win = setting(20, "B24: mana needed for a claim", 0, 1000000)
    max_rounds = setting(200, "B25: rounds before a game is unfinished", 1, 10000)
    empty_gang = choice(
        "skip",
        "B13: a punch or chair passes over a leaderless gang (skip) or has no target (blocks)",
        ("skip", "blocks"),
    )
    prize_shortfall = choice(
        "lost", "B18: the part of a prize that the victim's gang lacks is lost, or paid all the same", ("lost", "paid")
    )
    knockout_takes = choice(
        "prize",
        "B18: a knock-out costs the victim's gang the prize, or also the last blow's damage (prize_and_damage)",
        ("prize", "prize_and_damage"),
    )
    claim_needs_mana = setting(False, "B24: if true, a claimant must still have the mana when he would win")
    ask_again = setting(True, "B20: if true, a card that waits for a lethal blow is asked again when the blow changes")
    claim_rounds = setting(1, "B24: further rounds that a claimant must last", 0, 100)
    opening_cards = setting(2, "B2: brawl cards drawn with the first leader", 0, MAX_DRAWS)
    extra_tries = setting(1, "B3: further cards drawn when a henchman finds no home", 0, MAX_DRAWS)
    luck_cards = setting(1, "B9: brawl cards drawn by Luck", 0, MAX_DRAWS)
    replacement_cards = setting(1, "B21: brawl cards drawn with a new leader", 0, MAX_DRAWS)
    dice = setting(6, "B7: how many d6 there are", 1, MAX_DICE)
    faces: Any = Setting(
        "beer chair punch punch force luck", "B7: what a d6 means, from 1 to 6", reader=PlainValidator(_faces)
    )
    luck_needs = setting(3, "B8: banked dice needed for Luck", 1, MAX_DICE)
    beer_needs = setting(3, "B8: banked dice needed for Beer", 1, MAX_DICE)
    dice_for_leader = setting(2, "B12: dice of a kind needed to attack a leader", 1, MAX_DICE)
    attack_die = setting(20, "B15: sides of the attack die", 2, MAX_ATTACK_DIE)
    miss_up_to = setting(1, "B15: the highest roll of the attack die that always misses", 0, 99)
    critical_bonus = setting(1, "B15: what the attack die's top face adds", 0, MAX_AMOUNT)
    block_from = setting(3, "B16: the smallest attack that the target tries to block", 0, MAX_AMOUNT)
    adventurer_blocks_on = setting(5, "B16: the lowest d6 with which an adventurer blocks; 7 is never", 1, 7)
    henchman_blocks_on = setting(6, "B16: the lowest d6 with which a henchman blocks; 7 is never", 1, 7)
    henchman_prize = setting(2, "B17: mana for knocking out a henchman", 0, MAX_AMOUNT)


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
    settings=settings_model(Settings, if_unstored={"ask_again": False}),
)
