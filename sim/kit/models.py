"""Declared settings and columns as the models that read them, the fields that hold them, and their packing.

The bundled games declare theirs in the same way.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field, create_model

from sim.compile.layout import Lasts, Seen, array
from sim.content.fields import Model, Switch, one_of, whole
from sim.content.table_spec import Card, TableSpec
from sim.content.words import number_of
from sim.kit.columns import MAX_LISTED, Column
from sim.kit.declaring import Setting


def declarations(declaring: type) -> dict[str, Any]:
    return {name: value for name, value in vars(declaring).items() if isinstance(value, Setting | Column)}


def _kind_of(one: Setting) -> Any:
    if one.choices:
        return Annotated[str, one_of(*one.choices)]
    return Switch if isinstance(one.default, bool) else Annotated[int, whole(one.low, one.high)]


def settings_model(settings: Mapping[str, Setting], module: str = __name__) -> type[Model]:
    fields: dict[str, Any] = {
        name: (_kind_of(one), Field(one.default, description=one.about)) for name, one in settings.items()
    }
    return create_model("Settings", __base__=Model, __module__=module, **fields)


def table_spec(name: str, columns: Mapping[str, Column], **more: Any) -> TableSpec:
    fields: dict[str, Any] = {
        key: (Annotated[Any, one.validator], ... if one.is_required else one.empty) for key, one in columns.items()
    }
    kind = name.removesuffix("es" if name.endswith(("oes", "sses", "xes", "ches", "shes")) else "s")
    kind = name[:-3] + "y" if name.endswith("ies") else kind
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


def column_field(column: Column, cards: int, lasts: Lasts = Lasts.MATCH, used: str = "") -> Any:
    shape = (cards, MAX_LISTED) if column.kind == "words" else (cards,)
    return array(np.int64, *shape, lasts=lasts, seen=Seen.BY_ALL, used=used)


def pack_settings(s: Any, settings: Model, field_for: Callable[[str], str] = str) -> None:
    """Each that the record has a field for. A choice is the number of its word."""
    for name, value in settings.model_dump().items():
        if field_for(name) in s.dtype.fields:
            s[field_for(name)] = number_of(value) if isinstance(value, str) else value


def pack_column(s: Any, field: str, name: str, column: Column, cards: Sequence[Any]) -> None:
    """A card of a table that lacks the column has a blank there."""
    if cards:
        s[field][: len(cards)] = [column.packed(getattr(card, name, column.empty)) for card in cards]
