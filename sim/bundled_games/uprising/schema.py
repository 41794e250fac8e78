"""The uprising's tables and settings."""

import re
from typing import Annotated

from pydantic import Field, PlainValidator

from sim.base.errors import Mistake, quoted
from sim.bundled_games.uprising.kernel.codes import MAX_STAT, OWN_POTIONS
from sim.content.fields import ID_PATTERN, Id, Ids, Model, one_of, whole, whole_number
from sim.content.loading import Schema
from sim.content.table_spec import Card, TableSpec

# These are in the order of the kernel's numbers.
STATS = (
    "melee", "ranged", "physical_defence", "magic_defence", "initiative", "white_magic", "black_magic", "vitality",
    "limit",
)  # fmt: skip
CHANGEABLE_STATS = (*STATS[:5], "magic")
STATUS_NAMES = ("doom", "petrify", "sleep", "confusion", "silence", "blind", "poison")
VIRTUES = ("courage", "compassion", "conviction")
STARTS = ("near", "engaged", "distant")
WHITE_EFFECTS = ("heal", "revive", "raise", "cleanse")

Stat = Annotated[int, whole(0, MAX_STAT)]
NeededStat = Annotated[int, whole(1, MAX_STAT)]
Small = Annotated[int, whole(0, 10)]
Few = Annotated[int, whole(1, 10)]
Amount = Annotated[int, whole(0, 100)]
Start = Annotated[str, one_of(*STARTS)]


def _skill_points(value: object) -> tuple[tuple[str, int], ...]:
    pair = rf"[\s,;]*({ID_PATTERN})[\s:=]+([-+−]?\d[\d.]*)[\s,;]*"
    if not re.fullmatch(f"(?>{pair})*", text := str(value).casefold()):
        raise Mistake(f"{quoted(value)} is not a list of skills with points. Write it as in 'steal 3, vanish 2'.")
    points = [(name, whole_number(number, 0, MAX_STAT)) for name, number in re.findall(pair, text)]
    if len(dict(points)) < len(points):
        raise Mistake(f"{quoted(value)} names a skill twice. Add its points together.")
    return tuple(points)


class Fighter(Card):
    """A build or a monster."""

    melee: NeededStat
    ranged: Stat = 0
    physical_defence: NeededStat
    magic_defence: NeededStat
    vitality: NeededStat
    initiative: Stat = 0
    white_magic: Stat = 0
    black_magic: Stat = 0
    limit: Stat = 0
    skills: Annotated[tuple[tuple[str, int], ...], PlainValidator(_skill_points)] = ()
    caster: Annotated[str, one_of("no", "mage", "magical-girl", "genomon", "emulator")] = "no"
    spells: Ids = ()
    potions: Ids = ()
    strong_potions: Ids = ()
    courage: Small = 0
    compassion: Small = 0
    conviction: Small = 0
    types: Ids = ()

    @property
    def all_types(self) -> set[str]:
        """U6: magical girls are light."""
        return set(self.types) | {"magical-girl": {"light"}, "genomon": {"genomon"}}.get(self.caster, set())


class Spell(Card):
    effect: Annotated[str, one_of(*WHITE_EFFECTS, "element", "status", "lower")]
    subject: Id = ""


class Skill(Card):
    effect: Annotated[str, one_of("steal", "hack", "tame", "vanish")]
    opposed_by: Annotated[str, one_of(*STATS[:7])]
    works_on: Ids = ()


class Element(Card):
    strong_against: Ids = ()
    weak_against: Ids = ()
    no_effect: Ids = ()


class Encounter(Card):
    monsters: Ids
    start: Annotated[str, one_of(*STARTS)] = ""


class Chapter(Card):
    encounters: Ids


