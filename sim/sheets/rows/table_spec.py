"""What a game says of one of its tables: its columns, and their Russian names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

from sim.sheets.cell_types import NOT_APPLICABLE, Id, Ids, Model, Name, Whole, copies_in, unlisted
from sim.sheets.formats.csv_file import MAX_ROWS, Unreadable, column_key

LABELS = frozenset({"id", "name", "name_ru", "locked"})  # The columns that say nothing of what a card does.
_RUSSIAN = {
    "id": "ид, код, идентификатор",
    "name": "имя, название",
    "name_ru": "русское имя, русское название",
    "copies": "копии, копий",
    "locked": "закреплено",
}


class Card(Model):
    """The columns that every table has. `locked` names the fields whose values are not ours to change."""

    id: Id
    name: Name
    name_ru: Name = ""
    copies: Annotated[int, Whole(lambda cell: copies_in(cell, MAX_ROWS), low=0, high=MAX_ROWS)] = 1
    locked: Ids = ()


@dataclass(frozen=True)
class TableSpec:
    name: str
    kind: str
    model: type[Card]
    optional: bool = False
    russian: Mapping[str, str] = field(default_factory=dict)  # For a column, its Russian names, with commas between.
    text_column: str = ""  # The one that a report shows as a card's text.
    headers: Mapping[str, str] = field(default_factory=dict)  # For a column, a header that the game gives it.
    checkboxes: tuple[str, ...] = ()  # These alone do not make a row, since they get filled down past the last card.
    id_from: tuple[str, ...] = ()  # Its rows are no cards, but entries of a list, and take their ids from these.
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # For a column, further headers.
    # Of a designer's own game, whose sheet must have every column and may have no names:
    is_declared: bool = False
    any_word: tuple[str, ...] = ()  # The columns with one word that is not from a list of choices,
    any_words: tuple[str, ...] = ()  # and those with several.
    named_words: frozenset[str] = frozenset()  # Those that its rules and its columns spell out.

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each way to head a column, with the column."""
        columns = self.model.model_fields
        russian = {**_RUSSIAN, **self.russian}
        translated = {
            column_key(word): name for name in columns if name in russian for word in russian[name].split(",")
        }
        own = {column_key(header): name for name, header in self.headers.items()}
        return translated | {name: name for name in columns} | own

    @cached_property
    def columns(self) -> dict[str, Any]:
        """pydantic is slow to give these."""
        return self.model.model_fields

    @property
    def required(self) -> list[str]:
        return [name for name, column in self.model.model_fields.items() if column.is_required()]

    def plain(self, column: str, cell: str) -> str:
        """A cell as it would be typed: a list without its brackets, and `N/A` as a blank."""
        if column not in self.columns or column in ("id", "name", "name_ru", "copies") or isinstance(cell, Unreadable):
            return cell
        is_nothing = cell.casefold() == NOT_APPLICABLE and NOT_APPLICABLE not in self.named_words
        return "" if is_nothing and not self.columns[column].is_required() else unlisted(cell)
