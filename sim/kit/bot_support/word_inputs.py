"""A network's inputs for a game that declares its strategies' words: it is told what each of them is worth."""

from collections.abc import Callable
from functools import cache
from typing import Any

from sim.bots.learning.bot import Inputs
from sim.bots.learning.network import FIRST_INPUT, Trajectory, add_move, add_number, ask
from sim.compile.bits import record_at
from sim.compile.jit import rule
from sim.compile.unrolling import unrolled
from sim.frontend.checking.typed_game import declared_in
from sim.frontend.python.source import Source
from sim.frontend.words import is_word, number_of
from sim.kit.kernel.callbacks import OwnCallback
from sim.kit.kernel.facts import faults_of_fact, secret_in
from sim.kit.kernel.machine import machine_of
from sim.kit.kernel.scripting import personal_words, reading, words_of

_A_FIGHTER = number_of("a fighter")


@cache
def _describing(source: Source) -> Any:
    machine_of(source)
    game = declared_in(source)
    # A network is told only what a strategy may read.
    barred = frozenset(name for name in game.facts if faults_of_fact(game, name))
    private = frozenset(name for name in game.facts if secret_in(game, name))
    read_own, _ = reading(game, barred)
    read_other, read_of = reading(game, barred | private)
    total = len(words_of(game))
    own = len(personal_words(game))

    @rule
    def describe(s: Any, address: int) -> float:
        t = record_at(address, Trajectory)
        s._me = s._player
        ask(t, s._question, s.round_number)
        for word in range(total):
            add_number(t, FIRST_INPUT + word, int(read_own(s, word, 0, 0)))
        for word in range(own):
            add_number(t, FIRST_INPUT + total + word, int(read_other(s, word, 1, 0)))
        for place in range(s._move_count):
            move = s._moves[place]
            add_move(t, move if is_word(move) else _A_FIGHTER)
            if not is_word(move):
                for word in range(own):
                    add_number(t, FIRST_INPUT + total + own + word, int(read_of(s, word, move)))
        return 0.0

    return unrolled(describe)


class DescribingWords(OwnCallback):
    part = "inputs"

    def function(self) -> Callable[[Any, int], float]:
        return _describing(self.source)


def word_inputs(source: Source) -> Inputs:
    """The words are of the fighter who decides, of the first other one, and of a fighter who is a move."""
    game = declared_in(source)
    of_others = (f"{whose} {word}" for whose in ("other's", "target's") for word in personal_words(game))
    return Inputs((*words_of(game), *of_others), DescribingWords(source))