class Settings(Model):
    build_points: Annotated[int, whole(4, 500)] = Field(27, description="U1: points in a build")
    spell_copies: Annotated[int, whole(1, 5)] = Field(3, description="U3: how many times a spell may be taken")
    virtue_points: Annotated[int, whole(0, 30)] = Field(3, description="U4: points in the virtues")
    potion_places: Annotated[int, whole(0, OWN_POTIONS)] = Field(5, description="U5: potions that a build carries")
    strong_potion_places: Few = Field(2, description="U5: how many of those a strong one takes")
    start: Start = Field("near", description="U8: near, engaged or distant, unless the encounter says")
    engaged_penalty: Small = Field(2, description="U8: dice that a ranged attack loses while engaged")
    behind_bonus: Small = Field(2, description="U8: dice that an attack from behind gains")
    doubling_penalty: Small = Field(1, description="U11: dice lost for each doubling of the targets")
    break_actions: Annotated[int, whole(1, 5)] = Field(2, description="U12: actions in a limit break")
    break_points: Amount = Field(10, description="U12: limit points for a break, less the limit")
    break_wounds: Annotated[int, whole(0, 9999)] = Field(20, description="U12: wounds for a break, with no limit")
    wounds_per_limit: Small = Field(2, description="U12: what each point of limit takes from that")
    courage_percent: Amount = Field(50, description="U12: the share of health at which courage is tested")
    story_tests: Small = Field(2, description="U12: tests of each virtue between fights")
    max_rounds: Annotated[int, whole(1, 1000)] = Field(100, description="U13: rounds before a fight is unfinished")
    die_sides: Annotated[int, whole(2, 100)] = Field(10, description="U14: sides of a die")
    success_from: Annotated[int, whole(1, 100)] = Field(7, description="U14: the lowest face that is a success")
    base_damage: Amount = Field(2, description="U15: a hit's damage, before the difference in successes")
    base_health: Amount = Field(4, description="U15: health, before vitality")
    health_per_vitality: Annotated[int, whole(1, 100)] = Field(4, description="U15: health for a point of vitality")
    copy_dice: Small = Field(2, description="U16: dice for each further copy of a spell")
    potion_dice: Annotated[int, whole(1, 100)] = Field(4, description="U16: dice of a potion")
    strong_potion_dice: Annotated[int, whole(1, 100)] = Field(7, description="U16: dice of a strong potion")
    base_turns: Small = Field(1, description="U17: turns that an effect lasts, before the difference in successes")
    doom_margin: Few = Field(3, description="U17: successes over the defence that doom needs")
    doom_turns: Few = Field(3, description="U17: the victim's turns before doom strikes")
    base_healing: Amount = Field(2, description="U17: health that healing restores, before successes")
    healing_per_success: Amount = Field(2, description="U17: and for each success")
    base_revival: Annotated[int, whole(1, 100)] = Field(1, description="U17: health on revival, before successes")
    poison_damage: Amount = Field(2, description="U18: health that poison costs a turn")
    petrify_defence: Small = Field(3, description="U18: what petrify adds to physical defence")
    stat_step: Small = Field(2, description="U18: how far raising or lowering moves a stat")
    great_margin: Few = Field(3, description="U18: the margin that takes a weapon or wins a target over")
    weapon_penalty: Small = Field(2, description="U18: dice that an attack loses with its weapon")


_RUSSIAN = {
    "melee": "ближний бой",
    "ranged": "дальний бой",
    "physical_defence": "физическая защита",
    "magic_defence": "магическая защита",
    "vitality": "живучесть",
    "initiative": "инициатива",
    "white_magic": "белая магия",
    "black_magic": "чёрная магия",
    "limit": "лимит",
    "skills": "умения",
    "caster": "заклинатель",
    "spells": "заклинания",
    "potions": "зелья",
    "strong_potions": "мощные зелья",
    "courage": "храбрость",
    "compassion": "сострадание",
    "conviction": "принципиальность",
    "types": "типы",
    "effect": "действие, эффект",
    "subject": "предмет",
    "opposed_by": "против",
    "works_on": "действует на",
    "strong_against": "эффективна против",
    "weak_against": "неэффективна против",
    "no_effect": "не действует на",
    "monsters": "монстры",
    "start": "начало",
    "encounters": "столкновения",
}
SCHEMA = Schema(
    tables=(
        TableSpec("builds", "build", Fighter, russian=_RUSSIAN),
        TableSpec("monsters", "monster", Fighter, russian=_RUSSIAN),
        TableSpec("spells", "spell", Spell, russian=_RUSSIAN),
        TableSpec("skills", "skill", Skill, russian=_RUSSIAN),
        TableSpec("elements", "element", Element, russian=_RUSSIAN),
        TableSpec("encounters", "encounter", Encounter, russian=_RUSSIAN),
        TableSpec("chapters", "chapter", Chapter, russian=_RUSSIAN),
    ),
    settings=Settings,
)
