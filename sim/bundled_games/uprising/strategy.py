"""The lists of an uprising strategy, and the words that make sense in each."""

from collections.abc import Sequence
from typing import Any

from sim.bundled_games.uprising.kernel import codes
from sim.bundled_games.uprising.kernel.codes import Deed, Feature, Guard, Limit, Stance
from sim.contract.teams import Side, pack_strategies
from sim.frontend.languages.strategy_grammar import word_list, words_of

_ALL = words_of(Feature, Feature.ROUND, "target")
_OF_FIGHTERS = {word: meaning for word, meaning in _ALL.items() if meaning[0] < Feature.MEAN_DAMAGE}
_OWN = {word: meaning for word, meaning in _OF_FIGHTERS.items() if not meaning[1]}
_SPREADING = [deed.name.lower() for deed in Deed if deed <= Deed.CLEANSE and deed != Deed.THROW]

LISTS = {
    "action": word_list(codes.ACTION_LINES, list(Deed.__members__), _ALL, counted=_SPREADING),
    "foe": word_list(codes.FOE_LINES, (), _ALL),
    "ally": word_list(codes.ALLY_LINES, (), _OF_FIGHTERS),
    "stance": word_list(codes.STANCE_LINES, list(Stance.__members__), _ALL, counted=["offensive", "physical", "magic"]),
    "guard": word_list(codes.GUARD_LINES, list(Guard.__members__), _OF_FIGHTERS),
    "limit": word_list(codes.LIMIT_LINES, list(Limit.__members__), _OWN),
}


def pack_bots(s: Any, sides: Sequence[Side]) -> None:
    pack_strategies(s, sides)
    for p, side in enumerate(sides):
        for code, lines in side.strategy.items():
            for i, line in enumerate(lines):
                reads = line.condition.reads if line.condition else ()
                s.line_plain[p, code, i] = not any(step.who or step.feature >= Feature.MEAN_DAMAGE for step in reads)
