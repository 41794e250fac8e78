"""Telling a sheet's cards from the section headings and the sums among them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from sim.base.errors import Place, Problems, quoted
from sim.sheets.cell_types import is_blank
from sim.sheets.formats.csv_file import Body, Unreadable, column_key

_SUM_WORD = r"(grand ?|sub ?)?totals?|sum|average|avg|итого?|всего|сумма|среднее"
_SUMS = re.compile(rf"((cards?|deck) )?({_SUM_WORD})( (of )?(cards?|copies|count|qty|(in )?deck|карт))?|deck size")
_HAS_SUM_WORD = re.compile(rf"\b({_SUM_WORD})\b")
_MAY_BE_A_NAME = ("sum", "average", "сумма", "среднее")
_MARKED = re.compile(r".+:|[-=*#/_~—–]{2,}.*|[#—–] .*|\[.+\]")
_FIGURE = re.compile(r"[-+−$€£]?\d.*")


def _spoken(label: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", label[:200].casefold()))


def is_a_sum(label: str) -> bool:
    """Whether a row with this label can only hold sums."""
    return bool(_SUMS.fullmatch(_spoken(label)))


def is_marked(label: str) -> bool:
    """Whether it is written as only a heading is, such as `Attacks:` or `--- Attacks ---`."""
    return bool(_MARKED.fullmatch(label[:200]))


@dataclass(frozen=True)
class Columns:
    """Places in a row. `played` are the game's columns, and a card must fill in those that are `required`."""

    played: Sequence[int]
    required: Sequence[int]
    id: int | None = None
    name: int | None = None
    copies: int | None = None
    text: int | None = None


@dataclass(eq=False)
class _Row:
    number: int
    cells: list[str]
    opens: bool  # It is the first, or follows a gap.

    def __getitem__(self, x: int | None) -> str:
        return self.cells[x] if x is not None and x < len(self.cells) else ""

    def whole(self, x: int | None) -> int:
        found = re.fullmatch(r"([0-9]{1,9})([.,]0+)?", self[x])
        return int(found[1]) if found else 0


