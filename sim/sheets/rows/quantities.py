"""How many copies a row stands for: the headers that say so, and copies that go by the number of players."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from sim.base.errors import Mistake, Place, Problems, closest, quoted
from sim.core.state import MAX_PLAYERS
from sim.sheets.cell_types import TICKED, UNTICKED, copies_in, is_blank
from sim.sheets.formats.csv_file import MAX_ROWS, Unreadable

Cells = Mapping[str, str]
ByPlayers = dict[int, int]  # The copies for each number of players.

# Headers that can only mean the copies, and those that do unless one of the first is there.
QUANTITY = ("qty", "qty.", "quantity", "количество", "кол_во", "кол_во.", "колво", "кол.")
COUNT = ("count", "card_count", "number_of_copies", "#_of_copies", "num_copies", "in_deck", "number_in_deck", "тираж")
AS_PLAYED = "copies@"  # With a number of players, it heads a column in the tables that we write.

_MAY_BE_COPIES = re.compile(
    r"(.*[\W_])?(cards?|deck|print|num|copy)?(qn?ty|q[_']ty|qtd|quant\w*|counts?|cnt|copy|copies|dup(e|lic)\w*|amount|amt"
    r"|repeat\w*|times|occurrences?|instances|freq(uency)?|multiplicity|how_many|pcs|(in|per)_(the_)?deck|anzahl|cantidad"
    r"|к(ол)?_?во|количество|шт|штук[аи]?|тираж|дубл\w*|экз\w*|в_колоде)([\W_].*)?"
    r"|(num(ber)?|no|n[br]|#|число)\.?(_.*)?|(num|n_?|#|total_)?cards|кол|[xn×]"
)
_MAY_BE_A_SERIAL = re.compile(r"(num(ber)?|no|n[br]|#|число|[xn])\.?")
_LONG_SERIES = 6  # So many copies that all differ are unheard of.
_LIKE_A_COUNT = re.compile(r"[x×х+]? ?\d+([.,]0+|(\.\d+)?e\+?\d+)? ?[x×х]?", re.IGNORECASE)
_PLAYERS = re.compile(
    r"(?P<lead>(copies|qty|quantity|count|players|кол_во|#)[\W_]*((for|with|at)_)?)?"
    r"(?P<least>\d\d?)([_–—/&]+(to_|or_)?(?P<most>\d\d?))?"
    r"(?P<plus>_?\+|_or_more)?_?(?P<unit>p|pl\.?|players?|игрок\w*|игр\.?)?(?P<late_plus>\+)?\)?(_(copies|qty|count|game))?"
)
_NUMBERS = {word: str(n) for n, word in enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight"), 1)}
_FOR_PLAYERS = re.compile(r"((min|max)(imum|\.)?_)?(players|player_count|(#|number)_of_players|игроки|игроков)")


def settled_in(table: str) -> str:
    """Where a header is settled for one table, and no other."""
    return f"under [headers.{table}] in rules.toml"


def may_be_copies(header: str) -> bool:
    is_a_slip = any(sorted(header) == sorted(word) for word in ("count", "copies")) or closest(
        header, ["quantity"], 0.85
    )
    return bool(_MAY_BE_COPIES.fullmatch(header) or is_a_slip)


def numbers_rows(header: str, cells: Sequence[str]) -> bool:
    return bool(_MAY_BE_A_SERIAL.fullmatch(header)) and is_a_series(list(filter(is_a_count, cells)))


def looks_like_counts(cells: Sequence[str]) -> bool:
    """Whether at least half of the filled cells are counts. The others may be slips, such as `2?`."""
    filled = [cell for cell in cells if not is_blank(cell)]
    counts = [cell for cell in filled if _LIKE_A_COUNT.fullmatch(cell) or cell.casefold() in (*TICKED, *UNTICKED)]
    return bool(counts) and 2 * len(counts) >= len(filled)


def is_a_count(cell: str) -> bool:
    return bool(_LIKE_A_COUNT.fullmatch(cell))


def is_a_series(numbers: Sequence[str]) -> bool:
    """Whether these number the rows."""
    if len(set(numbers)) < len(numbers):
        return False
    return len(numbers) >= _LONG_SERIES or list(numbers) == [str(n + 1) for n in range(len(numbers))]


def check_unread(
    table: str, columns: Mapping[str, list[str]], free: Collection[str], place: Place, problems: Problems
) -> None:
    """Refuse each of the `free` columns that might hold the copies, and would change the deck if it did."""
    settle = settled_in(table)
    for name in free:
        cells = columns[name]
        if "copies" in columns:
            if name in QUANTITY and [one or "1" for one in cells] != [one or "1" for one in columns["copies"]]:
                fix = f'Take one out, or say which it is {settle}, as in copies = "{name}".'
                problems.add(place.at(name), f"gives the copies, and so does another column. {fix}")
        elif not (looks_like_counts(cells) and set(filter(is_a_count, cells)) - {"1"}):
            continue
        elif re.fullmatch("p?[2-9]", name):
            fix = f'If it is, head it {name[-1]}P. If not, write copies = "" {settle}.'
            problems.add(place.at(name), f"may be the number of copies for so many players. {fix}")
        elif may_be_copies(name) and not numbers_rows(name, cells):
            fix = f'If it is, write copies = "{name}" {settle}. If not, write copies = "" there.'
            problems.add(place.at(name), f"may be the number of copies. {fix}")


def players_in(text: str, needs_sign: bool = True) -> range | None:
    """The numbers of players that `3p`, `4_players`, `2_3p` or `5+` stands for."""
    found = _PLAYERS.fullmatch("_".join(_NUMBERS.get(word, word) for word in text.split("_")))
    if not found:
        return None
    is_open = found["plus"] or found["late_plus"]
    if needs_sign and not (is_open or found["unit"] or found["lead"]):
        return None
    most = MAX_PLAYERS if is_open else int(found["most"] or found["least"])
    counts = range(int(found["least"]), most + 1)
    return counts if counts and counts[0] >= 1 and most <= MAX_PLAYERS else None


def _plain_copies(cells: Cells) -> int:
    try:
        return copies_in(cells.get("copies") or 1, MAX_ROWS)
    except Mistake:
        return 1  # It is reported when the row is checked.


def _copies_under(name: str, cells: Cells, place: Place, problems: Problems) -> int:
    """A tick stands for all of the row's copies."""
    cell = cells.get(name, "")
    if isinstance(cell, Unreadable):
        problems.add(place.at(name), cell.fault)
        return 0
    if is_blank(cell) or cell.casefold() in UNTICKED:
        return 0
    if cell.casefold() in TICKED and not is_a_count(cell):
        return _plain_copies(cells)
    try:
        return copies_in(cell, MAX_ROWS)
    except Mistake as mistake:
        problems.add(place.at(name), mistake)
        return 0


