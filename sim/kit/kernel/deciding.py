"""A game's own `decide`, which asks its bots. Its own are compiled in, and others called back."""

import sys
from collections.abc import Callable, Iterable
from traceback import walk_stack
from types import FrameType
from typing import Any

from sim.base.errors import BadInput, Problem, quoted
from sim.compile.bits import call_back, rarely
from sim.compile.jit import BODIES, compiled_as, routine, rule
from sim.core import decisions
from sim.core.decisions import is_steered, offer, only_picks, random_place
from sim.core.state import MAX_MOVES
from sim.frontend.declarations.base_fields import DICE, MAX_NOTES, KitState
from sim.frontend.declarations.basics import arguments_of, parameters_of
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.zones import CardState
from sim.frontend.python.source import Source
from sim.frontend.python_files import as_move, beside
from sim.frontend.words import in_words, number_of
from sim.kit.cards.as_moves import as_listed, drop_denied, merge_copies, note_offers
from sim.kit.codegen import as_a_designers, written_rule

TURN = number_of("turn")
_SHOWN_MOVES = 12
_NO_PLAYER = "only a player can decide, counted from 0"
_NO_MOVE = "there is no legal move here. Test for that first, or offer a pass"
_DEF = "def decide(s, p, moves, question=TURN):"
# Without zones, the moves need not be copied into the record unless somebody wants them there.
_UNLISTED = f"""
    if not rarely(s._lists_moves | s._steered):
        if p < 0 or p >= s.players: raise ValueError({_NO_PLAYER!r})
        if len(moves) == 0: raise ValueError({_NO_MOVE!r})
        return checked(s, p, named(s, as_move(question)), moves)
    if 0 <= p < s.players and only_picks(s, p) and 0 < len(moves) <= {MAX_MOVES} and not s._move_count:
        place, picked = random_place(s, len(moves)), 0
        for move in moves: picked, place = as_move(move) if place == 0 else picked, place - 1
        return picked"""
_LISTED = """
    begin(s)
    for move in moves: offer(s, as_move(move))
    return asked(s, p, as_move(question))"""
_CHECKED = """def checked(s, p, question, moves):
    answer, legal = ask(s, p, question), False
    for move in moves: legal |= as_move(move) == answer
    if not legal: raise ValueError("a bot's answer is not one of the legal moves")
    return answer"""


def calling(bot: Callable[..., Any], parameters: str, p: str, question: str, result: str) -> Any:
    """A function of these `parameters` that asks the bot. The other arguments are expressions in them."""
    values = {
        "question": question,
        "moves": "s._moves[: s._move_count]",
        "memory": f"s._notes[({p}) * {MAX_NOTES} : (({p}) + 1) * {MAX_NOTES}]",
    }
    values |= {name: f"s._parameters[{p}, {k}]" for k, name in enumerate(parameters_of(bot))}
    given = ", ".join(["s", p, *(values[name] for name in arguments_of(bot))])
    return beside(bot, f"def ask({parameters}): return {result}(0 | bot({given}))")


def _choosing(game: Declared) -> Any:
    bots = [calling(bot, "s, p, question", "p", "question", "") for bot in game.bots.values()]
    lines = [
        "def choose(s, p, question):",
        *(f"if s.bot_of[p] == {i}: return bot{i}(s, p, question)" for i in range(len(bots))),
        "if s.bot_of[p] < 0: raise ValueError('there is no bot to ask. Mark a function with @bot')",
        f"return int(call_back(s, s._callback_address[s.bot_of[p] - {len(bots)}], question << 8 | p))",
    ]
    choose = written_rule(lines, call_back=call_back, **{f"bot{i}": one for i, one in enumerate(bots)})

    @rule
    def choose_unseeing(s: CardState, p: int, question: int) -> int:
        s._viewer = 1 << p
        answer = choose(s, p, question)
        s._viewer = 0
        return as_listed(s, answer)

    return choose_unseeing if game.has_cards else choose


@rule
def _begin(s: KitState) -> None:
    if s._move_count:
        raise ValueError("Hint: one decision is asked while another's moves are being listed. Ask it beforehand.")


@rule
def _as_given(s: CardState, value: int) -> int:
    return value


@rule
def _by_phase(s: Any, question: int) -> int:
    return s.phase if question == TURN and s.phase else question


