"""A game's own `decide` or `choose`, which asks its bots. Those of its file are compiled in, and others called back."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from types import FrameType
from typing import Any

from sim.base.errors import BadInput, Problem, quoted, refusal
from sim.compile.bits import call_back, rarely
from sim.compile.cache import compiled
from sim.compile.jit import BODIES, SOURCE, compiled_as, rule
from sim.compile.layout import field_names
from sim.content.python_errors import explained
from sim.content.python_files import as_move, beside, module_of
from sim.content.source import Source
from sim.content.words import in_words, number_of
from sim.core import decisions
from sim.kit.bot_checks import indexes, meddling
from sim.kit.declaring import extras_of
from sim.kit.reading import Declared, bots_in, declared_in
from sim.kit.state import DICE

_SHOWN_MOVES = 12
_DECK_AND_DICE = ("cards_left", "discard_count", "over")
_DECIDE = """def decide(s, p, moves, question=TURN):
    if p < 0 or p >= s.players: raise ValueError("only a player can decide, counted from 0")
    if len(moves) == 0: raise ValueError("there is no legal move here. Test for that first, or offer a pass")
    if not rarely(s._lists_moves | s._steered): return checked(s, p, as_move(question), moves)
    for move in moves: offer(s, as_move(move))
    answer = checked(s, p, as_move(question), moves) if s.bot_of[p] >= 0 else s._moves[0]
    if is_steered(s, p): return steered(s, p, as_move(question), 0, answer)
    s._move_count = 0
    return answer"""
_CHECKED = """def checked(s, p, question, moves):
    answer, legal = ask(s, p, question), False
    for move in moves: legal |= as_move(move) == answer
    if not legal: raise ValueError("a bot's answer is not one of the legal moves")
    return answer"""


def written(text: str, **names: Any) -> Any:
    """The one function that this text defines. numba cannot name a field by a variable, so such code is written."""
    names[SOURCE] = text
    exec(text, names)
    return next(reversed(names.values()))


def _calling(bot: Callable[..., Any], decides: bool, parameters: str, p: str, question: str, result: str) -> Any:
    # For a game that asks with `choose` there are no moves, so any name stands for the question.
    moves = "s._moves[: s._move_count]" if decides else question
    values = {"question": question, "moves": moves, "memory": f"s._notes[{p}]"}
    if not decides and not indexes(bot, "memory") and extras_of(bot) == ["memory"]:
        values["memory"] = question
    given = ", ".join(["s", p, *(values[name] for name in extras_of(bot))])
    return beside(bot, f"def ask({parameters}): return {result}(0 | bot({given}))")


def _choosing(game: Declared) -> Any:
    bots = [_calling(bot, game.decides, "s, p, question", "p", "question", "") for bot in game.bots.values()]
    lines = [
        "def choose(s, p, question=0):",
        "if p < 0 or p >= s.players: raise ValueError('only a player can choose, counted from 0')",
        *(f"if s.bot_of[p] == {i}: return bot{i}(s, p, question)" for i in range(len(bots))),
        "if s.bot_of[p] < 0: raise ValueError('there is no bot to ask. Mark a function with @bot')",
        f"return int(call_back(s, s._callback_address[s.bot_of[p] - {len(bots)}], question << 8 | p))",
    ]
    return rule(written("\n    ".join(lines), call_back=call_back, **{f"bot{i}": one for i, one in enumerate(bots)}))


def asking(game: Declared, source: Source) -> Any:
    """What stands for `decide` or `choose` in this game's file."""
    choose = _choosing(game)
    if not game.decides:
        return choose
    # These two are compiled as a designer's code is, since they take his lists.
    as_designers: dict[str, Any] = {BODIES: {}, "as_move": as_move}
    checked = compiled_as(written(_CHECKED, ask=choose, **as_designers))(_watched(game, source, choose))
    core = {"rarely": rarely, "offer": decisions.offer, "is_steered": decisions.is_steered, "steered": decisions.decide}
    return written(_DECIDE, TURN=number_of("turn"), checked=checked, **core, **as_designers)


def _watched(game: Declared, source: Source, choose: Any) -> Any:
    """In plain Python, a bot's fault can be told with its line, and a change that its syntax hid can be seen."""
    watched = [*game.state, *game.settings, *game.columns, *_DECK_AND_DICE, *(["hand"] if game.dealt else [])]

    def checked(s: Any, p: int, question: int, moves: Iterable[Any]) -> int:
        legal, returns = [as_move(move) for move in moves], []

        def state() -> dict[str, bytes]:
            return {name: s[name].tobytes() for name in watched} | {"the dice": s.cups[DICE].tobytes()}

        def on_event(frame: FrameType, event: str, _: object) -> None:
            if event == "return" and getattr(frame.f_globals.get(frame.f_code.co_name), "is_bot", False):
                returns.append((frame.f_code, frame.f_lineno))

        before, profiler = state(), sys.getprofile()
        sys.setprofile(on_event)
        try:
            answer: int = choose(s, p, question)
        finally:
            sys.setprofile(profiler if callable(profiler) else None)
        if changed := [name for name, value in state().items() if value != before[name]]:
            fault = f"changed {changed[0]}. Work on a copy, or keep notes in a parameter named `memory`."
        elif answer not in legal:
            shown = ", ".join(map(in_words, legal[:_SHOWN_MOVES])) + (", ..." if len(legal) > _SHOWN_MOVES else "")
            asked = f"{source.path}, line {sys._getframe(2).f_lineno}"
            fault = f"answered {in_words(answer)}, but the legal moves at {asked} were: {shown}. Return one of those."
        else:
            return answer
        code, line = returns[-1] if returns else (sys._getframe(2).f_code, sys._getframe(2).f_lineno)
        name = code.co_name.strip("_").replace("_", "-")
        raise BadInput([Problem(Source(code.co_filename, "").place(line), f"the bot {quoted(name)} {fault}")])

    return checked


@dataclass(frozen=True)
class OwnBot:
    """A callback: the one bot in a file of its own."""

    source: Source

    @property
    def identity(self) -> str:
        return f"{self.source.digest} for {self.source.game and self.source.game.digest}"

    @property
    def bot(self) -> tuple[str, Callable[..., Any]]:
        if len(bots := bots_in(module_of(self.source))) != 1:
            raise refusal(self.source.path, f"has {len(bots)} functions marked @bot. A bot's own file has just one.")
        return next(iter(bots.items()))

    def function(self) -> Callable[[Any, int], float]:
        return _callback(self)

    def address(self, state: type) -> int:
        with explained([self.source], field_names(state)):
            return compiled(self.source.name, _callback(self), (state,), "plain")


@cache
def _callback(own: OwnBot) -> Any:
    assert own.source.game
    game, (name, bot) = declared_in(own.source.game), own.bot
    if game.decides and (faults := meddling(name, bot, game.state)):
        raise BadInput(faults)
    return _calling(bot, game.decides, "s, at", "at & 255", "at >> 8", "float")
