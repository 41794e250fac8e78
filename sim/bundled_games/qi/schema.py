"""Fighters' passports, and the settings of a bout and of a day."""

from typing import Annotated

from pydantic import Field

from sim.bundled_games.qi.state import MAX_HOURS, MAX_QI, MAX_ROUNDS
from sim.content.fields import Model, one_of, whole
from sim.content.loading import Schema
from sim.content.table_spec import Card, TableSpec

WOUNDS = ("none", "minimal", "significant", "light")
HARMS = (*WOUNDS[1:], "unconscious")
UNSEEN_PATHS = ("mind", "feelings", "laughter")

Modifier = Annotated[int, whole(-99, 99)]
Penalty = Annotated[int, whole(0, 99)]
Percent = Annotated[int, whole(0, 100)]
Minutes = Annotated[int, whole(1, 10_000)]
Rounds = Annotated[int, whole(1, MAX_ROUNDS)]
Dice = Annotated[int, whole(1, 3)]


class Fighter(Card):
    kind: Annotated[str, one_of("hunter", "okami")]
    rank: Annotated[str, one_of("junior", "senior")]
    attack: Modifier
    defence: Modifier
    path: Annotated[str, one_of(*UNSEEN_PATHS, "steel", "death")] = "steel"
    form: Annotated[str, one_of("human", "part-changed", "beast")] = "human"
    wound: Annotated[str, one_of(*WOUNDS)] = "none"
    qi_spent: Annotated[int, whole(0, MAX_QI)] = 0


class Settings(Model):
    scenario: Annotated[str, one_of("bout", "day")] = Field("bout", description="One bout, or a day of encounters")
    two_dice: Annotated[str, one_of("sum", "best")] = Field(
        "sum", description="A senior's dice: their sum, or the best"
    )
    after_a_hit: Annotated[str, one_of("winner_chooses", "hitter_first")] = Field(
        "winner_chooses", description="Q6: after a hit the winner_chooses who declares first, or it is hitter_first"
    )
    die_sides: Annotated[int, whole(2, 10)] = Field(6, description="Sides of a die")
    junior_dice: Dice = Field(1, description="Dice that a junior rolls")
    senior_dice: Dice = Field(2, description="Dice that a senior rolls")
    rounds: Rounds = Field(3, description="Q1: rounds in a bout")
    minimal_penalty: Penalty = Field(0, description="Q1: taken from each roll with a minimal wound")
    significant_penalty: Penalty = Field(1, description="Q1: the same with a significant one")
    light_penalty: Penalty = Field(2, description="Q1: the same with a light one")
    significant_from: Rounds = Field(2, description="Q8: rounds against a fighter that make his damage significant")
    light_from: Rounds = Field(3, description="Q8: rounds lost to none that make a light wound, and allow feeding")
    shield_bonus: Penalty = Field(2, description="Q9: what a shield adds to its defence")
    initiator_shield_percent: Percent = Field(0, description="Q9: how often the initiator opens with a shield")
    target_shield_percent: Percent = Field(0, description="Q9: how often the other has one raised")
    surprise_percent: Percent = Field(0, description="Q10: how often the initiator attacks by surprise")
    answer_percent: Percent = Field(70, description="Q10: how often a surprise is answered in time")
    answer_unseen_percent: Percent = Field(40, description="Q10: the same against an unseen path")
    catch_percent: Percent = Field(50, description="Q12: each pursuer's chance to catch a runaway")
    full_qi: Annotated[int, whole(1, MAX_QI)] = Field(3, description="Q21: the rounds that empty full qi")
    day_hours: Annotated[int, whole(1, MAX_HOURS)] = Field(12, description="Q22: the length of a day")
    max_bouts: Annotated[int, whole(1, 100)] = Field(6, description="Q22: bouts that a fighter may have in it")
    minutes_apart: Minutes = Field(5, description="Q22: the least time between his bouts")
    encounters: Annotated[int, whole(0, 60)] = Field(10, description="Mean times that the two sides meet in a day")
    company_percent: Percent = Field(25, description="The chance that each other fighter is there too")
    sparring_percent: Percent = Field(0, description="Q22: the share of bouts that are only sparring")
    rest_minutes: Minutes = Field(40, description="Q23: rest in which a hunter regains one round's qi")
    canteen_minutes: Minutes = Field(60, description="Q23: time that an empty okami is away feeding")
    healing_minutes: Minutes = Field(120, description="Q23: time in which a wound heals by one level")
    feeding_harm: Annotated[str, one_of(*HARMS)] = Field(
        "significant", description="Q23: what feeding does to a hunter: minimal, significant, light or unconscious"
    )
    unconscious_minutes: Minutes = Field(30, description="Q23: how long an unconscious hunter is out")


_RUSSIAN = {
    "kind": "вид",
    "rank": "ранг",
    "attack": "атака",
    "defence": "защита",
    "path": "путь",
    "form": "облик, форма",
    "wound": "рана",
    "qi_spent": "потрачено ци",
}
SCHEMA = Schema((TableSpec("fighters", "fighter", Fighter, russian=_RUSSIAN),), Settings)
