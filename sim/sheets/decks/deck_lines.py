"""A deck list as lines, such as `4 Imp`, with the headings and the sideboard that may be among them."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sim.base.errors import Place, Problems, closest, quoted
from sim.sheets.rows.ids import id_for
from sim.sheets.rows.quantities import is_a_count
from sim.sheets.rows.section_rows import is_a_sum, is_marked

MAIN = re.compile(r"main(-?(deck|board))?|deck|md|колода|основа")
SIDE = re.compile(r"(side|maybe)-?board(-.+)?|side(-?deck)?(-\d+)?|sb|maybe|considering|сайд(борд)?")
_KINDS_OF_CARD = re.compile(r"(creature|minion|unit|spell|land|instant|artifact|enchantment|item|event|action|other)s")
_COUNTED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"[x×х]?(?P<copies>\d+)( ?[x×х*])?[ ,;]+(?P<name>.+)",
        r"(?P<copies>\d+)[x×х](?P<name>.+)",
        r"(?P<name>.+?)( [x×х] ?|[,;:] ?| \()(?P<copies>\d+)\)?",
    )
]
_SIZED = re.compile(r"(.+?)( ?[(\[]\d+[)\]]|: ?\d+)")  # A card with its copies, or a heading with its size.
NAMES_A_DECK = re.compile(r"^deck ?: ?", re.IGNORECASE)
_PRINTING = re.compile(r" [(\[][A-Z0-9]{2,6}[)\]]( \S+)*$")  # As in "Imp (M21) 123".
_LONGEST_LINE = 300
# One program writes its sideboard after an empty line, with no heading.
_LEAST_MAIN = 40
_MOST_SIDE = 15


class Line(NamedTuple):
    """One line of a deck list. `copies` is empty if the line gives none, and so is `name` for a gap."""

    place: Place
    name: str
    copies: str = ""
    is_sized: bool = False  # Its card was written as a heading may be, as in `Imp (4)`.


class Entry(NamedTuple):
    place: Place
    deck: str
    name: str
    copies: str


class LineReader:
    """Reads the lines of a deck list. It tells cards from headings by the names and ids of the game's cards."""

    def __init__(self, names: Collection[str], problems: Problems) -> None:
        self._names = {id_for(name) for name in names if name}
        self._have_commas = any("," in name for name in names)
        self._problems = problems
        self.passed_over: list[str] = []  # The headings within decks, each with its place.

    def is_card(self, text: str) -> bool:
        """A bare number is taken for a count, though it might be an id."""
        return bool(text) and not is_a_count(text) and id_for(text[:_LONGEST_LINE]) in self._names

    def line(self, place: Place, text: str) -> Line:
        if self.is_card(text) or len(text) > _LONGEST_LINE:
            return Line(place, text)
        readings = [found for pattern in _COUNTED if (found := pattern.fullmatch(text))]
        is_sized = bool(_SIZED.fullmatch(text))
        for found in readings:
            for name in (found["name"], _PRINTING.sub("", found["name"])):
                if self.is_card(name):
                    return Line(place, name, found["copies"], is_sized)
        if readings and not (is_sized or is_marked(text) or NAMES_A_DECK.match(text)):
            return Line(place, readings[0]["name"], readings[0]["copies"])
        return Line(place, text)

    def lines_in(self, place: Place, cell: str) -> list[Line]:
        """A cell may have a whole list, as in `4 Imp, 2 Ogre`."""
        whole = self.line(place, cell)
        if self.is_card(whole.name):
            return [whole]
        return [self.line(place, part.strip()) for part in re.split(r"[,;\n]", cell) if part.strip()]

    def has_card(self, cell: str) -> bool:
        return any(self.is_card(line.name) for line in self.lines_in(Place(""), cell[:_LONGEST_LINE]))

    def rejoined(self, row: list[str]) -> list[str]:
        """Return a row in which the names that were cut in two at a comma are whole again."""
        if not self._have_commas:
            return row
        cells = row[:1]
        for cell in row[1:]:
            joined = f"{cells[-1]}, {cell}"
            is_cut = cells[-1] and cell and not (self.has_card(cells[-1]) or self.has_card(cell))
            if is_cut and self.is_card(self.line(Place(""), joined).name):
                cells[-1] = joined
            else:
                cells.append(cell)
        return cells

    def is_counted(self, cell: str) -> bool:
        """Whether a cell is written as a line of a list is, though its card may be unknown."""
        line = self.line(Place(""), cell)
        return not is_a_count(cell) and bool(line.copies or _SIZED.fullmatch(cell[:_LONGEST_LINE]))

    def entries(self, lines: Sequence[Line], deck: str) -> Iterator[Entry]:
        """Yield the cards of the main deck. With no `deck` given, each heading names the deck below it."""
        filled = [y for y, line in enumerate(lines) if line.name]
        lines = lines[filled[0] : filled[-1] + 1] if filled else []
        headings = self._headings(lines, names_decks=not deck)
        if not headings:
            self._check_gaps(lines, names_decks=not deck)
        current = deck
        is_aside = False
        empty = None  # The heading of the current deck, until it has a card.
        for y, line in enumerate(lines):
            label = headings.get(y)
            if label is None:
                # An unknown name with no copies may head the next deck, so a sideboard must not swallow it.
                is_doubtful = not (deck or line.copies or self.is_card(line.name))
                if line.name and (is_doubtful or not is_aside) and not line.name.casefold().startswith("sb:"):
                    empty = None
                    yield Entry(line.place, current, line.name, line.copies)
            elif SIDE.fullmatch(id_for(label)) or MAIN.fullmatch(id_for(label)):
                is_aside = not MAIN.fullmatch(id_for(label))
            elif label and not deck:
                self._check_deck_heading(line, label, empty)
                empty = line
                current = NAMES_A_DECK.sub("", label)
                is_aside = False
            elif label:
                self.passed_over.append(f"{line.place}: {quoted(line.name)}")

    def _headings(self, lines: Sequence[Line], names_decks: bool) -> dict[int, str]:
        """The lines that are no cards, by their places. A remark or a sum has an empty label."""
        are_counted = all(line.copies for line in lines if self.is_card(line.name))
        are_sized = any(line.is_sized for line in lines)
        after_gaps = [after.name[:_LONGEST_LINE] for line, after in pairwise(lines) if not line.name]
        # A gap before a sideboard does not show that the decks are parted by gaps.
        has_gaps = not all(SIDE.fullmatch(id_for(name)) for name in after_gaps)
        are_remarks_decks = names_decks and bool(lines) and lines[0].name.startswith(("#", "//"))
        found: dict[int, str] = {}
        for y, line in enumerate(lines):
            label = re.sub(r"^[\W_]+|[\W_]+$", "", re.sub(r"[(\[]\d+[)\]]:?$", "", line.name[:_LONGEST_LINE]))
            opens = y == 0 or not lines[y - 1].name or y - 1 in found
            is_remark = line.name.startswith(("#", "//"))
            sized = _SIZED.fullmatch(line.name[:_LONGEST_LINE])
            is_a_kind = sized and _KINDS_OF_CARD.fullmatch(id_for(sized[1]))
            if not line.name or (self.is_card(line.name) and not (is_remark or is_marked(line.name))):
                continue
            if SIDE.fullmatch(id_for(label)) or MAIN.fullmatch(id_for(label)):
                found[y] = label
            elif is_a_sum(label.rstrip("0123456789")) or (is_remark and not opens and not are_remarks_decks):
                found[y] = ""
            elif line.copies:
                continue
            elif is_remark or is_marked(line.name) or NAMES_A_DECK.match(line.name) or is_a_kind:
                found[y] = label
            elif y < len(lines) - 1 and not closest(id_for(sized[1] if sized else label), self._names, 0.8):
                is_placed = opens or (0 in found and not has_gaps)
                stands_out = (are_counted and is_placed) or (y == 0 and names_decks)
                # `Wyvern (2)` is a heading with its size, unless the cards are written so too.
                if (sized and not are_sized) or (not sized and stands_out):
                    found[y] = label
        return found

    def _check_deck_heading(self, line: Line, label: str, empty: Line | None) -> None:
        if empty:
            fix = "Keep one heading for each deck, or give each deck a file in a folder `decks`."
            self._problems.add(empty.place, f"{quoted(empty.name)} would be a deck with no cards. {fix}")
        elif _KINDS_OF_CARD.fullmatch(id_for(label)):
            fix = f"If it is a deck, write 'Deck: {label}'. If not, give each deck a file in a folder `decks`."
            self._problems.add(line.place, f"{quoted(label)} may name a deck, or a part of one. {fix}")

    def _check_gaps(self, lines: Sequence[Line], names_decks: bool) -> None:
        gaps = [y for y, line in enumerate(lines) if not line.name]
        if not gaps or gaps[-1] - gaps[0] >= len(gaps):
            return
        before = lines[: gaps[0]]
        after = lines[gaps[-1] + 1 :]
        sizes = [sum(int(one.copies[:4]) if one.copies.isdecimal() else 1 for one in part) for part in (before, after)]
        is_repeated = bool({line.name for line in before} & {line.name for line in after})
        if is_repeated or (sizes[0] >= _LEAST_MAIN and sizes[1] <= _MOST_SIDE):
            other = "another deck or a sideboard" if names_decks else "a sideboard"
            fix = "Write its name in that line, such as Sideboard, or take the line out."
            self._problems.add(lines[gaps[-1]].place, f"what follows this empty line may be {other}. {fix}")
