"""Leaving out the part of a deck list that is not in the deck, however it is marked."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sim.base.errors import Place, Problems, quoted
from sim.sheets.cell_types import TICKED, is_blank
from sim.sheets.decks.deck_lines import MAIN, SIDE
from sim.sheets.formats.csv_file import Body, Unreadable, column_key
from sim.sheets.rows.ids import id_for
from sim.sheets.rows.quantities import is_a_count, looks_like_counts
from sim.sheets.rows.tables import CardTable

_SECTIONS = ("section", "board", "zone", "part", "location")
_OF_SIDE = re.compile(r"((is|in)_)?(side(_?board)?|sb|maybe(_?board)?)(_(qty|count|copies))?\??")
_OF_MAIN = re.compile(r"((is|in)_)?main(_?(deck|board))?(_(qty|count|copies))?\??")


def is_aside(text: str) -> bool:
    return bool(SIDE.fullmatch(id_for(text[:200])))


def marks_a_section(key: str) -> bool:
    """Whether a column with this header says what is in the main deck."""
    return key in _SECTIONS or bool(_OF_SIDE.fullmatch(key) or _OF_MAIN.fullmatch(key))


def main_deck_rows(body: Body, fields: Sequence[str], headings: Sequence[str], top: Place, problems: Problems) -> Body:
    """Return the rows that are not in a sideboard. `fields` says what each column is, and has a `name`."""
    name = fields.index("name")
    deck = fields.index("deck") if "deck" in fields else None
    copies = fields.index("copies") if "copies" in fields else None
    if deck is not None:
        body = _without_headed(body, deck, name)
    counts_main = copies is not None and bool(_OF_MAIN.fullmatch(column_key(headings[copies])))
    counts_side = False
    for x, key in enumerate(fields):
        cells = [row[x] for _, row in body if row[x]]
        ticks = {cell for cell in cells if cell.casefold() in TICKED and not is_a_count(cell)}
        labels = {id_for(cell[:200]) for cell in cells}
        if x in (name, deck, copies):
            continue
        if _OF_MAIN.fullmatch(key) and ticks:
            body = [(number, row) for number, row in body if row[x] in ticks or not row[name]]
        elif _OF_SIDE.fullmatch(key) and ticks:
            body = [(number, row) for number, row in body if row[x] not in ticks]
        elif _OF_SIDE.fullmatch(key) and looks_like_counts(cells):
            counts_side = True
            if not counts_main and labels - {"0"} == {"1"}:
                fix = "If it counts them, head the other column Main. If it marks rows, write TRUE in place of 1."
                problems.add(top.at(headings[x]), f"may count cards, or mark whole rows. {fix}")
        elif key in _SECTIONS or _names_sections(labels):
            body = _without_labelled(body, x, deck, top.at(headings[x]), problems)
    if copies is not None and (counts_main or counts_side):
        body = [(number, row) for number, row in body if not (row[name] and is_blank(row[copies]))]
    return body


def _names_sections(labels: set[str]) -> bool:
    """A lone "maybe" or "side" may be only a note."""
    sides = [label for label in labels if SIDE.fullmatch(label)]
    return any("board" in label for label in sides) or (bool(sides) and any(map(MAIN.fullmatch, labels)))


def _without_labelled(body: Body, x: int, deck: int | None, column: Place, problems: Problems) -> Body:
    """Drop the rows whose cell in column `x` says that they are aside. A merged cell holds for all its rows."""
    kept = []
    aside_in = None  # The deck of the row above, if that is aside.
    labelled = [row[deck] if deck is not None else "" for _, row in body if is_aside(row[x])]
    for number, row in body:
        own = row[deck] if deck is not None else ""
        follows_aside = aside_in == own and not row[x] and any(row)
        if is_aside(row[x]) or (follows_aside and isinstance(row[x], Unreadable)):
            aside_in = own
            continue
        if follows_aside and labelled.count(own) == 1:
            fault = "is empty, so this row may be in the sideboard like the one above. Fill it in."
            problems.add(replace(column, row=number), fault)
        aside_in = None
        kept.append((number, row))
    return kept


def _without_headed(body: Body, deck: int, name: int) -> Body:
    """Drop the rows from a heading `Sideboard` to the next deck."""
    kept = []
    last = ""
    in_sideboard = False
    for number, row in body:
        labels = [cell for x, cell in enumerate(row) if cell and (x != deck or not row[name])]
        label = id_for(labels[0]) if len(labels) == 1 else ""
        if SIDE.fullmatch(label) or MAIN.fullmatch(label):
            in_sideboard = bool(SIDE.fullmatch(label))
            continue
        if row[deck] and row[deck] != last:
            last = row[deck]
            in_sideboard = False
        if not in_sideboard:
            kept.append((number, row))
    return kept


def without_sideboards(table: CardTable, problems: Problems) -> CardTable:
    """Drop the decks that are another's sideboard, such as "Red sideboard". "Dark Side" is a deck."""
    firsts = {id_for(row.text("deck")): row for row in reversed(table.rows)}
    aside = set()
    for deck, row in firsts.items():
        found = re.fullmatch(rf"(?:(.*?)-)?({SIDE.pattern})", deck)
        if not found:
            continue
        is_beside_main = any(re.fullmatch(rf"{re.escape(found[1] or '')}-({MAIN.pattern})", one) for one in firsts)
        if found[1] is None or "board" in found[2] or is_beside_main or (found[2] == "sb" and found[1] in firsts):
            aside.add(deck)
        elif found[1] in firsts:
            fix = "If it is a sideboard, end its name in 'sideboard'. If it is a deck, end it otherwise."
            problems.add(row.at("deck"), f"{quoted(row.text('deck'))} may be a deck, or another's sideboard. {fix}")
    return replace(table, rows=[row for row in table.rows if id_for(row.text("deck")) not in aside])
