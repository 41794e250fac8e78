"""What a designer declares a game of named fighters with: their table, their numbers, and their strategies' lists."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.core.lines import MAX_LISTS
from sim.frontend.declarations.basics import Held
from sim.frontend.declarations.columns import Column
from sim.frontend.words import as_words

MAX_FIGHTERS = 16
ABSENT = "absent"  # The array that keeps a fighter out of the curve, if a game has it.
# The fields that every game of fighters has: for each fighter, and of them all.
OF_EACH = ("id", "name", "side")
OF_ALL = ("fighters", "first_fighter")


@dataclass(frozen=True)
class Roster:
    """A game's table of fighters. `most` is for one player, and `total` for all."""

    most: int
    total: int
    has_scenarios: bool
    table: str = ""
    columns: Mapping[str, Column] = field(default_factory=dict)


@dataclass(frozen=True)
class Strategies:
    """`lists` has each question's moves; or for a list of scores, the field of the fighter who is being weighed."""

    default: str
    lists: Mapping[str, tuple[str, ...] | str]
    words: tuple[str, ...]


def fighters(most: int = 1, total: int = MAX_FIGHTERS, scenarios: bool = False) -> Callable[[type], type]:
    """Marks a class as the table of the fighters whom players name, as in `--player knight+squire:STRATEGY`.

    A player has at `most` so many, and all have this `total`. Its file has the class's name, in small letters.
    With `scenarios`, a further table may name whole teams.
    """
    if not (type(most) is int and type(total) is int and 1 <= most <= total <= MAX_FIGHTERS):
        raise ValueError(f"say how many a player may have, as in @fighters(most=4). A game can have {MAX_FIGHTERS}")

    def mark(declaration: type) -> type:
        declaration.__roster__ = Roster(most, total, bool(scenarios))  # type: ignore[attr-defined]
        return declaration

    return mark


def per_fighter() -> Any:
    """A whole number or a word in `State` for each fighter. Each game begins with all of them at 0."""
    return Held(int, per_fighter=True, each_player=False)


def fighter(prefix: str = "") -> Any:
    """A fighter's number in `State`, which lasts for one turn or step.

    The first is the one who decides, whom a strategy's words are about. With the name of any other in front, or its
    `prefix`, a word is about that one.
    """
    return Held(int, role=str(as_words(prefix)))


def strategies(default: str, words: Sequence[str], **lists: Sequence[str] | str) -> Strategies:
    """Declare what a strategy file has. `default` is the one that plays unless another is named.

    `words` are the fields that its lines may read, beside the facts. Each further argument is a question, with its
    moves: a bot with no line that applies takes the first of them that is legal. Or it names a `fighter()`, and then
    its lines are scores for whom to `aim` at.
    """
    given = {
        name: as_words(moves if isinstance(as_words(moves), str) else tuple(moves)) for name, moves in lists.items()
    }
    texts = [as_words(default), *as_words(tuple(words)), *(move for moves in given.values() for move in moves)]
    if not (0 < len(given) <= MAX_LISTS and all(0 < len(moves) < 64 for moves in given.values())) or not all(
        isinstance(text, str) for text in texts
    ):
        example = 'strategies("bold", ("health",), act=("wait", "strike"))'
        raise ValueError(f"give the default, the words and up to {MAX_LISTS} questions, as in {example}")
    return Strategies(as_words(default), given, as_words(tuple(words)))
