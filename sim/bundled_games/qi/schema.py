"""Fighters' passports, and the settings of a bout and of a day."""

from typing import Annotated

from sim.bundled_games.qi.state import MAX_HOURS, MAX_QI, MAX_ROUNDS
from sim.frontend.declarations.basics import choice, setting
from sim.frontend.declarations.models import settings_model
from sim.sheets.cell_types import one_of, whole
from sim.sheets.loading import Schema
from sim.sheets.rows.table_spec import Card, TableSpec

WOUNDS = ("none", "minimal", "significant", "light")
HARMS = (*WOUNDS[1:], "unconscious")
UNSEEN_PATHS = ("mind", "feelings", "laughter")

Modifier = Annotated[int, whole(-99, 99)]


class Fighter(Card):
    kind: Annotated[str, one_of("hunter", "okami")]
    rank: Annotated[str, one_of("junior", "senior")]
    attack: Modifier
    defence: Modifier
    path: Annotated[str, one_of(*UNSEEN_PATHS, "steel", "death")] = "steel"
    form: Annotated[str, one_of("human", "part-changed", "beast")] = "human"
    wound: Annotated[str, one_of(*WOUNDS)] = "none"
    qi_spent: Annotated[int, whole(0, MAX_QI)] = 0


class Settings:
    scenario = choice("bout", "One bout, or a day of encounters", ("bout", "day"))
    two_dice = choice("sum", "Whether a senior takes the sum of his dice, or the best", ("sum", "best"))
    after_a_hit = choice(
        "winner_chooses",
        "Q6: after a hit, the winner chooses the order (winner_chooses), or the hitter declares first (hitter_first)",
        ("winner_chooses", "hitter_first"),
    )
    die_sides = setting(6, "Sides of a die", 2, 10)
    junior_dice = setting(1, "Dice that a junior rolls", 1, 3)
    senior_dice = setting(2, "Dice that a senior rolls", 1, 3)
    rounds = setting(3, "Q1: rounds in a bout", 1, MAX_ROUNDS)
    minimal_penalty = setting(0, "Q1: what a minimal wound takes from each roll", 0, 99)
    significant_penalty = setting(1, "Q1: what a significant wound takes from each roll", 0, 99)
    light_penalty = setting(2, "Q1: what a light wound takes from each roll", 0, 99)
    significant_from = setting(2, "Q8: rounds against a fighter that make his damage significant", 1, MAX_ROUNDS)
    light_from = setting(3, "Q8: rounds lost to none that make a light wound, and allow feeding", 1, MAX_ROUNDS)
    shield_bonus = setting(2, "Q9: what a shield adds to its defence", 0, 99)
    initiator_shield_percent = setting(0, "Q9: how often the initiator opens with a shield", 0, 100)
    target_shield_percent = setting(0, "Q9: how often the target has a shield raised", 0, 100)
    surprise_percent = setting(0, "Q10: how often the initiator attacks by surprise", 0, 100)
    answer_percent = setting(70, "Q10: how often a surprise is answered in time", 0, 100)
    answer_unseen_percent = setting(40, "Q10: how often a surprise by an unseen path is answered in time", 0, 100)
    catch_percent = setting(50, "Q12: each pursuer's chance to catch a runaway", 0, 100)
    interruption_percent = setting(0, "Q14: how often a bout is interrupted after a round", 0, 100)
    full_qi = setting(3, "Q21: how many rounds of using qi empty a full store", 1, MAX_QI)
    day_hours = setting(12, "Q22: the length of a day, in hours", 1, MAX_HOURS)
    max_bouts = setting(6, "Q22: the most bouts that a fighter may have in a day", 1, 100)
    minutes_apart = setting(5, "Q22: the fewest minutes between a fighter's bouts", 1, 10000)
    encounters = setting(10, "Mean times that the two sides meet in a day", 0, 60)
    company_percent = setting(25, "How often each other fighter is there when two meet", 0, 100)
    sparring_percent = setting(0, "Q22: the share of bouts that are only sparring", 0, 100)
    rest_minutes = setting(40, "Q23: minutes of rest in which a hunter regains one round's qi", 1, 10000)
    canteen_minutes = setting(60, "Q23: minutes for which an empty okami is away feeding", 1, 10000)
    healing_minutes = setting(120, "Q23: minutes in which a wound heals by one level", 1, 10000)
    feeding_harm = choice(
        "significant", "Q23: what feeding does to a hunter: minimal, significant, light or unconscious", HARMS
    )
    unconscious_minutes = setting(30, "Q23: minutes for which an unconscious hunter is out", 1, 10000)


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
SCHEMA = Schema(
    (TableSpec("fighters", "fighter", Fighter, russian=_RUSSIAN),),
    settings_model(Settings, if_unstored={"interruption_percent": 0}),
)