def _asking(game: Declared, checked: Any, named: Any) -> Any:
    note, merge, listed = (note_offers, _merge_and_deny, as_listed) if game.has_cards else (_as_given,) * 3

    @routine
    def asked(s: CardState, p: int, question: int) -> int:
        """Among the moves that have been offered."""
        if p < 0 or p >= s.players:
            raise ValueError(_NO_PLAYER)
        if s._move_count == 0:
            raise ValueError(_NO_MOVE)
        question = named(s, question)
        count = s._move_count
        note(s, p)
        answer = checked(s, p, question, s._moves[:count]) if s.bot_of[p] >= 0 else s._moves[0]
        if is_steered(s, p):
            # Before copies are merged, so that a seat picks alike whoever has the last word.
            answer = listed(s, decisions.suggestion(s, p, answer))
            if decisions.has_last_word(s, p):
                merge(s, p)
                answer = decisions.last_word(s, p, question, answer)
                s._move_count = count
                answer = listed(s, answer)
        s._move_count = 0
        return answer

    @rule
    def picked_or_asked(s: CardState, p: int, question: int) -> int:
        if not (s._is_rollout and 0 <= p < s.players and only_picks(s, p) and s._move_count):
            return asked(s, p, question)
        answer = s._moves[random_place(s, s._move_count)]
        s._move_count = 0
        return answer

    return asked if game.has_cards else picked_or_asked


@rule
def _merge_and_deny(s: CardState, p: int) -> None:
    merge_copies(s)
    if rarely(s._denied[p]):
        drop_denied(s, p)


def asking_helpers(game: Declared) -> dict[str, Any]:
    """`__ask__` stands for `decide`. The others are what `frontend/rewriting/list_syntax.py` rewrites a list to."""
    choose = _choosing(game)
    named = _by_phase if game.phases else _as_given
    checked = compiled_as(as_a_designers(_CHECKED, ask=choose, as_move=as_move))(_watched(game, choose))
    used = {"as_move": as_move, "offer": offer, "asked": _asking(game, checked, named), "TURN": TURN}
    used |= {"only_picks": only_picks, "random_place": random_place}
    decide = _DEF + ("" if game.has_cards else _UNLISTED) + _LISTED
    return {
        "__ask__": as_a_designers(decide, begin=_begin, checked=checked, named=named, rarely=rarely, **used),
        "__begin__": _begin,
        "__offer__": as_a_designers("def offer_move(s, move): offer(s, as_move(move))", **used),
        "__offered__": as_a_designers(
            "def offered(s, p, moves, question=TURN): return asked(s, p, as_move(question))", **used
        ),
    }


def _asker() -> FrameType:
    frames = (frame for frame, _ in walk_stack(sys._getframe()))
    return next(frame for frame in frames if BODIES in frame.f_globals and "__file__" in frame.f_globals)


def _watched(game: Declared, choose: Any) -> Any:
    """In plain Python, a bot's fault can be told with its line, and a change that its syntax hid can be seen."""
    watched = [*game.state, *sorted(game.changed), "over"]
    if game.has_cards:
        watched += ["_zone"]

    def checked(s: Any, p: int, question: int, moves: Iterable[Any]) -> int:
        legal = [as_move(move) for move in moves]
        returns = []

        def state() -> dict[str, bytes]:
            return {name: s[name].tobytes() for name in watched} | {"the dice": s.cups[DICE].tobytes()}

        def on_event(frame: FrameType, event: str, _: object) -> None:
            if event == "return" and getattr(frame.f_globals.get(frame.f_code.co_name), "is_bot", False):
                returns.append((frame.f_code, frame.f_lineno))

        before = state()
        profiler = sys.getprofile()
        sys.setprofile(on_event)
        try:
            answer: int = choose(s, p, question)
        finally:
            sys.setprofile(profiler if callable(profiler) else None)
        if changed := [name for name, value in state().items() if value != before[name]]:
            fault = f"changed {changed[0].lstrip('_')}. Work on a copy, or keep notes in a parameter named `memory`."
        elif answer not in legal:
            shown = ", ".join(map(in_words, legal[:_SHOWN_MOVES])) + (", ..." if len(legal) > _SHOWN_MOVES else "")
            asked = f"{_asker().f_code.co_filename}, line {_asker().f_lineno}"
            fault = f"answered {in_words(answer)}, but the legal moves at {asked} were: {shown}. Return one of those."
        else:
            return answer
        code, line = returns[-1] if returns else (_asker().f_code, _asker().f_lineno)
        name = code.co_name.strip("_").replace("_", "-")
        raise BadInput([Problem(Source(code.co_filename, "").place(line), f"the bot {quoted(name)} {fault}")])

    return checked
