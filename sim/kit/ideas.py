"""Lines that `exploit` may try in a game of a designer's own, from what comes up in some games of random moves."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from sim.base.errors import Problems
from sim.compile.layout import Seen, as_plain_record
from sim.content.words import in_words, is_card, is_word
from sim.contract.design import Ideas
from sim.contract.game import Match
from sim.kit.declared import Declared
from sim.players.stepping import NEVER, Asked, Stepper

_DECISIONS, _A_GAME, _MOST_MOVES, _MOST_NUMBERS = 4000, 400, 30, 8
_CUTS = (15, 35, 50, 65, 85, 95)  # Percentiles at which a number is tested.


def _numbers(game: Declared, s: Any, p: int) -> Iterator[tuple[str, Any]]:
    yield "round", s.round_number
    for name, held in game.state.items():
        if not held.label and held.seen is not Seen.BY_NOBODY and held.shape in ((), (game.most_players,)):
            yield name, s[name][p] if held.shape else s[name]
            if held.shape and held.seen is Seen.BY_ALL:
                yield f"rival_{name}", s[name][(p + 1) % s.players]


def _decisions(match: Match) -> Iterator[tuple[Asked, Any]]:
    """The players follow their own bots most of the time, so that the games are like real ones."""
    seats = [replace(player, is_human=True) for player in match.players]
    asking, rng, count = match.game.match(match.game, match.content, seats, Problems()), random.Random(0), 0
    for number in range(_DECISIONS // 20):
        stepper, answers = Stepper(asking, 0, number), list[int]()
        snapshot, turn, s = stepper.start, 0, as_plain_record(stepper._states)
        for _ in range(_A_GAME if count < _DECISIONS else 0):
            if not isinstance(halt := stepper.run(snapshot, answers, NEVER), Asked):
                break
            if stepper.turns_played != turn:
                snapshot, turn, answers = stepper.snapshot(), stepper.turns_played, []
            yield halt, s
            answers.append(rng.choice(halt.moves) if rng.random() < 0.1 else halt.suggested)
            count += 1
        if count >= _DECISIONS:
            return


def _tests(values: dict[str, list[Any]]) -> list[str]:
    tests = []
    for name, seen in list(values.items())[:_MOST_NUMBERS]:
        if words := dict.fromkeys(value for value in seen if is_word(int(value))):
            tests += [f"{name} is {_typed(word)}" for word in list(words)[:4]]
        elif not any(is_card(int(value)) for value in seen):
            cuts = [
                cut
                for cut in dict.fromkeys(np.percentile(seen, _CUTS, method="lower").round().astype(int))
                if cut > min(seen)
            ]
            tests += [f"{name} {sign} {cut}" for cut in cuts for sign in (">=", "<")]
    return tests


def _typed(move: int) -> str:
    return "-".join(in_words(move).casefold().split())


def ideas_for(match: Match, game: Declared) -> Ideas:
    moves, values = defaultdict[int, Counter[str]](Counter), defaultdict[int, Any](lambda: defaultdict(list))
    cards = defaultdict[int, set[str]](set)
    for halt, s in _decisions(match):
        if len(halt.moves) > 1:
            moves[halt.question].update(map(_typed, halt.moves))
            cards[halt.question].update(_typed(move) for move in halt.moves if is_card(move))
            for name, value in _numbers(game, s, halt.player):
                values[halt.question][name].append(value)
    lines = {}
    for question, counted in moves.items():
        common, tests = [move for move, _ in counted.most_common(_MOST_MOVES)], _tests(values[question])
        scores = (
            [name for name, one in game.columns.items() if one.kind in ("column", "dice")] if cards[question] else []
        )
        ideas = [*common, *(f"any card with {best} {name}" for name in scores for best in ("highest", "lowest"))]
        if any(move.removeprefix("-").isdecimal() for move in common):
            ideas += ["any with highest move", "any with lowest move"]
        ideas += [f"if owned < {n}: {move}" for n in (1, 2) for move in common if move in cards[question]]
        for test in tests:
            ideas += [
                f"if {test}: {move}" for move in common if move not in cards[question] or test.startswith("round")
            ]
        lines[in_words(question)] = ideas
    return Ideas(lines)
