"""The duel's fighters and settings."""

from typing import Annotated

from pydantic import Field

from sim.content.fields import Model, one_of, some_of, whole
from sim.content.loading import Schema
from sim.content.table_spec import Card, TableSpec

FACE_NAMES = ("pipe", "fist", "tomahawk", "knives", "both")
TRAITS = ("iron_fist", "master_knives", "no_peace")


class Fighter(Card):
    modifier: Annotated[int, whole(-99, 99)]
    traits: Annotated[tuple[str, ...], some_of(*TRAITS)] = ()


class Settings(Model):
    sixth_face: Annotated[str, one_of(*FACE_NAMES)] = Field("both", description="P1: the combat die's sixth face")
    lost_tomahawk: Annotated[str, one_of("no_effect", "disarms")] = Field(
        "no_effect", description="P4: a miss in the dance has no_effect in the clash, or disarms"
    )
    pipe_vs_iron_fist: Annotated[str, one_of("fist", "peace")] = Field(
        "fist", description="P8: against a pipe the iron fist wins, or there is peace"
    )
    master_knives_vs_both: Annotated[str, one_of("knives", "both")] = Field(
        "knives", description="P10: which wins, a master's knives or both"
    )
    places: Annotated[int, whole(4, 12)] = Field(4, description="P2: places round the pillar, an even number")
    laps: Annotated[int, whole(0, 50)] = Field(3, description="P3: laps of the dance")
    throw_die: Annotated[int, whole(2, 20)] = Field(6, description="P5: sides of the dice rolled for a throw")
    max_moves: Annotated[int, whole(1, 1000)] = Field(100, description="P6: turns after the dance before a standoff")
    max_exchanges: Annotated[int, whole(1, 10_000)] = Field(1000, description="P15: exchanges before a standoff")


_RUSSIAN = {"modifier": "модификатор", "traits": "черты, особенности"}
SCHEMA = Schema((TableSpec("fighters", "fighter", Fighter, russian=_RUSSIAN),), Settings)
