"""Small valid material for each game, made at random. Numbers are often at the ends of their ranges."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from random import Random

from sim.base.errors import Mistake
from sim.bundled_games.brawl import language
from sim.bundled_games.brawl.strategy import strategy_lists
from sim.bundled_games.uprising.kernel import codes as uprising
from sim.bundled_games.uprising.schema import CHANGEABLE_STATS, STATUS_NAMES
from sim.frontend.checking.typed_game import declared_in
from sim.frontend.languages.strategy_grammar import parse, words_of
from sim.kit import fighter_match
from sim.kit.kernel import scripting
from sim.loading.registry import find_game
from sim.sheets.cell_types import OneOf, Whole, kind_of
from tests.fuzz import lines


def words_of_kit_game(name):
    game = declared_in(find_game(name).rules)
    personal = [f"{prefix}_{word}" for prefix in scripting.prefixes_of(game) for word in scripting.personal_words(game)]
    return [*scripting.words_of(game), *personal]


WORDS = {
    "brawl": lines.BRAWL_WORDS,
    **{game: words_of_kit_game(game) for game in ("pillar", "qi", "fudge")},
    "uprising": words_of(uprising.Feature, uprising.Feature.ROUND, "target"),
}
POOL = 300  # Of abilities of a kind, and of lines for a list. Parsing is slow, so cases share them.


@dataclass
class Material:
    """`tables` has each table's rows, and `teams` what each player names before the colon."""

    game: str
    tables: dict
    rules: dict
    bots: list
    teams: list


@cache
def kinds_of(model):
    return {name: kind_of(model, name) for name in model.model_fields if name != "copies"}


def values(rng, model, share=1.0):
    """For the fields that are numbers or choices."""
    found = {}
    for name, kind in kinds_of(model).items():
        if isinstance(kind, Whole) and rng.random() < share:
            small = [min(max(rng.randint(-1, 7), kind.low), kind.high)] * 7
            found[name] = rng.choice([kind.low, kind.high, rng.randint(kind.low, kind.high), *small])
        elif isinstance(kind, OneOf) and rng.random() < share:
            found[name] = rng.choice(kind.choices)
    return found


def some(rng, choices, most):
    return " ".join(rng.sample(choices, rng.randint(0, min(most, len(choices)))))


def team(rng, rows, most):
    return "+".join(rng.choice(rows)["id"] for _ in range(rng.choice([1, 1, min(2, most), rng.randint(1, most)])))


@cache
def pooled_ability(kind, number):
    return lines.ability(Random(f"{kind} {number}"), kind)


@cache
def lists_of(game):
    if rules := find_game(game).rules:
        return fighter_match.lists_of(declared_in(rules))
    return strategy_lists(lines.LABELS) if game == "brawl" else find_game(game).match.lists


@cache
def words_in(game, name):
    found = []
    for word in WORDS[game]:
        with suppress(Mistake):
            lists_of(game)[name].resolve((language.parse if game == "brawl" else parse)(word, "score"))
            found.append(f"({word})" if " " in word else word)
    return found


@cache
def pooled_line(game, name, number):
    return lines.line(Random(f"{name} {number}"), lists_of(game)[name], words_in(game, name))


def bot(rng, game):
    names = rng.sample(list(lists_of(game)), rng.randint(1, len(lists_of(game))))
    made = {name: [pooled_line(game, name, rng.randrange(POOL)) for _ in range(rng.randint(1, 3))] for name in names}
    return made | ({"rollouts": 2, "horizon": rng.randint(0, 1)} if game == "brawl" and rng.random() < 0.05 else {})


def brawl(rng, rows, rules):
    players = rng.choice([2, 2, 3, 4, 8])
    tables = {"adventurers": rows(0, rng.randint(1, 3)), "henchmen": rows(1, rng.randint(0, 3))}
    for row in tables["adventurers"] + tables["henchmen"]:
        row |= {"tags": rng.choice(["red", ""]), "refuses": rng.choice(["red", "", ""])}
    tables["influences"] = rows(2, rng.randint(1, 3))
    for kind, table in zip(("adventurer", "henchman", "influence"), tables.values(), strict=True):
        for row in table:
            abilities = [pooled_ability(kind, rng.randrange(POOL)) for _ in range(rng.randint(1, 3))]
            row |= {"abilities": "; ".join(abilities), "copies": rng.choice([0, 1, 1, 2, 5])}
    tables["adventurers"][0] |= {"copies": players, "tags": "red", "friends": rng.choice(["", "adventurer0"])}
    rules.pop("players", None)
    rules["miss_up_to"] = min(rules.get("miss_up_to", 1), rules.get("attack_die", 20) - 1)
    rules["max_rounds"] = rng.randint(1, 6)
    if rng.random() < 0.3:
        rules["faces"] = " ".join(rng.choices(["punch", "chair", "force", "beer", "luck"], k=6))
    return tables, [rng.choice(["", "", "adventurer0"]) for _ in range(players)]