def by_columns(
    names: Sequence[str], rows: Sequence[tuple[Place, Cells]], top: Place, way_out: str, problems: Problems
) -> list[ByPlayers]:
    """Read the columns with these `names`, such as `3p` and `5+`. Each has all the copies for so many players.

    `way_out` is the advice for columns that are meant otherwise.
    """
    spans = {name: players_in(name) or range(0) for name in names}
    names = sorted(names, key=lambda name: spans[name][0])
    grid = [{name: _copies_under(name, cells, place, problems) for name in names} for place, cells in rows]
    for first, second in pairwise(names):
        shrinks = any(copies[second] < copies[first] for copies in grid)
        if spans[first][0] == spans[second][0] or (spans[second][0] in spans[first] and shrinks):
            fault = f"overlaps the column {first}, so its copies may be added to those, or may take their place."
            problems.add(
                top.at(second), f"{fault} Give each number of players one column with all its copies, as 3P and 4P."
            )
    has_counts = any(is_a_count(cells.get(name, "")) for _, cells in rows for name in names)
    if not has_counts and (unticked := next((place for place, cells in rows if not any(map(cells.get, names))), None)):
        fix = "Tick each number of players that uses it, in a column for each, or write 0."
        problems.add(unticked.at(names[0]), f"has no tick, so the card may be used always or never. {fix} {way_out}")
    if has_counts and "copies" in rows[0][1] and not names[0].startswith(AS_PLAYED):
        # The copies in the box are the most that any table needs.
        box = [_plain_copies(cells) for _, cells in rows]
        if box != [max(copies.values()) for copies in grid]:
            fault = "may be the copies for so many players, but another column gives the copies too."
            fix = f"If it is, head that one with its players, as in 2-4P. {way_out}"
            problems.add(top.at(names[0]), f"{fault} {fix}")
    return [{count: copies[name] for name in names for count in spans[name]} for copies in grid]


def says_for_whom(name: str, cells: Sequence[str]) -> bool:
    """Whether this column says with how many players each row is in the deck, in cells such as `3+`."""
    if not _FOR_PLAYERS.fullmatch(name):
        return False
    return any(isinstance(cell, Unreadable) or _span_in(cell) for cell in cells)


def _span_in(cell: str) -> range | None:
    return players_in(re.sub(r"[\s-]+", "_", cell.casefold()), needs_sign=False)


def _span_of(name: str, cell: str) -> range | None:
    """The numbers of players that one cell allows, or None if it is unclear."""
    if is_blank(cell) or cell.casefold() in ("all", "any"):
        return range(1, MAX_PLAYERS + 1)
    if not cell.isdecimal():
        return _span_in(cell)
    if name.startswith("min"):
        return _span_in(f"{cell}+")
    return _span_in(f"1-{cell}") if name.startswith("max") else None


def by_cells(
    names: Sequence[str], rows: Sequence[tuple[Place, Cells]], way_out: str, problems: Problems
) -> list[ByPlayers]:
    """Read the columns of which each `says_for_whom`."""
    found = []
    for place, cells in rows:
        by_players = dict.fromkeys(range(1, MAX_PLAYERS + 1), _plain_copies(cells))
        for name in names:
            cell = cells.get(name, "")
            if isinstance(cell, Unreadable):
                problems.add(place.at(name), cell.fault)
            elif span := _span_of(name, cell):
                by_players = {count: copies * (count in span) for count, copies in by_players.items()}
            else:
                fault = f"{quoted(cell)} does not say with how many players the card is used."
                problems.add(place.at(name), f"{fault} Write 3+, 2-4 or 3P. {way_out}")
        found.append(by_players)
    return found
