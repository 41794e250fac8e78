"""What a designer declares his cards' columns with, and how the cells of each kind are read."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import PlainValidator

from sim.base.errors import Mistake, hint, quoted
from sim.frontend.declarations.basics import MAX_VALUE, check_range
from sim.frontend.declarations.costs import GENERIC, Cost, Resources
from sim.frontend.words import as_words, dice_text, number_of, number_of_dice
from sim.sheets import cell_types
from sim.sheets.cell_types import DASHES, TICKED, UNTICKED, OneOf, Whole, is_blank, whole_number
from sim.sheets.rows.joined_words import listed_in, parts_of

USUAL_COLUMNS = ("id", "copies")  # Those that the rules can read without declaring them.
MAX_LISTED = 12
MAX_DICE = 100
MAX_SIDES = 1000


@dataclass(frozen=True)
class Column:
    """A declared column of a table.

    `kind` is the name of the function that declared it. `words` are its choices, or may stand for its number.
    """

    kind: str
    header: str = ""
    words: tuple[str, ...] = ()
    low: int = 0
    high: int = 0
    blank: int | None = None
    suffix: str = ""
    resources: Resources | None = None
    default: Any = None  # What an empty cell is the same as, or `...` if it must be filled.
    read: Callable[[str], int] | None = None
    most: int = 0

    @property
    def width(self) -> int:
        """How many numbers a card has in it, if that is a row of them, and otherwise 0."""
        return len(self.resources.parts) if self.resources else MAX_LISTED if self.kind == "words" else self.most

    @property
    def is_required(self) -> bool:
        return self.default is ... or (self.kind == "column" and self.blank is None and self.default is None)

    @property
    def empty(self) -> Any:
        """What a card has if its cell is blank."""
        usual = {"words": (), "numbers": (), "checkbox": False, "column": None}.get(self.kind, "")
        return usual if self.default is None else self.default

    @property
    def validator(self) -> PlainValidator:
        read = _READERS[self.kind]
        if self.kind == "column":
            return Whole(lambda cell: read(self, str(cell)), low=self.low, high=self.high)
        if self.kind == "word" and self.words:
            return OneOf(lambda cell: read(self, str(cell)), choices=self.words)
        if self.resources:
            return Cost(lambda cell: read(self, str(cell)), resources=self.resources)
        return PlainValidator(lambda cell: read(self, str(cell)))

    def packed(self, value: Any) -> Any:
        """A card's value as the rules read it."""
        if self.kind == "words":
            return [*map(number_of, value), *[0] * (MAX_LISTED - len(value))]
        if self.kind == "numbers":
            return [*value, *[0] * (self.most - len(value))]
        if self.resources:
            return self.resources.amounts(value)
        if self.kind == "dice":
            return number_of_dice(*dice_in(value or "0"))
        if isinstance(value, str):
            return number_of(value.casefold() if self.kind == "name" else value)
        return (self.blank or 0) if value is None else int(value)


def dice_in(text: str) -> tuple[int, int, int]:
    """How many, of how many sides, and what is added."""
    plain = re.sub(r"\s", "", text.casefold()).replace("−", "-").replace("–", "-")
    if found := re.fullmatch(r"([0-9]{0,3})[dкдw]([0-9]{1,4})([-+][0-9]{1,6})?", plain):
        count = int(found[1] or 1)
        sides = int(found[2])
        if 1 <= count <= MAX_DICE and 1 <= sides <= MAX_SIDES:
            return count, sides, int(found[3] or 0)
    try:
        return 0, 0, whole_number(text, -MAX_VALUE, MAX_VALUE)
    except Mistake:
        limits = f"up to {MAX_DICE} dice of up to {MAX_SIDES:,} sides"
        raise Mistake(f"{quoted(text)} is no roll. Write one such as d6, 2d6+1 or 3, with {limits}.") from None


