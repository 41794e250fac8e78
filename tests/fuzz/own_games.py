"""Cases of a designer's own files: deck lists, sheets of cards, costs, card text and trained bots.

Where a case knows what its files mean, they must be read as just that, or else be refused.
"""

import csv
import re
from functools import cache
from pathlib import Path

from sim.base.errors import Problems
from sim.loading.prepare import build_match, prepare
from sim.loading.registry import find_game
from sim.sheets.cell_types import kind_of
from sim.sheets.editing.as_played import files_of
from sim.sheets.loading import load_content
from sim.sheets.rows.ids import id_for
from tests.fuzz import deck_forms, invariants, mangling, saving
from tests.helpers import CASES, ROOT

LISTS = CASES / "sheets/deck-forms/g.py"
MARKET = CASES / "sheets/market.py"
BARROW = ROOT / "docs/examples/barrow.py"
CARDS = ["Imp", "Ogre", "Marsh Rat", "Bo, the King's Fool", "7 Dwarves", "Ёж", "X-Ray", "Agent 47"]
DECKS = ["Red", "Control", "Big Men", "Зима", "Tier 2", "Mana Ramp", "Low Cost", "Sea & Sky", "Ogre Rush"]
RESOURCES = ("wood", "stone", "gold")
EFFECTS = [
    "deal N to any target", "deal N to the enemy hero", "deal N to all enemy minions and N to yours", "heal N",
    "draw N", "destroy an enemy minion", "summon marsh-rat", "give a friendly minion +N/+N",
    "your other beasts have +N attack until end of turn",
]  # fmt: skip
CLAUSES = ["on death", "when another minion dies", "if life < 10", "if card is beast", "on 1 in 2", "once"]
AMOUNTS = ["0", "1", "2", "999", "2d6", "(life / 2)", "(hand - 9)", "(1 / (life - 30))", "cost"]


@cache
def _game(path):
    return find_game(path)


def _write(files):
    for name, content in files.items():
        Path("deck", name).parent.mkdir(exist_ok=True)
        Path("deck", name).write_bytes(content)


def _saved(rng, stem, grid):
    """Return the grid as a file of any kind."""
    suffix = rng.choice(["csv", "csv", "csv", "xlsx", "ods"])
    if suffix == "csv":
        text = saving.csv_text(grid, rng.choice(",,;\t"), rng.choice(["\n", "\r\n"]))
        return {f"{stem}.csv": text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))}
    parts = saving.xlsx_parts if suffix == "xlsx" else saving.ods_parts
    return {f"{stem}.{suffix}": saving.zipped(parts({stem: grid}))}


def _match(path, files):
    """Read the files, and check that a saved run would read the same cards back."""
    _write(files)
    game = _game(path)
    problems = Problems()
    match = build_match(game, "deck", None, None, problems)
    problems.raise_any()
    _write({f"saved/{name}": content for name, content in files_of(match.content).items()})
    again = load_content(game.name, game.schema, "deck/saved", {}, problems, as_played=True)
    assert not problems, problems
    assert [row.card for row in again.rows] == [row.card for row in match.content.rows]
    return match


def _random_decks(rng):
    def some(least, most):
        return {card: rng.choice([1, 1, 2, 4, 12]) for card in rng.sample(CARDS, rng.randint(least, most))}

    decks = {deck: some(1, 5) for deck in rng.sample(DECKS, rng.randint(1, 4))}
    most_aside = rng.choice([0, 0, 2])
    return decks, {deck: some(0, most_aside) for deck in decks}


def _deck_files(rng, decks, sides, mangle=lambda grid: grid):
    costs = [[card, str(cost)] for cost, card in enumerate(CARDS)]
    files = {"cards.csv": saving.csv_text([["Name", "Cost"], *costs]).encode()}
    if rng.random() < 0.75:
        return files | _saved(rng, "decks", mangle(rng.choice(deck_forms.TABLES)(rng, decks, sides)))
    for deck, cards in decks.items():
        suffix, grid = deck_forms.file_of_one(rng, cards, sides[deck])
        grid = mangle(grid)
        text = saving.csv_text(grid) if suffix == "csv" else "\n".join(map(" ".join, grid))
        files[f"decks/{deck}.{suffix}"] = text.encode()
    return files


def deck_lists(rng):
    decks, sides = _random_decks(rng)
    match = _match(LISTS, _deck_files(rng, decks, sides))
    cards = match.cards
    read = {deck: {cards.cards[i].card.name: n for i, n in (+rows).items()} for deck, rows in cards.decks.items()}
    meant = {id_for(deck): own for deck, own in decks.items()}
    assert read == meant or match.content.warnings, f"{meant} was read as {read}"
    return "read" if read == meant else "warned"


def unknown_card(rng):
    """A deck that names a card which there is not must never be played without it."""
    decks, sides = _random_decks(rng)
    cards = rng.choice(list(decks.values()))
    cards[rng.choice(["Ogr", "Wyvern", "Marsh Rats"])] = cards.pop(rng.choice(list(cards)))
    assert _match(LISTS, _deck_files(rng, decks, sides)).content.warnings, f"{decks} was read"
    return "warned"


def mangled_lists(rng):
    def mangle(grid):
        return mangling.grid(rng, grid)

    files = _deck_files(rng, *_random_decks(rng), mangle)
    if rng.random() < 0.2:
        name = list(files)[-1]
        files[name] = mangling.raw(rng, files[name])
    _match(LISTS, files)
    return "read"


