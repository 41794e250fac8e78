"""The kinds of value that the rules have. An expression's type is the set of those that it may have."""

import ast
from collections.abc import Hashable
from enum import Enum, auto
from typing import Any, NamedTuple


class Sort(Enum):
    WHOLE = auto()
    TRUTH = auto()
    MEMBER = auto()  # Of the IntEnum that is its detail.
    PLAYER = auto()
    PLAYERS = auto()  # How many there are.
    PLACE = auto()  # In the field that is its detail, as `argmax` gives it.
    UNSET = auto()  # The 0 with which a field begins.
    FRACTION = auto()

    CARD = auto()  # Or NO_CARD.
    WORD = auto()  # Its detail is the word, if that is known.
    LETTER = auto()  # A word in a column of numbers, such as X.
    ZONE = auto()  # Its detail is the zone's name.
    DICE = auto()
    MOVE = auto()  # A tuple that is offered as a move, and so is packed in one number. It has the tuple's detail.

    # A collection's detail is the place where it is made, and that has the kinds of its items.
    LIST = auto()
    TUPLE = auto()
    ARRAY = auto()
    COLUMN = auto()

    NONE = auto()
    RECORD = auto()
    FUNCTION = auto()  # One of the designer's.
    LIBRARY = auto()  # A function of the kit or of Python, by its name.
    UNKNOWN = auto()
    # No value, but a mark on all that is worked out from a roll. Its detail has the calls that led to it, `roll` last.
    ROLLED = auto()


class Kind(NamedTuple):
    """`size` is a tuple's length or an array's number of axes, or 0 if that is not known."""

    sort: Sort
    detail: Hashable = None
    size: int = 0


Kinds = set[Kind]
WHOLES = frozenset({Sort.WHOLE, Sort.TRUTH, Sort.MEMBER, Sort.PLAYER, Sort.PLAYERS, Sort.PLACE, Sort.UNSET})
NUMBERS = WHOLES | {Sort.FRACTION}
# These are held as whole numbers too, but mean nothing as such.
CODES = frozenset({Sort.CARD, Sort.WORD, Sort.LETTER, Sort.ZONE, Sort.DICE, Sort.MOVE})
COLLECTIONS = frozenset({Sort.LIST, Sort.TUPLE, Sort.ARRAY, Sort.COLUMN})
WHOLE = Kind(Sort.WHOLE)
TRUTH = Kind(Sort.TRUTH)
PLAYER = Kind(Sort.PLAYER)
FRACTION = Kind(Sort.FRACTION)
CARD = Kind(Sort.CARD)
WORD = Kind(Sort.WORD)
WORD_OF_TEXT = Kind(Sort.WORD, size=1)  # It fills a blank in the text of a card.
NONE = Kind(Sort.NONE)
RECORD = Kind(Sort.RECORD)
UNKNOWN = Kind(Sort.UNKNOWN)


def sorts_of(kinds: Kinds) -> set[Sort]:
    return {kind.sort for kind in kinds} - {Sort.ROLLED}


def of_sort(kinds: Kinds, *sorts: Sort) -> Kinds:
    return {kind for kind in kinds if kind.sort in sorts}


def naming_of(kinds: Kinds) -> Any:
    """Return `bool` or an IntEnum, if all the numbers among these kinds are of that class, and otherwise None."""
    numbers = of_sort(kinds, *NUMBERS, Sort.UNKNOWN) - {Kind(Sort.UNSET)}
    if len(numbers) != 1:
        return None
    (kind,) = numbers
    return bool if kind == TRUTH else kind.detail if kind.sort is Sort.MEMBER else None


class Type(NamedTuple):
    """What an expression may be, what its items may be, and what may be anywhere within it."""

    kinds: Kinds
    items: Kinds
    leaves: Kinds

    def __deepcopy__(self, _: object) -> "Type":
        return self

    def may_be(self, *sorts: Sort) -> bool:
        return bool(of_sort(self.kinds, *sorts))

    def may_hold(self, *sorts: Sort) -> bool:
        return bool(of_sort(self.leaves, *sorts))

    def is_only(self, *sorts: Sort) -> bool:
        return bool(sorts_of(self.kinds)) and sorts_of(self.kinds) <= set(sorts)

    def details(self, sort: Sort) -> set[Any]:
        return {kind.detail for kind in of_sort(self.kinds, sort)}

    @property
    def is_a_zone(self) -> bool:
        return self.may_be(Sort.ZONE) and not self.may_be(*COLLECTIONS)

    @property
    def has_whole_items(self) -> bool:
        return self.is_only(Sort.LIST, Sort.TUPLE) and sorts_of(self.items) <= WHOLES | CODES


def type_of(node: ast.AST | None) -> Type:
    """Return what `Flow` has noted on a node."""
    return getattr(node, "inferred", None) or Type(set(), set(), set())


def typed_as(node: Any, model: ast.AST) -> Any:
    """Give a new node the type of the one that it stands for."""
    node.inferred = type_of(model)
    return node


def library_name(call: ast.AST) -> str:
    """Return the name of the function of Python or of the kit that a node calls, whatever it was imported as."""
    return str(next(iter(type_of(call.func).details(Sort.LIBRARY)), "")) if isinstance(call, ast.Call) else ""


def record_of(function: ast.FunctionDef) -> str:
    """Return the name by which a function knows the game, or nothing."""
    return next((one.arg for one in function.args.args if type_of(one).may_be(Sort.RECORD)), "")
