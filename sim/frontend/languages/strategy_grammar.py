"""The strategy language of games whose bots need only plain words: `if lead > 0 and other_attacks: defend`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cache
from typing import Any

from lark import Token, v_args

from sim.base.errors import Mistake, hint, quoted
from sim.core.expression_machine import Op
from sim.frontend.languages.expressions import Expression, Step
from sim.frontend.languages.grammar import Arithmetic, Language
from sim.frontend.languages.strategies import ListSpec

_RULES = r"""
line: ((condition | chance) ":")* action
action: WORD sum?
score: expression
value: WORD
WORD.-1: /(?!if\b)[^\W\d]\w*/
"""


@v_args(inline=True)
class _Builder(Arithmetic):
    def line(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    action = line

    def score(self, expression: Expression) -> Expression:
        return expression

    def value(self, word: Token) -> Expression:
        return Expression((Step(Op.READ, word=str(word)),))


@cache
def _language() -> Language:
    return Language(_RULES, ["line", "score"], _Builder(), {}, {"WORD": ("a word",)})


def parse(text: str, start: str) -> Any:
    return _language().parse(text, start)


def word_list(
    code: int, actions: Sequence[str], words: Mapping[str, tuple[int, int]], counted: Collection[str] = ()
) -> ListSpec:
    """Describe one list of a strategy file. `words` gives each word's feature and whose it is."""

    def resolved(step: Step) -> Step:
        if step.word not in words:
            raise Mistake(f"{quoted(step.word)} is not a word of this list. {hint(step.word, words)}")
        return replace(step, feature=words[step.word][0], who=words[step.word][1])

    names = {"_".join(action.lower().replace("-", " ").split()): place for place, action in enumerate(actions)}
    return ListSpec(code, names, lambda expression: expression.with_reads(resolved), counted)


def words_of(features: type[IntEnum], first_shared: int, *others: str) -> dict[str, tuple[int, int]]:
    """Each feature before `first_shared` is a fighter's, and can be asked of `others` too: `other_…` has who = 1."""
    words = {feature.name.lower(): (feature.value, 0) for feature in features}
    personal = [feature for feature in features if feature < first_shared]
    for who, other in enumerate(others, 1):
        words |= {f"{other}_{feature.name.lower()}": (feature.value, who) for feature in personal}
    return words
