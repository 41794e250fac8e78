"""A game's own `decide`, which asks its bots. Its own are compiled in, and others called back."""

import sys
from collections.abc import Callable, Iterable
from traceback import walk_stack
from types import FrameType
from typing import Any

from sim.base.errors import BadInput, Problem, quoted
from sim.compile.bits import call_back, rarely, view_of
from sim.compile.jit import BODIES, compiled_as, python_rule, routine, rule
from sim.compile.unrolling import each, unrolled
from sim.core import decisions
from sim.core.decisions import TOO_MANY, is_steered, only_picks, random_place
from sim.core.state import MAX_MOVES
from sim.frontend.declarations.base_fields import DICE, FOLLOWS_LISTS, MAX_NOTES, KitState
from sim.frontend.declarations.basics import arguments_of, parameters_of
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.python.source import Source
from sim.frontend.python_files import as_move
from sim.frontend.words import is_compound, name_of, number_of
from sim.kit.cards.as_moves import NO_MOVE, as_listed, drop_denied, merge_copies, note_offer
from sim.kit.cards.compound import spelt
from sim.kit.cards.trials import AT_CHOICE, call_trial, is_on_trial
from sim.kit.kernel.scripting import following
from sim.kit.rules.lasting import lasting_of

TURN = number_of("turn")
_SHOWN_MOVES = 12
_NO_PLAYER = "only a player can decide, counted from 0"
_NO_MOVE = "there is no legal move here. Test for that first, or offer a pass"
_ILLEGAL = "a bot's answer is not one of the legal moves"


@rule
def _question(s: KitState, p: int, question: int, place: int) -> int:
    return question


@python_rule
def _moves(s: KitState, p: int, question: int, place: int) -> Any:
    return s._moves[: s._move_count]


@python_rule
def _memory(s: KitState, p: int, question: int, place: int) -> Any:
    return s._notes[p * MAX_NOTES : (p + 1) * MAX_NOTES]


@rule
def _parameter(s: KitState, p: int, question: int, place: int) -> int:
    return s._parameters[p, place]


def asking(bot: Callable[..., Any]) -> Any:
    """Return `ask(s, p, question)`, which gives the bot whatever else it takes."""
    getters = {"question": (_question, 0), "moves": (_moves, 0), "memory": (_memory, 0)}
    getters |= {name: (_parameter, place) for place, name in enumerate(parameters_of(bot))}
    wanted = [getters[name] for name in arguments_of(bot)]

    @python_rule
    def ask(s: KitState, p: int, question: int) -> int:
        return 0 | bot(s, p, *[get(s, p, question, place) for get, place in each(wanted)])

    return unrolled(ask, at=bot)


def _choosing(game: Declared) -> Any:
    bots = list(enumerate(map(asking, game.bots.values())))
    own_bots = len(bots)

    @rule
    def choose(s: KitState, p: int, question: int) -> int:
        for number, ask in each(bots):
            if s.bot_of[p] == number:
                return ask(s, p, question)
        return int(call_back(s, s._callback_address[s.bot_of[p] - own_bots], question << 8 | p))

    return unrolled(choose)


def _checking(game: Declared) -> Any:
    """Return `checked(s, p, question, moves)`, which gives the legal move that the player's bot means."""
    choose = _choosing(game)

    @python_rule
    def among_numbers(s: KitState, p: int, question: int, moves: Any) -> int:
        answer = choose(s, p, question)
        is_legal = False
        for move in moves:
            is_legal |= as_move(move) == answer
        if not is_legal:
            raise ValueError(_ILLEGAL)
        return answer

    @rule
    def choose_unseeing(s: Any, p: int, question: int) -> int:
        """The functions of zones answer a bot with only what its player knows."""
        s._viewer = 1 << p
        answer = choose(s, p, question)
        s._viewer = 0
        return answer

    @rule
    def among_cards(s: KitState, p: int, question: int, moves: Any) -> int:
        answer = as_listed(s, choose_unseeing(s, p, question))
        if answer == NO_MOVE:
            raise ValueError(_ILLEGAL)
        return answer

    if game.has_cards:
        return compiled_as(among_cards)(_watched(game, choose_unseeing))
    return compiled_as(among_numbers)(_watched(game, choose))


def _asking_among_listed(game: Declared, checked: Any) -> Any:
    has_cards = game.has_cards

    @routine
    def overruled(s: Any, p: int, question: int, answer: int) -> int:
        """Let a person, a search or a network have the last word. To them, like copies are one move."""
        count = s._move_count
        if has_cards:
            merge_copies(s)
            if rarely(s._denied[p]):
                drop_denied(s, p)
        answer = decisions.last_word(s, p, question, answer)
        s._move_count = count
        return as_listed(s, answer) if has_cards else answer

    last_word = unrolled(overruled)

    @routine
    def asked(s: Any, p: int, question: int) -> int:
        answer = s._moves[0]
        if s.bot_of[p] >= 0:
            answer = checked(s, p, question, view_of(s._moves, 0, s._move_count))
        if s._steered >> p & 1:
            answer = decisions.suggestion(s, p, answer)
            if has_cards:  # noqa: SIM102
                if s._has_copies:  # So that a seat picks alike whoever has the last word.
                    answer = as_listed(s, answer)
            if decisions.has_last_word(s, p):
                answer = last_word(s, p, question, answer)
        if has_cards:
            if is_on_trial(s):
                s._question = question
                s._suggested = answer
                answer = s._moves[call_trial(s, AT_CHOICE, p)]
            if rarely(s._history_length < s._history_room):
                s._history[s._history_length] = answer
                s._history_length += 1
        s._move_count = 0
        return answer

    return unrolled(asked)