def _number(column: Column, cell: str) -> int | str | None:
    if word := next((word for word in column.words if word.casefold() == cell.casefold()), None):
        return word
    if is_blank(cell):
        if column.default is not None:
            return int(column.default)
        if column.blank is None:
            fix = f"Write one from {column.low} to {column.high}. To allow a blank, give the column blank=0."
            raise Mistake(f"{quoted(cell)} is not a whole number. {fix}")
        return None
    if column.read and cell[:1].isalpha():
        try:
            cell = str(column.read(cell))
        except ValueError as error:
            raise Mistake(str(error)) from None
    try:
        return whole_number(cell, column.low, column.high, column.suffix)
    except Mistake as mistake:
        if cell.isalpha() and len(cell) == 1:
            raise Mistake(f'{mistake} To allow it, give the column words=("{cell}",).') from None
        if cell[:-1].isdecimal() and cell[-1] in "+%*":
            raise Mistake(f'{mistake} To allow the sign, give the column suffix="{cell[-1]}".') from None
        if re.fullmatch(r"(\{\w+\})+|[0-9]+[A-Z]+|(\w+: *[0-9]+,? *)+", cell):
            raise Mistake(f"{mistake} For a cost in several resources, declare it with resources(...).") from None
        raise


def _numbers(column: Column, cell: str) -> tuple[Any, ...]:
    if len(items := cell_types.words(cell)) > column.most:
        raise Mistake(f"has {len(items)} numbers, and the limit is {column.most}. Take some out.")
    return tuple(_number(column, item) for item in items)


def _word(column: Column, cell: str) -> str:
    word = " ".join(cell.casefold().split())
    choices = {word.casefold(): word for word in column.words}
    if word in DASHES and column.default is not ...:
        return str(column.default or "")
    if choices and word not in choices:
        raise Mistake(f"{quoted(cell)} is not a choice here. {hint(word, choices)}")
    return choices.get(word, word)


def _words(column: Column, cell: str) -> tuple[str, ...]:
    known = {word.casefold() for word in column.words}
    items = listed_in(cell) if cell.casefold() not in known else [cell]
    if known:  # Then spaces and hyphens can be told apart too.
        items = [one for item in items for one in ([item] if item.casefold() in known else item.split())]
        items = [one for item in items for one in ([item] if item.casefold() in known else parts_of(item))]
    words = tuple(filter(None, (_word(column, item) for item in items)))
    if len(words) > MAX_LISTED:
        raise Mistake(f"has {len(words)} words, and the limit is {MAX_LISTED}. Take some out.")
    return words


def _checkbox(column: Column, cell: str) -> bool:
    if (word := cell.casefold().strip("\ufe0f")) not in (*TICKED, *UNTICKED):
        raise Mistake(f"{quoted(cell)} is neither ticked nor unticked. Write TRUE or FALSE, or leave it blank.")
    return word in TICKED


def _dice(column: Column, cell: str) -> str:
    return dice_text(*dice_in("0" if cell in DASHES else cell))


def _cost(column: Column, cell: str) -> str:
    assert column.resources
    return column.resources.text(column.resources.amounts(cell))


_READERS: dict[str, Callable[[Column, str], Any]] = {
    "column": _number,
    "numbers": _numbers,
    "name": lambda column, cell: "" if cell in DASHES else " ".join(cell.split()),
    "word": _word,
    "words": _words,
    "checkbox": _checkbox,
    "dice": _dice,
    "resources": _cost,
    "text": lambda column, cell: "" if cell in DASHES else cell,
}


def _declared(kind: str, header: str, words: Any = (), **more: Any) -> Any:
    words = as_words((words,) if isinstance(as_words(words), str) else tuple(words))
    if not all(isinstance(text, str) for text in (as_words(header), *words)):
        raise ValueError('give words and headers in quotes, as in word("creature", "spell", header="Type")')
    return Column(kind, as_words(header), words, **more)