def duel(rng, rows, rules):
    fighters = [row | {"traits": some(rng, ["iron_fist", "master_knives", "no_peace"], 3)} for row in rows(0, 2)]
    rules["places"] = rng.choice([4, 4, 6, 8, 10, 12])
    return {"fighters": fighters}, [team(rng, fighters, 1) for _ in range(2)]


def bout(rng, rows, rules):
    fighters = rows(0, rng.randint(1, 4))
    for row in fighters:
        row["form"] = row["form"] if row["kind"] == "okami" else ""
    fighters[0] |= {"form": "", "qi_spent": 0}
    first = "fighter0" + rng.choice(["", "+" + team(rng, fighters, 7)])
    return {"fighters": fighters}, [first, team(rng, fighters, 8)]


def conflict(rng, rows, rules):
    sides = rows(0, rng.randint(2, 4))
    for i, row in enumerate(sides):
        row |= {"direction": rng.choice(["", "north", "south"]), "target": rng.choice(["", sides[i - 1]["id"]])}
        row["ratings"] = some(rng, ["good", "-20", "20", "0", "superb"], 3)
    players = rng.choice([2, 2, 2, 3, 4, 12])
    scenarios = [row | {"teams": "side0 vs side1 + side0"} for row in rows(1, 1)]
    rules["max_rounds"] = rng.choice([1, 5, 30, 200])
    return {"sides": sides, "scenarios": scenarios}, [team(rng, sides, 12 // players) for _ in range(players)]


def fight(rng, rows, rules):
    types = ["robot", "flying", "light", "petrified"]
    subjects = {"element": ["element0"], "status": STATUS_NAMES, "raise": CHANGEABLE_STATS, "lower": CHANGEABLE_STATS}
    spells = [row | {"subject": rng.choice(subjects.get(row["effect"], [""]))} for row in rows(2, rng.randint(1, 5))]
    skills = [row | {"works_on": some(rng, types, 1)} for row in rows(3, 2)]
    lists = ("strong_against", "weak_against", "no_effect")
    elements = [row | {name: some(rng, types, 2) for name in lists} for row in rows(4, 1)]
    builds, monsters, known = rows(0, 1), rows(1, rng.randint(1, 2)), [row["id"] for row in spells]
    for row in builds + monsters:
        row |= {"spells": some(rng, known, 5), "potions": some(rng, known, 2), "strong_potions": some(rng, known, 1)}
        row |= {"skills": f"skill{rng.randrange(2)} {rng.choice([0, 3, 9, 50])}", "types": some(rng, types, 2)}
    builds[0] |= {"caster": "mage", "white_magic": rng.choice([5, 50]), "black_magic": rng.choice([5, 50])}
    rules |= {"build_points": 500, "virtue_points": 30, "potion_places": 12, "max_rounds": rng.choice([1, 5, 30])}
    rules["success_from"] = min(rules.get("success_from", 7), rules.get("die_sides", 10))
    encounters = [row | {"monsters": team(rng, monsters, 16).replace("+", " ")} for row in rows(5, 1)]
    chapters = [row | {"encounters": team(rng, encounters, 8).replace("+", " ")} for row in rows(6, 1)]
    tables = {"builds": builds, "monsters": monsters, "spells": spells, "skills": skills, "elements": elements}
    foes = rng.choice(["encounter0", "chapter0", team(rng, builds + monsters, 16)])
    return tables | {"encounters": encounters, "chapters": chapters}, [team(rng, builds + monsters, 16), foes]


def material(rng, game):
    schema = find_game(game).schema

    def rows(table, count):
        spec = schema.tables[table]
        return [{"id": f"{spec.kind}{i}", "name": f"Ёж {i}"} | values(rng, spec.model) for i in range(count)]

    rules = values(rng, schema.settings, rng.choice([0.1, 0.3, 1]))
    make = {"brawl": brawl, "pillar": duel, "qi": bout, "fudge": conflict, "uprising": fight}[game]
    tables, teams = make(rng, rows, rules)
    return Material(game, tables, rules, [bot(rng, game) for _ in range(2)], teams)
