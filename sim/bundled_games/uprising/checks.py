"""What must hold across the tables: that every name is known, and that builds keep to U1 to U5."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from sim.base.errors import Place, Problems, closest, hint, quoted
from sim.bundled_games.uprising.kernel.codes import (
    MAX_ELEMENTS,
    MAX_FIGHTS,
    MAX_PARTY,
    MAX_SKILLS,
    MAX_SPELLS,
    OWN_POTIONS,
    OWN_SKILLS,
    OWN_SPELLS,
)
from sim.bundled_games.uprising.schema import (
    CHANGEABLE_STATS,
    STATS,
    STATUS_NAMES,
    VIRTUES,
    Fighter,
    Settings,
    Spell,
)
from sim.sheets.loading import Content
from sim.sheets.rows.tables import Row

UNLESS = "-unless-"
MAX_TYPES = 4096
_MOST_DOUBTS = 50  # About types, since each takes a search.
_TYPE_LISTS = ("strong_against", "weak_against", "no_effect", "works_on")
# (column, what it is, how much is spent, how much there is, and the setting or stat that says so)
Budget = tuple[str, str, int, int, str]


def check_content(content: Content, problems: Problems) -> list[str]:
    """Returns doubts about what is legal, but probably not meant."""
    if not content.whole:
        return []
    types = len({kind for row in content.rows for kind in _types_in(row, ("types", *_TYPE_LISTS))})
    if types > MAX_TYPES:
        problems.add(Place(content.source), f"names {types} types in all, and the limit is {MAX_TYPES}. Merge some.")
        return []
    for name, most in (("spells", MAX_SPELLS), ("elements", MAX_ELEMENTS), ("skills", MAX_SKILLS)):
        if len(content.rows_of(name)) > most:
            problems.add(Place(content.tables[name].shown), f"has more than {most} rows. Take some out.")
    settings = content.settings
    if settings.success_from > settings.die_sides:
        place = content.setting_places.get("success_from") or content.setting_places["die_sides"]
        problems.add(place, f"no face of a d{settings.die_sides} reaches {settings.success_from}. Change one of them.")
    ids = {name: [row.text("id").casefold() for row in table.rows] for name, table in content.tables.items()}
    spells = {row.card.id.casefold(): row.card for row in content.rows_of("spells") if row.card}
    doubts = []
    for row in content.rows:
        if not row.card:
            continue
        _check_names(row, ids, problems)
        if row.spec.kind == "spell":
            _check_subject(row, ids["elements"], problems)
        elif isinstance(row.card, Fighter):
            _check_fighter(row, settings, problems)
            doubts += _uncastable(row.card, spells)
            if row.spec.kind == "build" and spells.keys() >= set(row.card.spells):
                doubts += _check_build(row, spells, settings, Problems() if content.what_if else problems)
    return doubts + list(_unknown_types(content))


def _types_in(row: Row, columns: Sequence[str]) -> list[str]:
    entries = (entry for name in columns for entry in getattr(row.card, name, ()))
    return [kind for entry in entries for kind in entry.split(UNLESS)]


def _check_names(row: Row, ids: Mapping[str, list[str]], problems: Problems) -> None:
    named = {
        "spells": ("spell", ids["spells"]),
        "potions": ("spell", ids["spells"]),
        "strong_potions": ("spell", ids["spells"]),
        "skills": ("skill", ids["skills"]),
        "monsters": ("monster or build", ids["monsters"] + ids["builds"]),
        "encounters": ("encounter", ids["encounters"]),
    }
    for column, (what, known) in named.items():
        entries = getattr(row.card, column, ())
        for name in dict(entries) if column == "skills" else dict.fromkeys(entries):
            if name not in known:
                problems.add(row.at(column), f"there is no {what} {quoted(name)}. {hint(name, known)}")
    for column in _TYPE_LISTS:
        if {"unless", "not"} & set(getattr(row.card, column, ())):
            problems.add(row.at(column), "each word is a type. Join an exception up, as in 'water-unless-swimming'.")
    for column, most in (("monsters", MAX_PARTY), ("encounters", MAX_FIGHTS)):
        if hasattr(row.card, column) and not 1 <= len(getattr(row.card, column)) <= most:
            problems.add(row.at(column), f"it names {len(getattr(row.card, column))} {column}. Name from 1 to {most}.")


def _check_subject(row: Row, elements: list[str], problems: Problems) -> None:
    effect = row.card.effect
    subject = row.card.subject.casefold()
    subjects = {"element": elements, "status": STATUS_NAMES, "raise": CHANGEABLE_STATS, "lower": CHANGEABLE_STATS}
    if effect not in subjects:
        if subject:
            problems.add(row.at("subject"), f"a spell that does '{effect}' has no subject. Leave it empty.")
    elif effect in ("raise", "lower") and subject in STATS[5:]:
        fix = "Write 'magic' for the two together." if "magic" in subject else "Choose another stat."
        problems.add(row.at("subject"), f"rule U3 lets no spell {effect} {subject}. {fix}")
    elif subject not in subjects[effect]:
        problems.add(
            row.at("subject"), f"{quoted(subject)} is not a subject for this effect. {hint(subject, subjects[effect])}"
        )


def _check_fighter(row: Row, settings: Settings, problems: Problems) -> None:
    card = row.card
    for name, copies in Counter(card.spells).items():
        if copies > settings.spell_copies:
            problems.add(
                row.at("spells"), f"{quoted(name)} is there {copies} times. Rule U3 allows {settings.spell_copies}."
            )
    held = {"spells": set(card.spells), "potions": card.potions + card.strong_potions, "skills": card.skills}
    for column, most in (("spells", OWN_SPELLS), ("potions", OWN_POTIONS), ("skills", OWN_SKILLS)):
        if len(held[column]) > most:
            problems.add(row.at(column), f"a fighter has at most {most} {column}. Take some out.")


def _uncastable(fighter: Fighter, spells: Mapping[str, Spell]) -> list[str]:
    known = [name for name in dict.fromkeys(fighter.spells) if name in spells]
    names = ", ".join(name for name in known if not getattr(fighter, spells[name].magic))
    return [f"{quoted(fighter.id)} cannot cast {names}, having no magic of that colour."] if names else []


def _budgets(build: Fighter, spells: Mapping[str, Spell], settings: Settings) -> list[Budget]:
    points = sum(getattr(build, stat) for stat in STATS) + sum(dict(build.skills).values())
    virtues = sum(getattr(build, virtue) for virtue in VIRTUES)
    white = sum(spells[name].magic == "white_magic" for name in build.spells)
    places = len(build.potions) + settings.strong_potion_places * len(build.strong_potions)
    return [
        ("", "points in stats and skills (U1)", points, settings.build_points, "build_points"),
        ("spells", "white spells (U3)", white, build.white_magic, "its white_magic"),
        ("spells", "black spells (U3)", len(build.spells) - white, build.black_magic, "its black_magic"),
        ("", "points in virtues (U4)", virtues, settings.virtue_points, "virtue_points"),
        ("potions", "places for potions (U5)", places, settings.potion_places, "potion_places"),
    ]


def _check_build(row: Row, spells: Mapping[str, Spell], settings: Settings, problems: Problems) -> list[str]:
    """Spending too much is a fault. Spending too little is only odd."""
    build = row.card
    unspent = []
    if build.caster == "no" and build.white_magic + build.black_magic:
        problems.add(row.at("caster"), "magic needs a caster (U1). Write mage, magical-girl, genomon or emulator.")
    for column, what, spent, allowed, source in _budgets(build, spells, settings):
        if spent > allowed:
            place = row.at(column) if column else next(iter(row.set_by.values()), row.place)
            fix = f"Take {spent - allowed} out, or raise {source}."
            problems.add(place, f"{quoted(build.id)} has {spent} {what}, and may have {allowed}. {fix}")
        elif spent < allowed:
            unspent.append(f"{spent} of its {allowed} {what}")
    return [f"The build {quoted(build.id)} uses only {' and '.join(unspent)}."] if unspent else []


def _unknown_types(content: Content) -> Iterator[str]:
    meant = {kind for row in content.rows for kind in _types_in(row, _TYPE_LISTS)}
    had = {kind for row in content.rows if isinstance(row.card, Fighter) for kind in row.card.all_types}
    for kind in sorted(had - meant)[:_MOST_DOUBTS]:
        match = closest(kind, meant)
        guess = f" Did you mean '{match}'?" if match else ""
        yield f"No element and no skill names the type {quoted(kind)}, so it does nothing.{guess}"
    for kind in sorted(meant - had - {"petrified"})[:_MOST_DOUBTS]:
        if match := closest(kind, had | {"petrified"}, 0.8):
            yield f"No fighter has the type {quoted(kind)}. Did you mean '{match}'?"