def _cost_cell(rng, cost):
    *amounts, generic = cost
    named = [(name, amount) for name, amount in zip(RESOURCES, amounts, strict=True) if amount]
    rng.shuffle(named)
    letters = "".join(name[0].upper() * amount for name, amount in named)
    if generic:
        return rng.choice([f"{generic}{letters}", "".join(f"{{{sign}}}" for sign in f"{generic}{letters}")])
    listed = [
        [f"{amount} {name}" for name, amount in named],
        [name.title() for name, amount in named for _ in range(amount)],
        [f"{name[0].upper()}: {amount}" for name, amount in named],
    ]
    return rng.choice([letters, *map(", ".join, listed)]) or "0"


def _random_sheet(rng):
    """Return a grid with headings and sums, and each card's copies for two players, attack and cost."""
    counting = rng.choice([["Qty"], ["Count"], ["Количество"], ["2P", "3-4P"], []])
    header = ["Name", *counting, "Type", "Attack", "Health", "Keywords", "Cost", "Art"]
    heading = rng.choice([None, "{}:", "--- {} ---", "{}"])
    grid = [["My cards"], []] * rng.randint(0, 1) + [header]
    meant = {}
    names = rng.sample(CARDS, rng.randint(2, len(CARDS)))
    for kind, own in (("Creature", names[::2]), ("Spell", names[1::2])):
        if heading:
            grid += [[]] * rng.randint(0, 1) + [[heading.format(f"{kind}s")]]
        for name in own:
            copies = rng.randint(1, 4)
            attack = rng.randint(0, 9)
            cost = tuple(rng.choice([0, 0, 1, 3]) for _ in range(len(RESOURCES) + 1))
            counts = [rng.choice(["{}", "{}x", "{}.0"]).format(copies)] * len(counting)
            values = [kind, str(attack), rng.choice(["", "2"]), rng.choice(["", "Swift", "Guard, Swift"])]
            grid += [[name, *counts, *values, _cost_cell(rng, cost), "art.png"]] * (1 if counting else copies)
            meant[name] = copies, attack, cost
        if counting and rng.random() < 0.3:
            grid.append([rng.choice(["Total", "Subtotal", "Итого"]), str(sum(meant[name][0] for name in own))])
    return [row + [""] * (len(header) - len(row)) for row in grid], meant


def _cost_of(row):
    return tuple(kind_of(row.spec.model, "cost").resources.amounts(row.card.cost))


def sheet(rng):
    grid, meant = _random_sheet(rng)
    rows = _match(MARKET, _saved(rng, "cards", grid)).content.rows
    read = {row.card.name: (row.card.copies, row.card.attack, _cost_of(row)) for row in rows}
    assert read == meant, f"{meant} was read as {read}"
    return "read"


def mangled_sheet(rng):
    _match(MARKET, _saved(rng, "cards", mangling.grid(rng, _random_sheet(rng)[0])))
    return "read"


def mangled_cost(rng):
    cell = _cost_cell(rng, [rng.choice([0, 1, 2, 20]) for _ in RESOURCES] + [rng.choice([0, 0, 2])])
    cell = mangling.sentence(rng, cell, [*RESOURCES, "W", "S", "x", "any", "{", "}", "or"])
    grid = [["Name", "Type", "Attack", "Health", "Keywords", "Cost"], ["Imp", "Spell", "1", "", "", cell]]
    (row,) = _match(MARKET, _saved(rng, "cards", grid)).content.rows
    assert all(0 <= amount <= 20 for amount in _cost_of(row))
    return "read"


def _ability(rng):
    clauses = [clause for clause in CLAUSES[rng.randint(0, 1) :: 2] if rng.random() < 0.3]
    text = ": ".join([*clauses, ", ".join(rng.sample(EFFECTS, rng.randint(1, 2)))])
    return re.sub("N", lambda blank: rng.choice(AMOUNTS), text)


def card_text(rng):
    folder = BARROW.with_name("cards") / "barrow"
    grid = list(csv.reader((folder / "cards.csv").read_text("utf-8-sig").splitlines()))
    for row in rng.sample(grid[1:], 3):
        row[-1] = "; ".join(_ability(rng) for _ in range(rng.randint(1, 2)))
    if rng.random() < 0.6:
        row[-1] = mangling.sentence(rng, row[-1], " ".join([*EFFECTS, *CLAUSES, *AMOUNTS]).split())
    files = {"cards.csv": saving.csv_text(grid).encode(), "decks.csv": (folder / "decks.csv").read_bytes()}
    invariants.play(_match(BARROW, files), rng.randrange(2**32))
    return "played"


def trained_bot(rng):
    game = rng.choice(["qi", "fudge"])
    text = (ROOT / "strategies" / game / "trained/expert.toml").read_text("utf-8")
    _write({"bot.toml": mangling.trained_bot(rng, text)})
    invariants.play(prepare(game, players=["deck/bot.toml", "random"]), rng.randrange(2**32))
    return "played"


# Deck lists have the most forms.
KINDS = (
    *(deck_lists, deck_lists, unknown_card, mangled_lists),
    *(sheet, mangled_sheet, mangled_cost, card_text, trained_bot),
)
