"""Deck lists, written at random in each form that is read.

A list is {card: copies}. Each form takes the decks and their sideboards, by the decks' names, and returns a grid.
"""

from itertools import zip_longest


def _lines(rng, cards):
    spelling = rng.choice(["{n} {card}", "{n} {card}", "{n}x {card}", "{n} x {card}", "{card} x{n}", "{card} ({n})"])
    return [spelling.format(n=copies, card=card) for card, copies in cards.items()]


def _cards_of(decks):
    return list(dict.fromkeys(card for cards in decks.values() for card in cards))


def _with_columns_shuffled(rng, grid):
    order = rng.sample(range(len(grid[0])), len(grid[0]))
    return [[row[x] for x in order] for row in grid]


def long_table(rng, decks, sides):
    header = [rng.choice(["Deck", "Deck name"]), rng.choice(["Card", "Name"]), rng.choice(["Qty", "Count", "Copies"])]
    marking = rng.choice(["column", "heading", "deck"])
    is_named_once = marking != "column" and rng.random() < 0.3
    grid = [[*header, "Section" if marking == "column" else "Notes"]]
    for deck, cards in decks.items():
        for y, (card, copies) in enumerate(cards.items()):
            grid.append(["" if y and is_named_once else deck, card, str(copies), "Main" if marking == "column" else ""])
        if marking == "heading" and sides[deck]:
            grid.append(["", "Sideboard", "", ""])
        side = f"{deck} sideboard" if marking == "deck" else deck
        for y, (card, copies) in enumerate(sides[deck].items()):
            is_unsaid = is_named_once and (y or marking == "heading")
            grid.append(["" if is_unsaid else side, card, str(copies), "Side" if marking == "column" else ""])
        if rng.random() < 0.2:
            grid.append([""] * 4)
    return _with_columns_shuffled(rng, grid)


def column_of_copies(rng, decks, sides):
    lists = decks | {f"{deck} sideboard": cards for deck, cards in sides.items() if cards}
    nothing = rng.choice(["", "0", "-"])
    grid = [[rng.choice(["Card", "Name", ""]), *lists]]
    grid += [[card, *(str(cards.get(card, nothing)) for cards in lists.values())] for card in _cards_of(lists)]
    if rng.random() < 0.3:
        grid.append(["Total", *(str(sum(cards.values())) for cards in lists.values())])
    return grid


def column_of_cards(rng, decks, sides):
    columns = []
    for deck, cards in decks.items():
        aside = ["Sideboard", *_lines(rng, sides[deck])] if sides[deck] else []
        columns.append([deck, *_lines(rng, cards), *aside])
    return [list(row) for row in zip_longest(*columns, fillvalue="")]


def row_of_cards(rng, decks, sides):
    rows = [[deck, *_lines(rng, cards)] for deck, cards in decks.items()]
    header = ["Deck", *(f"Card {x}" for x in range(1, max(map(len, rows))))]
    return [header, *rows] if rng.random() < 0.5 else rows


def row_of_copies(rng, decks, sides):
    names = _cards_of(decks)
    return [["Deck", *names], *([deck, *(str(cards.get(name, "")) for name in names)] for deck, cards in decks.items())]


def _main_and_side(rng, cards, side):
    heading = [*[""] * rng.randint(0, 1), rng.choice(["Sideboard", "Sideboard:", "// Sideboard"])]
    return _lines(rng, cards) + (heading + _lines(rng, side) if side else [])


def headed_lines(rng, decks, sides):
    heading = rng.choice(["{}:", "# {}", "Deck: {}", "[{}]", "{}"])
    gap = [""] * rng.randint(0, 1)
    lines = []
    for deck, cards in decks.items():
        lines += [heading.format(deck), *_main_and_side(rng, cards, sides[deck]), *gap]
    return [[line] for line in lines]


def file_of_one(rng, cards, side):
    """Return the suffix and the grid of one deck's file, for a folder `decks`."""
    if rng.random() < 0.6:
        return rng.choice(["txt", "csv"]), [[line] for line in _main_and_side(rng, cards, side)]
    grid = [["Qty", "Card"]] * rng.randint(0, 1) + [[str(copies), card] for card, copies in cards.items()]
    if side:
        grid += [["", "Sideboard"], *([str(copies), card] for card, copies in side.items())]
    return "csv", _with_columns_shuffled(rng, grid)


TABLES = (long_table, column_of_copies, column_of_cards, row_of_cards, row_of_copies, headed_lines)
