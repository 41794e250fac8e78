"""The uprising's tables and settings."""

import re
from typing import Annotated

from pydantic import PlainValidator

from sim.base.errors import Mistake, quoted
from sim.bundled_games.uprising.kernel.codes import MAX_STAT, OWN_POTIONS
from sim.frontend.declarations.basics import choice, setting
from sim.frontend.declarations.models import settings_model
from sim.sheets.cell_types import ID_PATTERN, Id, Ids, one_of, whole, whole_number
from sim.sheets.loading import Schema
from sim.sheets.rows.table_spec import Card, TableSpec

# These are in the order of the kernel's numbers.
STATS = (
    "melee", "ranged", "physical_defence", "magic_defence", "initiative", "white_magic", "black_magic", "vitality",
    "limit",
)  # fmt: skip
CHANGEABLE_STATS = (*STATS[:5], "magic")
STATUS_NAMES = ("doom", "petrify", "sleep", "confusion", "silence", "blind", "poison")
VIRTUES = ("courage", "compassion", "conviction")
STARTS = ("near", "engaged", "distant")
MAGICS = ("white_magic", "black_magic")
_WHITE_EFFECTS = ("heal", "revive", "raise", "cleanse")

Stat = Annotated[int, whole(0, MAX_STAT)]
NeededStat = Annotated[int, whole(1, MAX_STAT)]
Small = Annotated[int, whole(0, 10)]


def _skill_points(value: object) -> tuple[tuple[str, int], ...]:
    pair = rf"[\s,;]*({ID_PATTERN})[\s:=]+([-+−]?\d[\d.]*)[\s,;]*"
    text = str(value).casefold()
    if not re.fullmatch(f"(?>{pair})*", text):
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
    effect: Annotated[str, one_of(*_WHITE_EFFECTS, "element", "status", "lower")]
    subject: Id = ""

    @property
    def magic(self) -> str:
        """U3: the stat that casts it."""
        return "white_magic" if self.effect in _WHITE_EFFECTS else "black_magic"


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


class Settings:
    build_points = setting(27, "U1: points in a build", 4, 500)
    spell_copies = setting(3, "U3: how many times a spell may be taken", 1, 5)
    virtue_points = setting(3, "U4: points in the virtues", 0, 30)
    potion_places = setting(5, "U5: potions that a build carries", 0, OWN_POTIONS)
    strong_potion_places = setting(2, "U5: how many of a build's places for potions a strong one takes", 1, 10)
    default_bot = choice("veteran", "Who plays when no --player names a strategy", ("tactician", "veteran"))
    start = choice("near", "U8: how far apart the sides begin, where an encounter does not say", STARTS)
    engaged_penalty = setting(2, "U8: dice that a ranged attack loses while engaged", 0, 10)
    behind_bonus = setting(2, "U8: dice that an attack from behind gains", 0, 10)
    doubling_penalty = setting(1, "U11: dice lost for each doubling of the targets", 0, 10)
    break_actions = setting(2, "U12: actions in a limit break", 1, 5)
    break_points = setting(10, "U12: the points of virtue that give a limit break at a limit of 0", 0, 100)
    break_wounds = setting(20, "U12: the wounds that give a limit break at a limit of 0", 0, 9999)
    wounds_per_limit = setting(2, "U12: how many fewer wounds a break needs for each point of limit", 0, 10)
    courage_percent = setting(50, "U12: the share of health at which courage is tested", 0, 100)
    story_tests = setting(2, "U12: tests of each virtue between fights", 0, 10)
    max_rounds = setting(100, "U13: rounds before a fight is unfinished", 1, 1000)
    die_sides = setting(10, "U14: sides of a die", 2, 100)
    success_from = setting(7, "U14: the lowest face that is a success", 1, 100)
    base_damage = setting(2, "U15: a hit's damage, before the difference in successes", 0, 100)
    base_health = setting(4, "U15: health, before vitality", 0, 100)
    health_per_vitality = setting(4, "U15: health for a point of vitality", 1, 100)
    copy_dice = setting(2, "U16: dice for each further copy of a spell", 0, 10)
    potion_dice = setting(4, "U16: dice of a potion", 1, 100)
    strong_potion_dice = setting(7, "U16: dice of a strong potion", 1, 100)
    base_turns = setting(1, "U17: turns that an effect lasts, before the difference in successes", 0, 10)
    status_margin = setting(2, "U17: successes over the defence that a status needs, other than doom", 1, 10)
    doom_margin = setting(3, "U17: successes over the defence that doom needs", 1, 10)
    doom_turns = setting(3, "U17: the victim's turns before doom strikes", 1, 10)
    base_healing = setting(2, "U17: health that healing restores, before successes", 0, 100)
    healing_per_success = setting(2, "U17: health that healing restores for each success", 0, 100)
    base_revival = setting(1, "U17: health on revival, before successes", 1, 100)
    poison_damage = setting(2, "U18: health that poison costs a turn", 0, 100)
    petrify_defence = setting(3, "U18: what petrify adds to physical defence", 0, 10)
    stat_step = setting(2, "U18: how far raising or lowering moves a stat", 0, 10)
    great_margin = setting(3, "U18: the margin that takes a weapon or wins a target over", 1, 10)
    weapon_penalty = setting(2, "U18: dice that an attack loses once the weapon has been taken", 0, 10)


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
    settings=settings_model(Settings, if_unstored={"default_bot": "tactician", "status_margin": 1}),
)