def deciding(game: Declared) -> Any:
    """Return the function that stands for `decide`."""
    checked = _checking(game)
    asked = _asking_among_listed(game, checked)
    has_cards = game.has_cards
    has_phases = bool(game.phases)
    refreshing = [lasting_of(game).present] if game.has_play else []

    @python_rule
    def decide(s: Any, p: int, moves: Any, question: Any = TURN, naming: int = 0) -> int:
        if p < 0 or p >= s.players:
            raise ValueError(_NO_PLAYER)
        if len(moves) == 0:
            raise ValueError(_NO_MOVE)
        if len(moves) > MAX_MOVES:
            raise ValueError(TOO_MANY)
        for present in each(refreshing):
            present(s)
        asks = as_move(question)
        if has_phases:
            asks = s.phase if asks == TURN and s.phase else asks
        if not has_cards:
            # The moves need not be copied into the record unless somebody wants them there.
            if not rarely(s._lists_moves | s._steered):
                return checked(s, p, asks, moves)
            if only_picks(s, p):
                wanted = random_place(s, len(moves))
                picked = 0
                for move in moves:
                    picked = as_move(move) if wanted == 0 else picked
                    wanted -= 1
                return picked
        count = 0
        for move in moves:
            s._moves[count] = as_move(move)
            count += 1
            if has_cards:
                note_offer(s, p, as_move(move))
        if has_cards:
            s._dealing = 0
        s._move_count = count
        s._naming = naming
        return asked(s, p, asks)

    return unrolled(decide)


def deciding_by_lists(game: Declared) -> tuple[Any, Any]:
    """Return the functions that stand for `decide` and `aim`, in a game that declares its strategies' lists."""
    assert game.strategies
    follow = following(game)
    checked = _checking(game)
    aims = [(number_of(name), role) for name, role in game.strategies.lists.items() if isinstance(role, str)]

    @routine
    def of_any_bot(s: Any, p: int, question: int) -> int:
        moves = view_of(s._moves, 0, s._move_count)
        return checked(s, p, question, moves) if s.bot_of[p] >= 0 else moves[0]

    @routine
    def overruled(s: Any, p: int, question: int, answer: int) -> int:
        answer = decisions.suggestion(s, p, answer)
        return decisions.last_word(s, p, question, answer) if decisions.has_last_word(s, p) else answer

    @python_rule
    def offer_all(s: Any, moves: Any) -> None:
        s._move_count = 0
        for move in moves:
            decisions.offer(s, as_move(move))

    @python_rule
    def scripted(s: Any, p: int, moves: Any, question: int) -> int:
        if p < 0 or p >= s.players:
            raise ValueError(_NO_PLAYER)
        if len(moves) == 0:
            raise ValueError(_NO_MOVE)
        if rarely(s.bot_of[p] != FOLLOWS_LISTS):
            offer_all(s, moves)
            return of_any_bot(s, p, question)
        return follow(s, p, question, moves)

    @python_rule
    def aim(s: Any, p: int, moves: Any, question: Any, naming: int = 0) -> int:
        answer = scripted(s, p, moves, question)
        for name, role in each(aims):
            if question == name:
                s[role] = answer
        return answer

    @python_rule
    def decide(s: Any, p: int, moves: Any, question: Any = TURN, naming: int = 0) -> int:
        for name, role in each(aims):
            if question == name:
                if is_steered(s, p) and len(moves) > 1:
                    offer_all(s, moves)
                    s[role] = overruled(s, p, question, s[role])
                return s[role]
        answer = scripted(s, p, moves, question)
        if is_steered(s, p):
            offer_all(s, moves)
            return overruled(s, p, question, answer)
        return answer

    return unrolled(decide), unrolled(aim)


def _asker() -> FrameType:
    frames = (frame for frame, _ in walk_stack(sys._getframe()))
    return next(frame for frame in frames if BODIES in frame.f_globals)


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
        meant = as_listed(s, answer) if game.has_cards else answer
        if changed := [name for name, value in state().items() if value != before[name]]:
            fault = f"changed {changed[0].lstrip('_')}. Work on a copy, or keep notes in a parameter named `memory`."
        elif meant not in legal:
            names = [f"({spelt(s, move)})" if is_compound(move) else name_of(move) for move in (answer, *legal)]
            shown = ", ".join(names[1 : _SHOWN_MOVES + 1]) + (", ..." if len(legal) > _SHOWN_MOVES else "")
            asked = f"{_asker().f_code.co_filename}, line {_asker().f_lineno}"
            fault = f"answered {names[0]}, but the legal moves at {asked} were: {shown}. Return one of those."
        else:
            return meant
        code, line = returns[-1] if returns else (_asker().f_code, _asker().f_lineno)
        name = code.co_name.strip("_").replace("_", "-")
        raise BadInput([Problem(Source(code.co_filename, "").place(line), f"the bot {quoted(name)} {fault}")])

    return checked