def column(
    low: int,
    high: int,
    *,
    blank: int | None = None,
    default: int | None = None,
    words: Any = (),
    read: Callable[[str], int] | None = None,
    suffix: str = "",
    header: str = "",
) -> Any:
    """A whole number on each card. `tune` keeps it from `low` to `high`.

    An empty cell reads as `blank`, and is left alone by `tune`; or it is just as if it held `default`. A cell may hold
    one of `words`, such as "X", in place of a number, or any word that the function `read` turns into one. A number may
    end in `suffix`, as in "2+". `header` is the column's heading, if that is not its name.
    """
    check_range(low, *[] if default is None else [default], high)
    check_range(*[] if blank is None else [blank])
    more = {"blank": blank, "default": default, "read": read, "suffix": str(suffix)}
    return _declared("column", header, words, low=low, high=high, **more)


def numbers(low: int, high: int, *, most: int, read: Callable[[str], int] | None = None, header: str = "") -> Any:
    """At `most` so many whole numbers for each fighter. `s.NAME_count[i]` says how many he has."""
    check_range(low, high)
    check_range(1, most, MAX_DICE)
    return _declared("numbers", header, low=low, high=high, most=most, read=read)


def word(*choices: str, default: Any = None, header: str = "") -> Any:
    """A word on each card, such as its type. Without `choices` it is any word, in small letters.

    An empty cell is as if it held `default`. With `default=...` it must be filled.
    """
    if as_words(default) not in (None, ..., *as_words(choices)):
        raise ValueError('the default must be one of the choices, as in word("foot", "horse", default="foot")')
    return _declared("word", header, choices, default=as_words(default))


def label(*, header: str = "") -> Any:
    """Any text for each fighter, such as another's id. The rules can only compare it, and capitals do not count."""
    return _declared("name", header)


def words(*choices: str, header: str = "") -> Any:
    """Up to 12 words on each card, with commas between them. Test for one as in `"guard" in s.keywords[card]`."""
    return _declared("words", header, choices)


def checkbox(*, header: str = "") -> Any:
    """Declare a column that reads as 1 where it is ticked, and otherwise as 0."""
    return _declared("checkbox", header)


def dice(*, header: str = "") -> Any:
    """A roll such as 2d6+1, for `roll(s, s.damage[card])`. An empty cell rolls 0."""
    return _declared("dice", header)


def resources(*names: str, generic: bool = False, most: int = 20, header: str = "", **letters: str) -> Any:
    """A cost in several resources, such as `2 wood, 1 stone`. The rules read it as an array, for `can_pay` and `pay`.

    A resource is also known by its first letter, or by the one that it is given, as in `U="blue"`. With `generic`, a
    number alone is paid in any of them, so `2G` is 2 and a G. `tune` keeps each amount within `most`.
    """
    given = {as_words(name): letter for letter, name in letters.items()}
    listed = tuple(dict.fromkeys([*as_words(names), *given]))
    are_words = all(isinstance(name, str) and re.fullmatch(r"[^\W\d_]+(-[^\W\d_]+)*", name) for name in listed)
    if not (are_words and 0 < len(listed) <= MAX_LISTED and GENERIC not in listed) or any(key[1:] for key in letters):
        raise ValueError(f'give up to {MAX_LISTED} resources, one word each: resources("wood", "stone", U="blue")')
    check_range(0, most)
    firsts = [given.get(name, name[0]).upper() for name in listed]
    own = (
        first if name in given or firsts.count(first) == 1 else "" for name, first in zip(listed, firsts, strict=True)
    )
    return _declared("resources", header, resources=Resources(listed, tuple(own), bool(generic), most))


def text(*, header: str = "") -> Any:
    """The card's abilities, in the phrases of the game's effects and triggers."""
    return _declared("text", header)


def table(declaration: type) -> type:
    """Marks a class as a further table of cards, beside `Cards`. Its file has the class's name, in small letters."""
    if not isinstance(declaration, type):
        raise TypeError("write @table on a line of its own, above a class with a line for each column")
    declaration.__is_table__ = declaration.__name__  # type: ignore[attr-defined]
    return declaration
