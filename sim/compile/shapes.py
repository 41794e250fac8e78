"""Functions that take numbers, tuples and lists alike. numba needs a separate body for each shape of argument."""

from collections.abc import Callable
from enum import Enum, auto
from numbers import Integral
from typing import Any

import numpy as np

CHOOSER = "_chooser"


class Shape(Enum):
    WHOLE = auto()
    NONE = auto()
    WHOLE_OR_NONE = auto()  # Only compiled code does not know which.
    EMPTY_TUPLE = auto()
    TUPLE = auto()
    LIST = auto()
    ARRAY = auto()
    OTHER = auto()


def _shape_of(value: Any) -> Shape:
    if isinstance(value, Integral):
        return Shape.WHOLE
    if isinstance(value, tuple):
        return Shape.TUPLE if value else Shape.EMPTY_TUPLE
    if isinstance(value, list | range):
        return Shape.LIST
    if isinstance(value, np.ndarray):
        return Shape.ARRAY
    return Shape.NONE if value is None else Shape.OTHER


def by_shape(chooser: Callable[..., Callable[..., Any]]) -> Callable[..., Any]:
    """Make a function of the rule that `chooser` gives for the shapes of its arguments."""

    def chosen(*arguments: Any) -> Any:
        return chooser(*map(_shape_of, arguments))(*arguments)

    setattr(chosen, CHOOSER, chooser)
    chosen.__name__ = chooser.__name__
    return chosen
