"""Deck lists in the shapes that designers keep them in, each made into a row for each card of each deck."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile
from unicodedata import normalize

from sim.base.errors import Place, quoted
from sim.sheets.cell_types import TICKED, is_blank
from sim.sheets.decks.deck_lines import NAMES_A_DECK, Entry, Line, LineReader
from sim.sheets.decks.sideboards import is_aside, main_deck_rows, marks_a_section
from sim.sheets.formats.csv_file import HEADER_WITHIN, MAX_COLUMNS, MAX_ROWS, Body, Sheet, Unreadable, column_key
from sim.sheets.rows.headers import fields_in
from sim.sheets.rows.ids import id_for
from sim.sheets.rows.quantities import is_a_count, looks_like_counts, may_be_copies, numbers_rows, settled_in
from sim.sheets.rows.section_rows import is_a_sum
from sim.sheets.rows.table_spec import TableSpec
from sim.sheets.rows.tables import CardTable, Row, TableReader, keys_of, with_repeats_merged

ALIASES = {
    "deck": ("deck_name", "deckname", "deck_list", "decklist", "list", "archetype"),
    "copies": ("main", "mainboard", "maindeck", "main_deck", "main_board", "main_qty", "main_count", "amount"),
}
_ONLY_DECK = "Deck"
_MOST_CELLS = 20 * MAX_ROWS
# A column of numbers with one of these words in its header is taken for no deck.
_FIGURES = {"cost", "mana", "price", "owned", "print", "stock", "have", "need", "needed", "page", "id", "rarity"}
_BESIDE_FIGURES = {"card", "total", "unit", "value", "in", "to", "no", "qty", "copies"}


@dataclass(frozen=True)
class _Grid:
    """A sheet's rows below its header, all of one width. `top` is -1 if it has no header."""

    sheet: Sheet
    top: int
    fields: list[str]

    @cached_property
    def body(self) -> Body:
        rows = enumerate(self.sheet.rows[self.top + 1 :], self.top + 2)
        return [(number, row + [""] * (len(self.fields) - len(row))) for number, row in rows]

    @property
    def keys(self) -> list[str]:
        return keys_of(self.sheet, self.top) if self.top >= 0 else []

    def cells(self, x: int) -> list[str]:
        return [row[x] for _, row in self.body]

    def heading(self, x: int, y: int | None = None) -> str:
        if y is None:
            y = self.top
        return "".join(self.sheet.rows[y][x : x + 1]) if y >= 0 else ""

    def key(self, x: int) -> str:
        return column_key(self.heading(x)[:200])

    def place(self, number: int, x: int) -> Place:
        if len(self.fields) == 1 and not self.sheet.in_workbook:
            return Place(self.sheet.shown, number, "card", "line")
        return Place(self.sheet.shown, number, self.heading(x) or f"number {x + 1}")


