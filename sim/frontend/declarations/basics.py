"""What a designer declares his players, state, settings and bots with. A wrong argument fails at his own line."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from inspect import isfunction
from typing import Any

from sim.compile.jit import F
from sim.compile.layout import Seen
from sim.core.state import MAX_PLAYERS
from sim.frontend.words import as_words

MAX_CELLS = 100_000
MAX_VALUE = 1_000_000
MAX_PARAMETERS = 16
NEVER = -(2**40)  # An optional measure, until it is set.
EXTRAS = ("question", "moves", "memory")
SEEN_BY = {"everyone": Seen.BY_ALL, "owner": Seen.BY_OWNER, "nobody": Seen.BY_NOBODY}


@dataclass(frozen=True)
class Held:
    """A field of `State`. One with a `label` is a measure. `each_player` is None until the rules have been read.

    `names` are the words for the places of its last index, if it has them.
    """

    kind: type
    shape: tuple[int, ...] = ()
    label: str = ""
    seen: Seen = Seen.BY_ALL
    each_player: bool | None = None
    optional: bool = False
    names: tuple[str, ...] = ()
    is_tally: bool = False
    per_fighter: bool = False
    role: str | None = None  # For a `fighter()`: its prefix, if that is not its name.
    given: str = ""  # For a field that is filled before play: what it holds, as a column's kind.


@dataclass(frozen=True)
class Setting:
    default: int | str
    about: str
    low: int = 0
    high: int = 0
    choices: tuple[str, ...] = ()
    reader: Any = None  # For a bundled game's text, its validator.


@dataclass(frozen=True)
class Seats:
    """How many may play, and in which teams.

    `teams` is their number, or each one's seats, or 0 where everyone plays for himself.
    """

    counts: tuple[int, ...]
    default: int
    teams: int | tuple[tuple[int, ...], ...] = 0

    def team_of(self, p: int) -> int:
        if isinstance(self.teams, int):
            return p % self.teams if self.teams else p
        return next(team for team, seats in enumerate(self.teams) if p in seats)


def check_range(*values: object) -> None:
    if not all(type(value) is int and abs(value) <= MAX_VALUE for value in values) or [*values] != sorted(values):  # type: ignore[type-var]
        raise ValueError(
            f"give whole numbers (or percents) within ±{MAX_VALUE:,}, the least first, any default between"
        )


def array(*shape: Any, of: type = int, seen_by: str = "everyone", each_player: bool | None = None) -> Any:
    """Numbers in `State`, as in `array(2)` or `array(4, 10)`. Each game begins with all of them at 0.

    They are `seen_by` "everyone", by "nobody", or by their "owner": each player then sees the row of his own number.
    `each_player` says whether it has a row for each player, where that does not show in how the rules index it.
    The last size may be some words, as in `array(4, ("wood", "stone"))`, which then serve as its indexes.
    """
    names = tuple(as_words(shape[-1])) if shape and isinstance(shape[-1], tuple | list) else ()
    if names:
        if not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
            raise ValueError('give sizes, of which the last may be different words, as in array(4, ("wood", "stone"))')
        shape = (*shape[:-1], len(names))
        each_player = each_player if shape[1:] else False
    if any(isinstance(size, range) for size in shape):
        raise ValueError("make it large enough for the most players, as in array(max(PLAYERS))")
    if of not in (int, float) or not all(type(n) is int and n > 0 for n in shape) or math.prod(shape) > MAX_CELLS:
        raise ValueError(f"give its sizes, as in array(2) or array(4, 10, of=float), for up to {MAX_CELLS:,} numbers")
    if seen_by not in SEEN_BY or (seen_by == "owner" and len(shape) <= bool(names)):
        raise ValueError('seen_by is "everyone" or "nobody", or for an array with a row for each player "owner"')
    return Held(of, shape, seen=SEEN_BY[seen_by], each_player=seen_by == "owner" or each_player, names=names)


def number(of: type = int, seen_by: str = "everyone") -> Any:
    """One number in `State`. Each game begins with it at 0."""
    return array(of=of, seen_by=seen_by)


def measure(label: str, each_player: bool = False, optional: bool = False) -> Any:
    """A whole number in `State` whose mean at the end of a game is reported, compared and gated under its name.

    With `each_player` it is an array with one for each. One that is `optional` begins as `NEVER`, and a game that
    leaves it so is left out of the mean.
    """
    return Held(int, (), str(label) or "?", each_player=bool(each_player), optional=bool(optional))


def tally(*shape: Any) -> Any:
    """Counts in `State` that the rules only add to, and that add up over all the games. Give sizes as for `array`."""
    return replace(array(*shape or (1,), each_player=False), is_tally=True)


def setting(default: int, about: str = "", low: int | None = None, high: int = MAX_VALUE) -> Any:
    """A whole number or a switch in `Settings`, which `--set` can change. `low` is 0, unless the default is less."""
    if not isinstance(default, bool):
        check_range(
            low := (0 if type(default) is not int or default >= 0 else -MAX_VALUE) if low is None else low,
            default,
            high,
        )
    return Setting(default, str(about), low or 0, high)


def choice(default: str, about: str, choices: Sequence[str]) -> Any:
    """One of several words, in `Settings`. `rulings` tries each."""
    words = tuple(as_words(choices)) if isinstance(choices, tuple | list) else ()
    if as_words(default) not in words or not all(isinstance(word, str) and word == word.casefold() for word in words):
        raise ValueError('give the default and its choices in small letters: choice("a", "What it is", ("a", "b"))')
    return Setting(as_words(default), str(about), choices=words)


def seats(*counts: int, default: int | None = None, teams: int | Sequence[Sequence[int]] = 0) -> Seats:
    """Declare, for `PLAYERS`, the numbers of players that can play. The default is the first.

    `teams` win together. It is their number, and they then take alternate seats; or the seats of each, from 0.
    """
    if not counts or not all(type(count) is int and 1 <= count <= MAX_PLAYERS for count in counts):
        raise ValueError(f"give the numbers of players, from 1 to {MAX_PLAYERS}, as in seats(2, 3, 4, default=3)")
    if default not in (None, *counts):
        raise ValueError("the default must be one of the numbers of players")
    listed = teams if isinstance(teams, int) else tuple(map(tuple, teams))
    if isinstance(listed, int) and not 0 <= listed <= min(counts):
        raise ValueError("there cannot be more teams than players")
    if not isinstance(listed, int) and sorted(p for team in listed for p in team) != [*range(max(counts))]:
        raise ValueError("put each seat in just one team, counting from 0, as in teams=((0, 1), (2, 3))")
    return Seats(tuple(sorted(set(counts))), default or counts[0], listed)


def phase(function: F) -> F:
    """Marks `function(s, p)` as a part of each turn, in place of `turn`. Phases come in the order of the file."""
    if not isfunction(function) or function.__code__.co_argcount != 2:
        raise TypeError("a phase is a function of (s, p)")
    function.is_phase = True  # type: ignore[attr-defined]
    return function


def _marker(part: str, parameters: str, about: str) -> Any:
    def mark(function: F) -> F:
        if not isfunction(function) or function.__code__.co_argcount != len(parameters.split(",")):
            raise TypeError(f"@{part} goes above a function of ({parameters})")
        vars(function)["part"] = part
        return function

    mark.__name__ = part
    mark.__doc__ = f"Marks `function({parameters})` as {about}."
    return mark


step = _marker("step", "s", "what is called again and again, in place of `turn`. It calls `next_round` itself")
at_end = _marker("at_end", "s", "what adds to the tallies when a game is over")
sensible = _marker(
    "sensible", "s, p, move", "saying whether `optimal` is to weigh a move, for itself and for its rival"
)
shows = _marker("shows", "s, p", "plain Python that gives a dict of what a person in this seat is shown")


def estimate(rounds: int) -> Callable[[F], F]:
    """Marks `function(s, p)` as a guess, from 0 to 1, at the chance of player `p` to win.

    `search` then plays on for only so many rounds, and takes this guess there.
    """
    if type(rounds) is not int or not 1 <= rounds <= 1000:
        raise TypeError("say how many rounds a search plays before it guesses, as in @estimate(rounds=2)")

    def mark(function: F) -> F:
        if not isfunction(function) or function.__code__.co_argcount != 2:
            raise TypeError("an estimate is a function of (s, p)")
        vars(function)["rounds"] = rounds
        return function

    return mark


def bot(function: F) -> F:
    """Marks `function(s, p)` as a strategy that returns its move. It may take `question`, `moves` and `memory`.

    After those come its parameters, each with a whole number or a `setting` as its default.
    """
    if not isfunction(function) or function.__code__.co_argcount < 2:
        raise TypeError("a bot is a function of (s, p), and after those of any of question, moves and memory")
    parameters = _declared_parameters(function)
    vars(function)["parameters"] = parameters
    if set(arguments_of(function)) - {*EXTRAS, *parameters} or len(parameters) > MAX_PARAMETERS:
        raise TypeError(
            f"after (s, p) a bot takes question, moves, memory and up to {MAX_PARAMETERS} numbers with defaults"
        )
    if parameters:
        function.__defaults__ = tuple(getattr(value, "default", value) for value in function.__defaults__ or ())
    vars(function)["is_bot"] = True
    return function


def _declared_parameters(function: Any) -> dict[str, Setting]:
    names = arguments_of(function)
    found = {}
    for name, value in zip(names[::-1], (function.__defaults__ or ())[::-1], strict=False):
        if name not in EXTRAS and isinstance(value, int):
            value = setting(value, low=-MAX_VALUE)
        if isinstance(value, Setting) and not value.choices:
            found[name] = value
    return dict(reversed(found.items()))


def parameters_of(function: Any) -> dict[str, Setting]:
    return dict(getattr(function, "parameters", {}))


def arguments_of(function: Any) -> list[str]:
    """What a bot takes after (s, p)."""
    return list(function.__code__.co_varnames[2 : function.__code__.co_argcount])


def extras_of(function: Any) -> list[str]:
    return [name for name in arguments_of(function) if name in EXTRAS]
