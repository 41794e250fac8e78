"""From checked tables to the kernel's record."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from sim.bundled_games.uprising import odds
from sim.bundled_games.uprising.checks import UNLESS
from sim.bundled_games.uprising.kernel import codes
from sim.bundled_games.uprising.kernel.codes import MAX_ELEMENTS, PLAIN_MOVES, Deed, Effect
from sim.bundled_games.uprising.kernel.state import Numbers, State
from sim.bundled_games.uprising.schema import (
    CHANGEABLE_STATS,
    MAGICS,
    STARTS,
    STATS,
    STATUS_NAMES,
    VIRTUES,
    Element,
    Fighter,
    Skill,
    Spell,
)
from sim.compile.layout import Packing, blank
from sim.frontend.declarations.models import pack_settings
from sim.sheets.loading import Content

FORMS = ("spell", "potion", "strong potion")


@dataclass(frozen=True)
class Move:
    """A spell, a skill or a plain action. `id` is that of its spell or skill, or a plain action's word."""

    id: str
    name: str
    form: str
    effect: Effect
    deeds: tuple[Deed, ...]
    subject: int = 0
    stat: int = 0
    opposed: int = codes.MAGIC_DEFENCE


@dataclass(frozen=True)
class Wave:
    """The foes of one fight."""

    name: str
    fighters: tuple[Fighter, ...]
    start: str


def _plain_moves() -> list[Move]:
    physical = codes.PHYSICAL_DEFENCE
    magic = codes.MAGIC_DEFENCE
    return [
        Move("melee", "Melee attack", "action", Effect.MELEE, (Deed.MELEE, Deed.ATTACK), 0, codes.MELEE, physical),
        Move("ranged", "Ranged attack", "action", Effect.RANGED, (Deed.RANGED, Deed.ATTACK), 0, codes.RANGED, physical),
        Move("defend_physical", "Full physical defence", "action", Effect.DEFEND, (Deed.DEFEND_PHYSICAL,), physical),
        Move("defend_magic", "Full magic defence", "action", Effect.DEFEND, (Deed.DEFEND_MAGIC,), magic),
        Move("close", "Closing in", "action", Effect.CLOSE, (Deed.CLOSE,)),
        Move("withdraw", "Withdrawing", "action", Effect.WITHDRAW, (Deed.WITHDRAW,)),
    ]


def _spell_moves(spell: Spell, elements: list[str]) -> Iterator[Move]:
    effect = Effect[spell.effect.upper()]
    subject = spell.subject.casefold()
    deeds = [Deed[effect.name]]
    code = 0
    if effect == Effect.ELEMENT:
        deeds.append(Deed.ATTACK)
        code = elements.index(subject)
    elif effect == Effect.STATUS:
        deeds.append(Deed[subject.upper()])
        code = STATUS_NAMES.index(subject)
    elif effect in (Effect.RAISE, Effect.LOWER):
        deeds.append(Deed[f"{effect.name}_{subject.upper()}"])
        code = (codes.RAISED if effect == Effect.RAISE else codes.LOWERED) + CHANGEABLE_STATS.index(subject)
    stat = STATS.index(spell.magic)
    for form in FORMS:
        thrown = effect == Effect.ELEMENT and form != "spell"
        yield Move(spell.id.casefold(), spell.name, form, effect, (Deed.THROW,) if thrown else tuple(deeds), code, stat)


def _skill_moves(skill: Skill, row: int) -> Iterator[Move]:
    details = MAX_ELEMENTS + row, codes.SKILLS + row, STATS.index(skill.opposed_by)
    effect = Effect[skill.effect.upper()]
    yield Move(skill.id.casefold(), skill.name, "skill", effect, (Deed[effect.name],), *details)
    if effect == Effect.VANISH:
        yield Move(skill.id.casefold(), f"{skill.name} (to flee)", "skill", Effect.FLEE, (Deed.FLEE,), *details)


def _is_among(types: frozenset[str], entries: Sequence[str]) -> bool:
    return any(kind in types and types.isdisjoint(unless) for kind, *unless in (e.split(UNLESS) for e in entries))


def affinity(element: Element, types: frozenset[str]) -> int:
    """U16: strong and weak together cancel, and no effect overrides all."""
    if not element.copies:
        return codes.NORMAL
    if _is_among(types, element.no_effect):
        return codes.NO_EFFECT
    is_strong = _is_among(types, element.strong_against)
    if is_strong == _is_among(types, element.weak_against):
        return codes.NORMAL
    return codes.DOUBLED if is_strong else codes.HALVED


