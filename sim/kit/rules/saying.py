"""Gathering the lines of a story while a designer's game is played in plain Python."""

import sys
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from traceback import walk_stack
from types import MappingProxyType
from typing import NamedTuple

from sim.compile.jit import BODIES
from sim.contract.narration import DETAIL, EVERYONE, HEADING, Line
from sim.frontend.python.syntax import HOOKS

_KERNEL = "sim.kit.kernel.machine"


class Names(NamedTuple):
    rows: Sequence[str] = ()  # Of the cards.
    shown: Mapping[int, str] = MappingProxyType({})  # See `names_shown`.
    abilities: Sequence[str] = ()


class Story(NamedTuple):
    lines: dict[str, list[Line]]  # By the hook in which they were said.
    names: Names


story: ContextVar[Story | None] = ContextVar("story", default=None)


def tell(text: str, seen_by: int = EVERYONE, otherwise: str = "", depth: int = DETAIL) -> None:
    if told := story.get():
        frames = (frame for frame, _ in walk_stack(sys._getframe()))
        # The kernel has a `start` too, which deals the characters.
        callers = [
            one.f_code.co_name for one in frames if BODIES in one.f_globals or one.f_globals.get("__name__") == _KERNEL
        ]
        hook = next((name for name in reversed(callers) if name in HOOKS), "turn")
        told.lines.setdefault(hook, []).append(Line(depth, text, seen_by, otherwise))


def say(*words: object, to: int | None = None, heading: bool = False) -> None:
    """A line of the story, for everyone or only `to` one player. A `heading` begins a new part of it.

    It costs nothing in a run, where it is skipped whole, so it must roll and change nothing.
    """
    tell(" ".join(map(str, words)), EVERYONE if to is None else 1 << int(to), depth=HEADING if heading else DETAIL)
