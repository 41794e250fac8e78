"""A strategy file as checked lists of lines."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce

from sim.content.expressions import Expression, binary
from sim.content.grammar import Chance
from sim.content.problems import Mistake, Problems, hint, quoted
from sim.content.text import TomlFile
from sim.engine.program import Op
from sim.games.brawl.kernel.codes import (
    ATTACK_LINES,
    DEFENCE_LINES,
    INFLUENCE_LINES,
    MAX_BOT_LINES,
    PAYER_LINES,
    TURN_LINES,
    Action,
    Event,
)
from sim.games.brawl.language import parse
from sim.games.brawl.vocabulary import GIVEN_BY, resolve


@dataclass(frozen=True)
class Line:
    action: Action
    condition: Expression | None = None
    chance: Chance | None = None
    amount: Expression | None = None


@dataclass(frozen=True)
class _List:
    """A list with no `actions` holds scores."""

    code: int
    given: set[str]
    actions: dict[str, Action]


Strategy = dict[int, list[Line]]

_WEIGHING = {"bot", "prospect", *GIVEN_BY[Event.STANDING]}
_ANSWERING = {"bot", *GIVEN_BY[Event.ATTACK]}
_TURN = {"luck": Action.LUCK, "drink": Action.DRINK, "attack": Action.ATTACK, "anything": Action.ANYTHING}
_LISTS = {
    "turn": _List(TURN_LINES, {"turn", *_WEIGHING}, _TURN),
    "attack": _List(ATTACK_LINES, _WEIGHING, {}),
    "payer": _List(PAYER_LINES, {"bot", "target", "rival"}, {}),
    "influences": _List(INFLUENCE_LINES, {"card", *_ANSWERING}, {"play": Action.PLAY, "hold": Action.HOLD}),
    "defence": _List(DEFENCE_LINES, _ANSWERING, {"force": Action.FORCE_DEFENCE, "luck": Action.LUCK_DEFENCE}),
}


def read_strategy(file: TomlFile, labels: Mapping[str, int] | None, problems: Problems) -> Strategy:
    strategy: Strategy = {spec.code: [] for spec in _LISTS.values()}
    if file.shown and not file.values.keys() - {"about"}:
        problems.add(file.place("turn"), 'the file has no rules. Begin with a list such as turn = ["attack"].')
    for key, value in file.values.items():
        texts = [value] if isinstance(value, str) else value
        if key != "about" and key not in _LISTS:
            problems.add(file.place(key), f"a strategy has no part {quoted(key)}. {hint(key, ['about', *_LISTS])}")
        elif not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            problems.add(file.place(key), f'must be a list of quoted lines, as in {key} = ["...", "..."].')
        elif len(texts) > MAX_BOT_LINES:
            problems.add(file.place(key), f"has {len(texts)} lines, and the limit is {MAX_BOT_LINES}. Merge some.")
        elif key != "about":
            for text in texts:
                try:
                    strategy[_LISTS[key].code].append(_read_line(text, _LISTS[key], labels))
                except Mistake as mistake:
                    problems.add(file.place(key, text), f"in {quoted(text)}, {mistake}")
    return strategy


def _read_line(text: str, spec: _List, labels: Mapping[str, int] | None) -> Line:
    if not spec.actions:
        return Line(Action.SCORE, amount=resolve(parse(text, "score"), spec.given, labels))
    *clauses, (word, *rest) = parse(text, "line")
    if word not in spec.actions:
        raise Mistake(f"{quoted(word)} does not belong in this list. Choose from: {', '.join(spec.actions)}.")
    conditions = [resolve(clause, spec.given, labels) for clause in clauses if isinstance(clause, Expression)]
    chances = [clause for clause in clauses if isinstance(clause, Chance)]
    if len(chances) > 1:
        raise Mistake("there is more than one chance. Multiply them into one.")
    return Line(
        spec.actions[word],
        reduce(lambda a, b: binary(Op.AND, a, b), conditions) if conditions else None,
        chances[0] if chances else None,
        resolve(rest[0], spec.given, labels) if rest and isinstance(rest[0], Expression) else None,
    )