class Packer:
    def __init__(self, content: Content) -> None:
        self._settings = content.settings
        self._skills = [row.card for row in content.rows_of("skills")]
        self._elements = [row.card for row in content.rows_of("elements")]
        spells = [row.card for row in content.rows_of("spells")]
        elements = [element.id.casefold() for element in self._elements]
        self.moves = [
            *_plain_moves(),
            *(move for spell in spells for move in _spell_moves(spell, elements)),
            *(move for row, skill in enumerate(self._skills) for move in _skill_moves(skill, row)),
        ]
        out = {card.id.casefold() for card in (*spells, *self._skills) if not card.copies}
        self._numbers: dict[tuple[str, str], list[int]] = {}
        for number, move in enumerate(self.moves):
            if move.form == "action" or move.id not in out:
                self._numbers.setdefault((move.id, move.form), []).append(number)
        self._affinities = cache(self._affinities_of)

    def known_by(self, fighter: Fighter) -> list[tuple[int, int]]:
        """List his moves, each with its bonus. A weapon, a spell or a skill needs a point in its stat."""
        held = [(deed.name.lower(), "action", 0) for deed in PLAIN_MOVES if deed != Deed.RANGED or fighter.ranged]
        held += [(name, "spell", (n - 1) * self._settings.copy_dice) for name, n in Counter(fighter.spells).items()]
        held += [(name, "skill", points) for name, points in fighter.skills if points]
        held += [(name, "potion", 0) for name in fighter.potions]
        held += [(name, "strong potion", 0) for name in fighter.strong_potions]
        known = [(move, bonus) for name, form, bonus in held for move in self._numbers.get((name, form), ())]
        uncastable = {STATS.index(magic) for magic in MAGICS if not getattr(fighter, magic)}
        return [(m, b) for m, b in known if self.moves[m].form != "spell" or self.moves[m].stat not in uncastable]

    def _affinities_of(self, types: frozenset[str]) -> list[int]:
        elements = [affinity(element, types) for element in self._elements]
        skills = [codes.NORMAL * (not skill.works_on or _is_among(types, skill.works_on)) for skill in self._skills]
        return [*elements, *[0] * (MAX_ELEMENTS - len(elements)), *skills, *[0] * (codes.MAX_SKILLS - len(skills))]

    def pack_rules(self) -> np.ndarray:
        states = blank(State)
        settings = self._settings
        s = Packing(states)
        pack_settings(s, settings, vars(Numbers))
        margins = settings.status_margin, settings.doom_margin
        tables = odds.tables(settings.die_sides, settings.success_from, settings.base_damage, *margins)
        for name, table in tables.items():
            s[name] = table
        potion_dice = {"potion": settings.potion_dice, "strong potion": settings.strong_potion_dice}
        for name in ("effect", "subject", "stat", "opposed"):
            s[f"move_{name}"][: len(self.moves)] = [getattr(move, name) for move in self.moves]
        s.move_potion[: len(self.moves)] = [potion_dice.get(move.form, 0) for move in self.moves]
        s.move_deeds[: len(self.moves)] = [sum(1 << deed for deed in move.deeds) for move in self.moves]
        return states

    def pack_cast(self, s: Any, party: Sequence[Fighter], waves: Sequence[Wave]) -> None:
        s.fight_count = len(waves)
        s.cast_from[1] = len(party)
        for fight, wave in enumerate(waves):
            s.cast_from[fight + 2] = s.cast_from[fight + 1] + len(wave.fighters)
            s.fight_start[fight] = STARTS.index(wave.start or self._settings.start)
        for role, fighter in enumerate(cast_of(party, waves)):
            known = self.known_by(fighter)
            types = frozenset(fighter.all_types)
            s.cast_stats[role] = [getattr(fighter, stat) for stat in STATS]
            s.cast_virtues[role] = [getattr(fighter, virtue) for virtue in VIRTUES]
            s.cast_known_count[role] = len(known)
            s.cast_known[role, : len(known)] = [move for move, _ in known]
            s.cast_bonus[role, : len(known)] = [bonus for _, bonus in known]
            s.affinity[role] = self._affinities(types), self._affinities(types | {"petrified"})


def cast_of(party: Sequence[Fighter], waves: Sequence[Wave]) -> list[Fighter]:
    return [*party, *(fighter for wave in waves for fighter in wave.fighters)]