class Sifter:
    """Finds the rows of one table that are no cards, and refuses those that could be either."""

    def __init__(self, header: Sequence[str], columns: Columns, shown: str, problems: Problems) -> None:
        self._header = [column_key(cell[:200]) for cell in header]
        self._columns = columns
        self._values = [x for x in columns.played if x not in (columns.id, columns.name)]
        self._shown = shown
        self._problems = problems
        self._miscounted: set[_Row] = set()  # Like a heading with the size of its section, but that is wrong.
        self.passed_over: dict[int, str] = {}  # The label of each such row, by its number.

    def cards_in(self, body: Body) -> Body:
        """Return the rows that are cards. `body` has only the rows with something in the game's columns."""
        rows: list[_Row] = []
        last = None
        for number, cells in body:
            row = _Row(number, cells, opens=last != number - 1)
            if not self._repeats_header(row):
                rows.append(row)
                last = number
        rows = self._without_headings(self._without_sums(rows))
        return [(row.number, row.cells) for row in rows]

    def _repeats_header(self, row: _Row) -> bool:
        played = self._columns.played
        return len(played) > 1 and all(column_key(row[x][:200]) == self._header[x] for x in played)

    def _label(self, row: _Row) -> str:
        words = (cell for cell in row.cells if not is_blank(cell) and not _FIGURE.fullmatch(cell))
        return row[self._columns.name] or next(words, "")

    def _refuse(self, row: _Row, message: str) -> None:
        self._problems.add(Place(self._shown, row.number), message)

    def _always_filled(self, rows: Sequence[_Row]) -> list[int]:
        return [x for x in self._values if rows and all(row[x] for row in rows)]

    def _without_sums(self, rows: list[_Row]) -> list[_Row]:
        kept: list[_Row] = []
        follows_sum = False
        for row in rows:
            row.opens |= follows_sum
            follows_sum = self._holds_sums(row, kept, follows_sum, is_last=row is rows[-1])
            if follows_sum:
                self.passed_over[row.number] = self._label(row) or "sums"
            else:
                kept.append(row)
        return kept

    def _holds_sums(self, row: _Row, above: list[_Row], follows_sum: bool, is_last: bool) -> bool:
        """Say whether a row holds sums. It is also true of a row that may, which is refused."""
        columns = self._columns
        label = self._label(row)
        is_unnamed = columns.name is not None and not row[columns.name]
        has_sum_word = bool(_HAS_SUM_WORD.search(_spoken(label))) or is_a_sum(label)
        if not (is_unnamed or has_sum_word or follows_sum or is_last):
            return False
        filled = [x for x in self._values if not is_blank(row[x]) and row[x] != label]
        figures = [x for x in filled if _FIGURE.fullmatch(row[x]) or isinstance(row[x], Unreadable)]
        cards = [one for one in above if any(one[x] for x in self._values)]
        # For each column, the sums of the last row above, of the last two, and so on.
        runs = {x: list(accumulate(one.whole(x) for one in reversed(cards))) for x in figures}
        shortest = 0 if self.passed_over or is_a_sum(label) else 1
        adds_up = bool(figures) and all(row.whole(x) and row.whole(x) in runs[x][shortest:] for x in figures)
        has_gaps = any(not row[x] for x in self._always_filled(cards))
        if row[columns.id] and row[columns.name]:
            return is_a_sum(label) and adds_up and len(cards) > 1
        if is_a_sum(label) and _spoken(label) not in _MAY_BE_A_NAME:
            return True
        if figures != filled or not figures:
            return False
        if (adds_up and (is_unnamed or has_sum_word)) or (has_sum_word and follows_sum):
            return True
        if is_a_sum(label) and (has_gaps or not all(row[x].isdecimal() for x in figures)):
            return True
        sums_all = len(cards) > 1 and all(row.whole(x) and runs[x][-1] == row.whole(x) for x in figures)
        is_telling = has_gaps or (len(figures) > 1 and len(cards) > 3)
        is_only_a_count = figures == [columns.copies] and has_gaps
        repeats_last = bool(cards) and all(runs[x][0] == row.whole(x) for x in figures)
        if (
            (has_sum_word and (has_gaps or repeats_last))
            or (sums_all and is_telling)
            or (follows_sum and is_only_a_count)
        ):
            fix = "If it is no card, label it Total. If it is a card, give the table a column `id`."
            self._refuse(row, f"this row may be a card, or a figure about the rows above it. {fix}")
            return True
        return False

    def _bare_rows(self, rows: list[_Row]) -> list[_Row]:
        """List the rows that have only a label, or beside it the number of cards in their section."""
        columns = self._columns
        first = min(columns.played)
        bare = []
        for row in rows:
            filled = [x for x in columns.played if row[x]]
            is_label = filled == [columns.name] or (filled == [first] and not row[first][0].isdigit())
            if is_label:
                bare.append(row)
        counted = [row for row in rows if {x for x in columns.played if row[x]} == {columns.name, columns.copies}]
        sections = [list(takewhile(lambda one: one not in counted, rows[rows.index(row) + 1 :])) for row in counted]
        fits = [
            sum(one.whole(columns.copies) for one in section) == row.whole(columns.copies)
            for row, section in zip(counted, sections, strict=True)
        ]
        if any(is_fit and len(section) > 1 for is_fit, section in zip(fits, sections, strict=True)):
            if all(fits) or counted[0] is rows[0]:
                bare += counted
            self._miscounted = {row for row, is_fit in zip(counted, fits, strict=True) if not is_fit}
        return bare

    def _without_headings(self, rows: list[_Row]) -> list[_Row]:
        if not rows:
            return []
        bare = set(self._bare_rows(rows))
        always = self._always_filled([row for row in rows if row not in bare])
        is_unlike_cards = len(set(always) - {self._columns.text}) > 1
        lacks_a_number = any(row[x][:1].isdigit() for row in rows for x in always)
        openers = [row for row in rows[1:] if row.opens]
        has_gaps = any(row in bare for row in openers)
        # Where a heading would stand: after a gap, or anywhere in a sheet that begins with one and has no gaps.
        placed = {row for row in bare - {rows[-1]} if row.opens or (rows[0] in bare and not has_gaps)}
        has_sections = len(placed) > 1 and rows[0] in placed
        heads_each_block = has_gaps and all(row in bare for row in openers)
        # Without gaps, only a lack of copies where every card has them tells a heading from a card with no values.
        are_headings = has_sections and (heads_each_block or (is_unlike_cards and self._columns.copies in always))
        kept = []
        for row, following in zip(rows, [*rows[1:], None], strict=True):
            if row not in bare:
                kept.append(row)
                continue
            label = self._label(row)
            is_merged = any(isinstance(row[x], Unreadable) and not row[x] for x in self._columns.played)
            can_be_a_card = all(row[x] for x in self._columns.required)
            has_notes = any(cell for x, cell in enumerate(row.cells) if x not in self._columns.played and len(cell) > 5)
            is_clear = are_headings and not (has_notes or following in bare or row in self._miscounted)
            if is_marked(label) or is_merged or (row in placed and (is_clear or not can_be_a_card)):
                self.passed_over[row.number] = label
            elif can_be_a_card and (is_unlike_cards or (row in placed and (lacks_a_number or are_headings))):
                fix = f"If it is a heading, write {quoted(label + ':')}. If it is a card, fill in another of its cells."
                self._refuse(row, f"{quoted(label)} may be a section's heading, or a card. {fix}")
            else:
                kept.append(row)
        return kept
