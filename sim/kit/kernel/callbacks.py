"""Parts of a designer's game that are compiled apart from its kernel, and only when they are needed."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

from sim.base.errors import BadInput, refusal
from sim.compile.cache import compiled
from sim.compile.jit import rule
from sim.compile.layout import field_names
from sim.compile.unrolling import unrolled
from sim.frontend.checking.bot_checks import faults_of_bot
from sim.frontend.checking.game_file import bots_in
from sim.frontend.checking.typed_game import declared_in
from sim.frontend.python.error_hints import explained
from sim.frontend.python.source import Source
from sim.frontend.python_files import module_of
from sim.kit.kernel.deciding import asking
from sim.kit.kernel.machine import machine_of, make_ready


@dataclass(frozen=True)
class OwnCallback(ABC):
    source: Source
    part: ClassVar[str] = ""

    @property
    def identity(self) -> str:
        return f"{self.part} of {self.source.digest} for {self.source.game and self.source.game.digest}"

    @abstractmethod
    def function(self) -> Callable[[Any, int], float]: ...

    def address(self, state: type) -> int:
        with explained([self.source], field_names(state)):
            return compiled(".".join(filter(None, (self.source.name, self.part))), self.function(), (state,), "plain")


class OwnBot(OwnCallback):
    """The one bot in a file of its own."""

    @property
    def bot(self) -> tuple[str, Callable[..., Any]]:
        if len(bots := bots_in(module_of(self.source))) != 1:
            raise refusal(self.source.path, f"has {len(bots)} functions marked @bot. A bot's own file has just one.")
        return next(iter(bots.items()))

    def function(self) -> Callable[[Any, int], float]:
        return _asking(self)


@cache
def _asking(own: OwnBot) -> Any:
    assert own.source.game
    machine_of(own.source.game)
    game = declared_in(own.source.game)
    (name, bot) = own.bot
    if faults := faults_of_bot(name, bot, game):
        raise BadInput(faults)
    make_ready(own.source)
    ask = asking(bot)

    @rule
    def answer(s: Any, at: int) -> float:
        return float(ask(s, at & 255, at >> 8))

    return unrolled(answer, at=bot)
