"""A conflict's sides, scenarios and settings."""

import re
from fractions import Fraction
from typing import Annotated

from pydantic import Field, PlainValidator

from sim.base.errors import Mistake, quoted
from sim.bundled_games.fudge.ladder import HIGHEST, RATINGS, STEP
from sim.bundled_games.fudge.state import MAX_DICE
from sim.content.fields import Id, Model, Name, Switch, one_of, whole
from sim.content.loading import Content, Schema
from sim.content.table_spec import Card, TableSpec

Step = Annotated[int, STEP]
Small = Annotated[int, whole(0, 5)]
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


class Settings(Model):
    scenario: Name = Field("", description="A row of scenarios.csv, whose teams go to the players who name no side")
    terrible: Annotated[int, whole(-HIGHEST, 0)] = Field(-3, description="The standing at which a side drops out")
    negative_results: Annotated[str, one_of("apply", "ignore")] = Field(
        "apply", description="F8: a result below 0 works backwards (apply), or counts as 0 (ignore)"
    )
    spend: Annotated[str, one_of("both", "either")] = Field(
        "both", description="F13: an ordinary action changes both standings, or either one"
    )
    will_rolls: Switch = Field(False, description="F16: if true, a side that would drop out may roll to go on")
    max_rounds: Annotated[int, whole(1, 10_000)] = Field(200, description="F17: rounds before a conflict is unfinished")
    dice: Annotated[int, whole(1, MAX_DICE)] = Field(4, description="Fudge dice in a roll")
    scale: Size = Field(10, description="F3: the size of an ordinary squad")
    numbers_percent: Annotated[int, whole(110, 1000)] = Field(150, description="F3: the numbers that are worth a step")
    front_penalty: Small = Field(1, description="F4: what each front past the first takes from level and standing")
    pure_factor: Small = Field(2, description="F9: how many times a pure action counts its result")
    superb: Annotated[int, whole(-HIGHEST, 99)] = Field(3, description="F11: the least result that is Superb")
    blow_wound: Small = Field(1, description="F11: the wound of a Superb attack")
    improvement: Small = Field(1, description="F11: what a Superb defence adds to the cap, once")
    dropout_wound: Small = Field(1, description="F15: the wound of dropping out at just Terrible")
    will_needs: Annotated[int, whole(-HIGHEST, HIGHEST)] = Field(0, description="F16: what a will roll must reach")
    will_recovery: Annotated[int, whole(1, 5)] = Field(1, description="F16: steps above Terrible at which he goes on")


def numbers_bonus(count: int, settings: Settings) -> int:
    """F3, in exact fractions, since 15 to 10 must be a whole factor of 1.5."""
    ratio, factor = Fraction(count, settings.scale), Fraction(settings.numbers_percent, 100)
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
    Settings,
)
