"""What a game says of one of its tables: its columns, and their Russian names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

from sim.content.csv_file import MAX_ROWS, column_key
from sim.content.fields import Id, Ids, Model, Name, whole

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
    copies: Annotated[int, whole(0, MAX_ROWS)] = 1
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

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each way to head a column, with the column."""
        columns, russian = self.model.model_fields, {**_RUSSIAN, **self.russian}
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