class DeckReader:
    """Reads deck lists of any shape.

    `cards` are the game's other tables. Their names show which way round a sheet lies.
    """

    def __init__(self, spec: TableSpec, reader: TableReader, cards: Collection[CardTable]) -> None:
        self._spec = spec
        self._reader = reader
        self._problems = reader.problems
        names = [row.text(column) for table in cards for row in table.rows for column in ("name", "id")]
        self._lines = LineReader(names, reader.problems)
        self._cards = {id_for(row.text("name")): row for table in cards for row in table.rows}

    def table(self, sheet: Sheet) -> CardTable | None:
        """Read the lists from one sheet that has all the decks."""
        if self._reader.headers.as_played:
            return self._reader.table(self._spec, sheet)
        grid = self._grid(sheet, self._top(sheet))
        if self._is_long(grid):
            return self._reader.read(self._spec, sheet, grid.top, self._main_rows(grid), set())
        entries = list(self._entries(grid, ""))
        unnamed = [entry for entry in entries if not entry.deck]
        names_none = "deck" in grid.fields and not any(grid.cells(grid.fields.index("deck")))
        if unnamed and (len(unnamed) < len(entries) or names_none):
            self._problems.add(
                unnamed[0].place, "this card is in no deck. Write the deck's name above it, or beside it."
            )
        return self._table(sheet, entries, grid.keys)

    def table_of_files(self, shown: str, sheets: Mapping[str, Sheet]) -> CardTable | None:
        """Read the lists from a sheet for each deck, by the deck's name."""
        entries: list[Entry] = []
        keys: set[str] = set()
        for deck, sheet in sheets.items():
            grid = self._grid(sheet, self._top(sheet))
            keys.update(grid.keys)
            found = list(self._entries(grid, deck))
            if not found:
                self._problems.add(Place(sheet.shown), "has no card. Write a line for each, such as 4 Imp.")
            entries += found
            if len(entries) > _MOST_CELLS:
                break
        table = self._table(Sheet(shown, []), entries, sorted(keys))
        files = {f"{sheet.path.parent.name}/{sheet.path.name}": sheet.path for sheet in sheets.values() if sheet.path}
        return table and replace(table, files=files)

    def _table(self, sheet: Sheet, entries: list[Entry], keys: list[str]) -> CardTable | None:
        rows = [
            Row(self._spec, place, {"deck": deck or _ONLY_DECK, "name": name, "copies": copies})
            for place, deck, name, copies in entries
        ]
        rows = with_repeats_merged(rows)
        if len(rows) > MAX_ROWS:
            self._problems.add(Place(sheet.shown), f"lists more cards than the limit of {MAX_ROWS}. Take some out.")
            return None
        return CardTable(self._spec, sheet, rows, {"id"}, keys=tuple(keys), passed_over=tuple(self._lines.passed_over))

    def _fields(self, sheet: Sheet, y: int) -> list[str]:
        return fields_in(self._spec, keys_of(sheet, y), self._reader.headers)

    def _top(self, sheet: Sheet) -> int:
        """The early row that names the most fields. A lone `Deck` is a title, or a heading within a list."""
        scores = []
        for y, row in enumerate(sheet.rows[:HEADER_WITHIN]):
            named = set(self._fields(sheet, y)) & set(self._spec.columns)
            scores.append(len(named) if "name" in named or sum(map(bool, row)) > 1 else 0)
        return scores.index(max(scores)) if any(scores) else -1

    def _grid(self, sheet: Sheet, top: int) -> _Grid:
        width = min(max(map(len, sheet.rows), default=0), MAX_COLUMNS)
        fields = self._fields(sheet, top) if top >= 0 else []
        return _Grid(sheet, top, fields + [""] * (width - len(fields)))

    def _is_long(self, grid: _Grid) -> bool:
        """Whether it has a row for each card of each deck already."""
        if not {"deck", "name"} <= set(grid.fields):
            return False
        cells = grid.cells(grid.fields.index("name"))
        if "copies" in grid.fields:
            return True
        return not (self._columns_of_counts(grid) or any(self._lines.line(Place(""), cell).copies for cell in cells))

    def _main_rows(self, grid: _Grid) -> Body:
        """Return the rows without sums and the sideboard, and with a deck's name in each of its rows."""
        name = grid.fields.index("name")
        body = [(number, row) for number, row in grid.body if not self._holds_sums(row, name)]
        if "deck" in grid.fields:
            deck = grid.fields.index("deck")
            body = [(number, [*row[:deck], _plain_letters(row[deck]), *row[deck + 1 :]]) for number, row in body]
            body = _filled_down(body, deck, name)
        headings = [grid.heading(x) for x in range(len(grid.fields))]
        return main_deck_rows(body, grid.fields, headings, Place(grid.sheet.shown, grid.top + 1), self._problems)

    def _holds_sums(self, row: list[str], name: int) -> bool:
        """A pivot table labels such a row `Red Total`, in the column of decks."""
        if row[name]:
            return is_a_sum(row[name]) and not self._lines.is_card(row[name])
        return any(is_a_sum(cell.rpartition(" ")[2]) for cell in row)

    def _entries(self, grid: _Grid, deck: str) -> Iterator[Entry]:
        """Yield each card of each deck. `deck` is the name of the only one that the sheet has, if that is known."""
        if sum(bool(cell) for _, row in grid.body for cell in row) > _MOST_CELLS:
            self._problems.add(Place(grid.sheet.shown), f"has more than {_MOST_CELLS:,} cells. Take some out.")
            return
        if grid.top < 0 and not grid.sheet.in_workbook:
            grid = self._grid(replace(grid.sheet, rows=[self._lines.rejoined(row) for row in grid.sheet.rows]), -1)
        places = range(len(grid.fields))
        with_cards = [x for x in places if any(map(self._lines.has_card, grid.cells(x)))]
        name = grid.fields.index("name") if "name" in grid.fields else None
        has_one_list = name in with_cards and grid.heading(name or 0) not in map(grid.heading, set(with_cards) - {name})
        if has_one_list and name is not None:
            yield from self._beside_names(grid, name, deck)
        elif grid.top >= 0 and any(self._lines.is_card(grid.heading(x)) for x in places):
            yield from self._cards_across(grid)
        elif len(with_cards) == 1 and grid.top >= 0 and ("copies" in grid.fields or self._columns_of_counts(grid)):
            yield from self._beside_names(grid, with_cards[0], deck)
        elif not deck and (first := self._column_of_decks(grid, with_cards)) is not None:
            yield from self._deck_in_each_row(grid, first, with_cards)
        elif name is not None and not with_cards:
            yield from self._beside_names(grid, name, deck)
        else:
            yield from self._with_no_header(grid, with_cards, deck)

    def _with_no_header(self, grid: _Grid, with_cards: list[int], deck: str) -> Iterator[Entry]:
        listing = [(number, row) for number, row in grid.body if any(map(self._lines.has_card, row))]
        counts = [x for x in range(len(grid.fields)) if looks_like_counts([row[x] for _, row in listing])]
        above = [(number, row) for number, row in grid.body if listing and number < listing[0][0]]
        headers = [number - 1 for number, row in above if self._may_be_a_header(row, with_cards, counts)]
        headed = replace(grid, top=max(headers, default=grid.top if listing else -1))
        # A list may have only cards that are misspelt.
        lists = [x for x in range(len(grid.fields)) if x in with_cards or self._are_counted(headed.cells(x))]
        if len(lists) > 1 and not deck:
            yield from self._deck_in_each_column(headed, lists, counts)
        elif with_cards and counts and all(map(headed.heading, counts)):
            yield from self._beside_names(headed, with_cards[0], deck)
        else:
            texts = [(number, ", ".join(filter(None, row))) for number, row in grid.body]
            lines = [self._lines.line(grid.place(number, 0), text) for number, text in texts]
            yield from self._lines.entries(lines, deck)

    def _may_be_a_header(self, row: list[str], with_cards: list[int], counts: list[int]) -> bool:
        """A row of cards that are misspelt must not be taken for one."""
        filled = [cell for cell in row if cell]
        has_copies = any(row[x] for x in with_cards) and looks_like_counts([row[x] for x in counts])
        return len(filled) > 1 and not has_copies and not all(self._lines.line(Place(""), one).copies for one in filled)

    def _are_counted(self, cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell and not is_aside(cell)]
        return bool(filled) and all(map(self._lines.is_counted, filled))

    def _beside_names(self, grid: _Grid, name: int, deck: str) -> Iterator[Entry]:
        """One column of cards, and beside it either their copies or a column for each deck."""
        fields = ["" if key == "name" else key for key in grid.fields]
        fields[name] = "name"
        grid = replace(grid, fields=fields)
        given = self._reader.headers.of(self._spec)
        counts = [] if "copies" in given else self._columns_of_counts(grid)
        is_one_list = bool(deck) or "deck" in fields
        if (
            "copies" not in fields
            and len(counts) == 1
            and (may_be_copies(fields[counts[0]]) or is_a_sum(fields[counts[0]]))
        ):
            fields[counts.pop()] = "copies"
        counts = [x for x in counts if not is_a_sum(fields[x])]
        body = self._main_rows(grid)
        if not (is_one_list or "copies" in fields or "copies" in given):
            self._warn_of_figures(grid)
            if counts:
                yield from self._deck_in_each_count(grid, body, name, counts)
                return
        if counts and not (is_one_list and "copies" in fields):
            self._refuse_counts(grid, counts[0])
        if not is_one_list and "deck" not in given:
            self._check_unread_decks(grid, body, name)
        by_deck: dict[str, list[Line]] = {}
        for number, row in body:
            copies = row[fields.index("copies")] if "copies" in fields else ""
            place = grid.place(number, name)
            if (row[name] and copies) or (isinstance(copies, Unreadable) and self._lines.is_card(row[name])):
                lines = [Line(place, row[name], copies)]
            else:
                # A heading may stand in any column.
                lines = self._lines.lines_in(place, row[name] or ("" if is_a_count(copies) else copies))
            own = row[fields.index("deck")] if "deck" in fields and not deck else deck
            by_deck.setdefault(own, []).extend(lines or [Line(place, "")])
        for own, lines in by_deck.items():
            yield from self._lines.entries(lines, own)

    def _columns_of_numbers(self, grid: _Grid) -> list[int]:
        """List the columns that are no field, and whose cells might be numbers of copies."""
        found = []
        for x, key in enumerate(grid.fields):
            heading = grid.key(x)
            cells = grid.cells(x)
            filled = [cell for cell in cells if cell]
            are_signs = bool(filled) and not any(letter.isalpha() for cell in filled for letter in cell[:20])
            has_counts = looks_like_counts(cells) or are_signs or any(isinstance(one, Unreadable) for one in filled)
            is_other = key in self._spec.columns or marks_a_section(heading) or numbers_rows(heading, cells)
            if heading and has_counts and not is_other:
                found.append(x)
        return found

    def _columns_of_counts(self, grid: _Grid) -> list[int]:
        """List those columns of numbers that are not figures about the cards, such as their costs."""
        return [x for x in self._columns_of_numbers(grid) if not self._is_a_figure(grid, x)]

    def _beside_cards(self, grid: _Grid, x: int) -> list[tuple[Row, str]]:
        """Pair each cell of a column with the card in its row."""
        if "name" not in grid.fields:
            return []
        cards = [self._cards.get(id_for(name[:200])) for name in grid.cells(grid.fields.index("name"))]
        return [(card, cell) for card, cell in zip(cards, grid.cells(x), strict=True) if card]

    def _is_a_figure(self, grid: _Grid, x: int) -> bool:
        key = grid.key(x)
        if NAMES_A_DECK.match(grid.heading(x)):
            return False
        pairs = self._beside_cards(grid, x)
        is_of_cards = all(key in card.spec.spellings or card.cells.get(key) == cell for card, cell in pairs)
        return bool(_FIGURES.intersection(key.split("_")) or (pairs and is_of_cards))

    def _warn_of_figures(self, grid: _Grid) -> None:
        """A deck may well be called `Mana Ramp`, or `Attack` like a column of the cards."""
        for x in self._columns_of_numbers(grid):
            key = grid.key(x)
            beside = self._beside_cards(grid, x)
            pairs = [(card.cells.get(card.spec.spellings.get(key, key)), cell) for card, cell in beside]
            if any(own is not None for own, _ in pairs):
                is_sure = all(own in (None, cell) for own, cell in pairs)
            else:
                is_sure = set(key.split("_")) <= _FIGURES | _BESIDE_FIGURES
            if self._is_a_figure(grid, x) and not is_sure:
                fix = f"If it is one, head it {quoted('Deck: ' + grid.heading(x))}. If not, you may take it out."
                self._reader.warnings.append(f"{grid.place(grid.top + 1, x)}: is not read as a deck. {fix}")

    def _refuse_counts(self, grid: _Grid, x: int) -> None:
        settle = settled_in(self._spec.name)
        if "copies" not in grid.fields:
            fault = f'may be the number of copies. If it is, head it Qty. If not, write copies = "" {settle}.'
        else:
            line = f'copies = "{grid.heading(grid.fields.index("copies"))}"'
            fix = f"If it is, head each deck's column with its name. If not, write {line} {settle}."
            fault = f"may be a deck of its own. {fix}"
        self._problems.add(grid.place(grid.top + 1, x), fault)

    def _check_unread_decks(self, grid: _Grid, body: Body, name: int) -> None:
        """A column such as `Player` or `Faction` may say which deck each row is of."""
        rows = [row for _, row in body if row[name]]
        for x, key in enumerate(grid.fields):
            cells = [row[x] for row in rows if row[x]]
            is_other = key in self._spec.columns or marks_a_section(key) or looks_like_counts(cells)
            if key and not is_other and len(set(cells)) > 1 and rows[0][x] and (x < name or len(cells) == len(rows)):
                line = f'deck = "{grid.heading(x)}" {settled_in(self._spec.name)}'
                fix = f'If it does, write {line}. If all the rows are one deck, write deck = "" there.'
                self._problems.add(grid.place(grid.top + 1, x), f"may name the decks. {fix}")
                return

    def _deck_in_each_count(self, grid: _Grid, body: Body, name: int, counts: list[int]) -> Iterator[Entry]:
        decks = [NAMES_A_DECK.sub("", grid.heading(x)) for x in counts]
        for k, x in enumerate(counts):
            if id_for(decks[k]) in map(id_for, decks[:k]):
                self._problems.add(grid.place(grid.top + 1, x), "is in the header twice. Give each deck its own name.")
            rows = [(number, row) for number, row in body if self._has_copies(row[name], row[x]) or is_aside(row[name])]
            lines = [Line(grid.place(number, x), row[name], _count(row[x])) for number, row in rows]
            yield from self._lines.entries(lines, decks[k])

    def _has_copies(self, card: str, cell: str) -> bool:
        """A cell that is merged into another only seems to be empty, and is refused once it is read."""
        return not is_blank(cell) or (isinstance(cell, Unreadable) and self._lines.is_card(card))

    def _cards_across(self, grid: _Grid) -> Iterator[Entry]:
        """A row for each deck, and a column for each card."""
        headed = [x for x in range(len(grid.fields)) if grid.heading(x)]
        counted = [x for x in headed if self._lines.is_card(grid.heading(x)) or looks_like_counts(grid.cells(x))]
        names = next((x for x in headed if grid.fields[x] in ("deck", "name") or x not in counted), headed[0])
        for x in counted:
            card = grid.heading(x)
            is_serial = numbers_rows(grid.key(x), grid.cells(x)) and not self._lines.is_card(card)
            if x == names or grid.fields[x] in self._spec.columns or is_a_sum(card) or is_serial:
                continue
            for number, row in grid.body:
                if self._has_copies(card, row[x]) and not is_a_sum(row[names]):
                    yield Entry(grid.place(number, x), row[names], card, _count(row[x]))

    def _column_of_decks(self, grid: _Grid, with_cards: list[int]) -> int | None:
        """The one that names the decks, if each row is a deck."""
        if "deck" in grid.fields:
            return grid.fields.index("deck")
        listing = [row for _, row in grid.body if any(map(self._lines.has_card, row))]
        before = range(min(with_cards, default=0))
        return next((x for x in before if all(row[x] and not is_a_count(row[x]) for row in listing)), None)

    def _deck_in_each_row(self, grid: _Grid, first: int, with_cards: list[int]) -> Iterator[Entry]:
        places = [x for x in range(first) if re.fullmatch(r"(card|slot)?_?\d+", grid.key(x))]
        for x in range(first + 1, len(grid.fields)):
            heading = grid.heading(x)
            is_a_slot = x in with_cards or not heading or re.search(r"\d|^card", heading.casefold())
            if is_a_slot and not is_aside(heading.rstrip("0123456789")):
                places.append(x)

        def is_above_decks(numbered: tuple[int, list[str]]) -> bool:
            """With no header that we know, what stands above the first deck is one that we do not."""
            cells = numbered[1][first + 1 :]
            return grid.top < 0 and not any(self._lines.has_card(one) or self._lines.is_counted(one) for one in cells)

        for number, row in dropwhile(is_above_decks, grid.body):
            for x in places:
                if not (is_blank(row[x]) or is_a_sum(row[first])):
                    for line in self._lines.lines_in(grid.place(number, x), row[x]):
                        yield Entry(line.place, row[first], line.name, line.copies)

    def _deck_in_each_column(self, grid: _Grid, with_cards: list[int], counts: list[int]) -> Iterator[Entry]:
        """Lists side by side, each perhaps with a column of copies next to it."""
        known = self._reader.headers.known([self._spec])
        for k, x in enumerate(with_cards):
            pair = [x, counts[k]] if len(counts) == len(with_cards) else [x]
            titles = (grid.heading(one, y) for y in range(grid.top, -1, -1) for one in pair)
            deck = next((title for title in titles if title and column_key(title) not in known), "")
            if not deck or (counts and len(pair) == 1):
                fix = "Head each list with its deck's name, and give either all of them a column of copies or none."
                self._problems.add(grid.place(max(grid.top, 0) + 1, x), f"cannot be told as a deck. {fix}")
                continue
            lines = []
            for number, row in grid.body:
                place = grid.place(number, x)
                has_copies = len(pair) > 1 and (row[pair[1]] or self._has_copies(row[x], row[pair[1]]))
                lines.append(Line(place, row[x], row[pair[1]]) if has_copies else self._lines.line(place, row[x]))
            yield from self._lines.entries(lines, deck)


def _plain_letters(cell: str) -> str:
    """A name that was typed once in wide letters must not make a second deck."""
    return cell if isinstance(cell, Unreadable) else normalize("NFKC", cell)


def _count(cell: str) -> str:
    """Read a cell as a number of copies. In a grid, a tick is one copy."""
    return "1" if cell.casefold() in TICKED else cell


def _filled_down(body: Body, deck: int, name: int) -> Body:
    """Give each row its deck's name.

    If each deck is named just once, its name holds for the rows below it. One alone in its row is a heading.
    """
    names = [row[deck] for _, row in body if row[deck]]
    if len(set(names)) < len(names):
        return body
    filled = []
    current = ""
    for number, row in body:
        current = row[deck] or current
        if row[name]:
            filled.append((number, [*row[:deck], current, *row[deck + 1 :]]))
        elif any(row[:deck] + row[deck + 1 :]):
            filled.append((number, row))
    return filled
