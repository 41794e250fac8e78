"""The lines from which `exploit` builds a strategy, and the legal changes that it tries on a build."""

import random
from collections.abc import Sequence

from sim.bundled_games.uprising.kernel.codes import MAX_STAT
from sim.bundled_games.uprising.schema import MAGICS, STATS, STATUS_NAMES, VIRTUES, Fighter, Settings, Spell

_SPREADS = ("2", "4", "8", "1 + (dice >= 4) + 2 * (dice >= 6) + 4 * (dice >= 9)")
_AT_LEAST_ONE = {stat for stat in STATS if Fighter.model_fields[stat].is_required()}  # U1
IDEAS = {
    "action": [
        *(f"if mean_damage > {least}: attack {spread}" for least in (2, 4) for spread in _SPREADS),
        *(f"if chance > 0.5 and not target_helpless: {status} {n}" for status in STATUS_NAMES for n in (1, 4)),
        *(f"if target_health_share < {share} and not potion: heal 4" for share in (0.3, 0.6)),
        *(f"if chance > 0.5: {skill}" for skill in ("steal", "hack", "tame", "vanish")),
        *(f"if round = 1 and dice >= 4: {change} 4" for change in ("raise", "lower")),
        *("revive 4", "if breaking and target_health_share < 0.3: heal", "if mean_damage > 3: throw"),
    ],
    "foe": ["0.1 * target_black_magic", "0.1 * target_white_magic", "-0.02 * target_health", "0.1 * mean_damage"],
    "stance": [
        *(f"if {when}: offensive {n}" for when in ("attacking", "breaking", "foes = 1") for n in (1, 3, 9)),
        *(f"if health_share < 0.5: {stance}" for stance in ("physical 2", "magic 2", "none")),
    ],
    "guard": [f"if health > {times} * target_health: front" for times in (1, 2)],
    "limit": ["call", "if calls > fights_left: call", "if round > 1 and fights_left > 0: hold"],
}


def refitted(
    build: Fighter, spells: Sequence[Spell], skills: Sequence[str], settings: Settings, rng: random.Random
) -> dict[str, str]:
    """The cells of a build with some points moved, or one spell, potion or point of virtue changed."""
    points = {name: getattr(build, name) for name in (*STATS, *VIRTUES)} | dict.fromkeys(skills, 0) | dict(build.skills)
    colour = {spell.id.casefold(): spell.magic for spell in spells}
    in_play = [spell.id.casefold() for spell in spells if spell.copies]
    known = list(build.spells)
    potions = list(build.potions)
    what = rng.choices(("points", "virtue", "spell", "potion"), (12, 1, 3, 1))[0]
    if what == "spell" and known:
        known.remove(rng.choice(known))
    elif what == "potion" and potions and in_play:
        potions[rng.randrange(len(potions))] = rng.choice(in_play)
    else:
        names = VIRTUES if what == "virtue" else (*STATS, *STATS, *skills)
        spare = {name: points[name] - (name in _AT_LEAST_ONE) for name in names}
        source = rng.choice([name for name in names if spare[name]] or names)
        sink = rng.choice(names)
        moved = min(rng.choice((1, 2, 3, MAX_STAT)), spare[source])
        points[source] -= moved
        points[sink] += moved
    for magic in MAGICS:
        own = [name for name in known if colour.get(name) == magic]
        while len(own) > points[magic]:
            forgotten = rng.choice(own)
            own.remove(forgotten)
            known.remove(forgotten)
        while len(own) < points[magic]:
            open_ = [name for name in in_play if colour[name] == magic and own.count(name) < settings.spell_copies]
            if not open_:
                break
            own.append(rng.choice(open_))
            known.append(own[-1])
    return {name: str(points[name]) for name in (*STATS, *VIRTUES)} | {
        "skills": ", ".join(f"{name} {points[name]}" for name in skills if points[name]),
        "spells": " ".join(sorted(known)),
        "potions": " ".join(potions),
        "caster": "mage" if known and build.caster == "no" else build.caster,
    }
