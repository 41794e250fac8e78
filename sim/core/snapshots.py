"""Saving and restoring the part of a record that turns change. The fields' declarations say which part that is."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from sim.base.errors import refusal
from sim.compile.bits import copy_memory, record_address
from sim.compile.jit import routine
from sim.compile.layout import Field, Lasts, fields_of
from sim.core.state import MAX_SPANS, BaseState


@routine
def copy_snapshot(s: BaseState, address: int, saving: bool) -> None:
    for i in range(s._span_count):
        live = record_address(s) + s._spans[i, 0]
        length = s._spans[i, 1]
        copy_memory(address if saving else live, live if saving else address, length)
        address += length


def spans_of(s: Any, name: str, field: Field) -> Iterator[tuple[int, int]]:
    kind, offset = s.dtype.fields[name][:2]
    if not field.used:
        yield offset, kind.itemsize
        return
    *outer, inner = (min(int(s[used]), size) for used, size in zip(field.used, field.shape, strict=False))
    strides = s[name].strides
    for row in product(*map(range, outer)):
        yield offset + sum(i * stride for i, stride in zip(row, strides, strict=False)), inner * strides[len(outer)]


def pack_spans(s: Any, layout: type) -> None:
    """Call it when the rest of the record is packed."""
    wanted = ((name, field) for name, field in fields_of(layout).items() if field.lasts is Lasts.GAME)
    spans: list[list[int]] = []
    for offset, length in sorted(span for name, field in wanted for span in spans_of(s, name, field)):
        if spans and sum(spans[-1]) == offset:
            spans[-1][1] += length
        else:
            spans.append([offset, length])
    if len(spans) > MAX_SPANS:
        raise refusal("State", f"has more than {MAX_SPANS:,} large arrays. Join some into one.")
    s._span_count = len(spans)
    s._spans[: len(spans)] = spans


def snapshot_size(s: Any) -> int:
    return int(s._spans[: s._span_count, 1].sum())


def snapshot_places(s: Any) -> Any:
    """The place in the record of each byte of a snapshot, for copying from Python."""
    return np.concatenate([np.arange(at, at + length) for at, length in s._spans[: s._span_count].tolist()])
