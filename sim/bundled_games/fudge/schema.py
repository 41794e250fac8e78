"""A conflict's sides, scenarios and settings."""

import re
from fractions import Fraction
from typing import Annotated

from pydantic import PlainValidator

from sim.base.errors import Mistake, quoted
from sim.bundled_games.fudge.ladder import HIGHEST, RATINGS, STEP
from sim.bundled_games.fudge.state import MAX_DICE
from sim.frontend.declarations.basics import Setting, choice, setting
from sim.frontend.declarations.models import settings_model
from sim.sheets.cell_types import Id, Name, kind_of, whole
from sim.sheets.loading import Content, Schema
from sim.sheets.rows.table_spec import Card, TableSpec

Step = Annotated[int, STEP]
Size = Annotated[int, whole(1, 1_000_000)]


class Party(Card):
    """What the rulebook calls a side."""

    level: Step
    standing: Step
    initiative: Step = 0
    will: Step = 0
    count: Size = 1
    cover: Annotated[int, whole(0, HIGHEST)] = 0
    level_circumstances: Annotated[int, whole(-HIGHEST, HIGHEST)] = 0
    standing_circumstances: Annotated[int, whole(-HIGHEST, HIGHEST)] = 0
    direction: Name = ""
    target: Id = ""
    ratings: Annotated[tuple[int, ...], RATINGS] = ()


def _teams(value: object) -> tuple[str, ...]:
    text = " ".join(str(value).split())
    teams = tuple(re.sub(r" ?\+ ?", "+", team) for team in re.split(r"(?i) vs\.? ", text))
    if len(teams) < 2 or any(" " in team for team in teams):
        raise Mistake(f"{quoted(value)} is not two or more teams. Write them as in 'squad + dragon vs garrison'.")
    return teams


class Scenario(Card):
    teams: Annotated[tuple[str, ...], PlainValidator(_teams)]


class Settings:
    scenario = Setting(
        "", "A row of scenarios.csv, whose teams go to the players who name no side", reader=kind_of(Party, "name")
    )
    terrible = setting(-3, "The standing at which a side drops out", -HIGHEST, 0)
    negative_results = choice(
        "apply", "F8: a result below 0 works backwards (apply), or counts as 0 (ignore)", ("apply", "ignore")
    )
    spend = choice(
        "both", "F13: whether an action changes both sides' standings, or one of its choice", ("both", "either")
    )
    will_rolls = setting(False, "F16: if true, a side that would drop out may roll to go on")
    max_rounds = setting(200, "F17: rounds before a conflict is unfinished", 1, 10000)
    dice = setting(4, "Fudge dice in a roll", 1, MAX_DICE)
    scale = setting(10, "F3: the size of an ordinary squad", 1, 1000000)
    numbers_percent = setting(150, "F3: the percentage of a squad's size that is worth one step", 110, 1000)
    front_penalty = setting(1, "F4: what each front past the first takes from level and standing", 0, 5)
    pure_factor = setting(2, "F9: how many times a pure action counts its result", 0, 5)
    superb = setting(3, "F11: the least result that is Superb", -HIGHEST, 99)
    blow_wound = setting(1, "F11: the wound of a Superb attack", 0, 5)
    improvement = setting(1, "F11: what a Superb defence adds to the cap, once", 0, 5)
    dropout_wound = setting(1, "F15: the wound of a side that drops out at exactly Terrible", 0, 5)
    will_needs = setting(0, "F16: what a will roll must reach", -HIGHEST, HIGHEST)
    will_recovery = setting(1, "F16: steps above Terrible at which a side goes on after a will roll", 1, 5)


def numbers_bonus(count: int, settings: Settings) -> int:
    """F3, in exact fractions, since 15 to 10 must be a whole factor of 1.5."""
    ratio = Fraction(count, settings.scale)
    factor = Fraction(settings.numbers_percent, 100)
    steps = 0
    while count > 1 and max(ratio, 1 / ratio) >= factor ** (steps + 1):
        steps += 1
    return steps if ratio > 1 else -steps


def scenario_teams(content: Content) -> tuple[str, ...]:
    """Of the scenario that the settings name, if there is such a one."""
    cards = [row.card for row in content.rows_of("scenarios") if row.card]
    return next((card.teams for card in cards if card.id.casefold() == content.settings.scenario.casefold()), ())


_RUSSIAN = {
    "level": "уровень",
    "standing": "положение",
    "initiative": "инициатива",
    "will": "воля",
    "count": "численность",
    "cover": "укрытие",
    "level_circumstances": "поправка к уровню",
    "standing_circumstances": "поправка к положению",
    "direction": "направление",
    "target": "цель",
    "ratings": "оценки",
    "teams": "команды",
}
SCHEMA = Schema(
    (
        TableSpec("sides", "side", Party, russian=_RUSSIAN),
        TableSpec("scenarios", "scenario", Scenario, optional=True, russian=_RUSSIAN),
    ),
    settings_model(Settings),
)
