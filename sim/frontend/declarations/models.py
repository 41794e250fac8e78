"""Declared settings and columns as the models that read them, the fields that hold them, and their packing.

The bundled games declare theirs in the same way.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field, create_model

from sim.compile.layout import Lasts, Seen, array
from sim.frontend.declarations.basics import Setting
from sim.frontend.declarations.columns import Column
from sim.frontend.words import number_of
from sim.sheets.cell_types import Model, Switch, one_of, whole
from sim.sheets.rows.table_spec import Card, TableSpec


def declarations(declaring: type) -> dict[str, Any]:
    return {name: value for name, value in vars(declaring).items() if isinstance(value, Setting | Column)}


def _kind_of(one: Setting) -> Any:
    if one.reader:
        return Annotated[str, one.reader]
    if one.choices:
        return Annotated[str, one_of(*one.choices)]
    return Switch if isinstance(one.default, bool) else Annotated[int, whole(one.low, one.high)]


def settings_model(
    settings: Mapping[str, Setting] | type, if_unstored: Mapping[str, object] | None = None
) -> type[Model]:
    """See `Model.if_unstored`."""
    declared = declarations(settings) if isinstance(settings, type) else settings
    fields: dict[str, Any] = {
        name: (_kind_of(one), Field(one.default, description=one.about)) for name, one in declared.items()
    }
    model: type[Model] = create_model("Settings", __base__=Model, **fields)
    model.if_unstored = dict(if_unstored or {})
    return model


def kind_in(table: str) -> str:
    """What one row of a table is called: its name in the singular."""
    if table.endswith("ies"):
        return table.removesuffix("ies") + "y"
    if table.endswith(("oes", "sses", "xes", "ches", "shes")):
        return table.removesuffix("es")
    return table if table.endswith("ss") else table.removesuffix("s")


def table_spec(name: str, columns: Mapping[str, Column], **more: Any) -> TableSpec:
    fields: dict[str, Any] = {
        key: (Annotated[Any, one.validator], ... if one.is_required else one.empty) for key, one in columns.items()
    }
    kind = kind_in(name)
    return TableSpec(
        name,
        kind,
        create_model(kind.capitalize(), __base__=Card, **fields),
        text_column=next((key for key, one in columns.items() if one.kind == "text"), ""),
        headers={key: one.header for key, one in columns.items() if one.header},
        checkboxes=tuple(key for key, one in columns.items() if one.kind == "checkbox"),
        **more,
    )


def setting_field(lasts: Lasts = Lasts.MATCH) -> Any:
    return array(np.int64, lasts=lasts, seen=Seen.BY_ALL)


def column_field(
    column: Column, cards: int, lasts: Lasts = Lasts.MATCH, used: str = "", seen: Seen = Seen.BY_ALL
) -> Any:
    shape = (cards, column.width) if column.width else (cards,)
    return array(np.int64, *shape, lasts=lasts, seen=seen, used=used)


def pack_settings(s: Any, settings: Any, names: Collection[str], field_for: Callable[[str], str] = str) -> None:
    """Pack the settings that are among `names`. A choice is the number of its word."""
    for name, value in settings.model_dump().items():
        if name in names:
            s[field_for(name)] = number_of(value) if isinstance(value, str) else value


def pack_columns(
    s: Any, columns: Mapping[str, Column], cards: Sequence[Any], field_for: Callable[[str], str] = str
) -> None:
    if cards:
        for name, column in columns.items():
            s[field_for(name)][: len(cards)] = [column.packed(getattr(card, name)) for card in cards]
