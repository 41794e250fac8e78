"""A strategy file as checked lists of lines: rules that end in an action, or scores."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from sim.base.errors import Mistake, Problems, hint, quoted
from sim.core.expression_machine import Op
from sim.core.lines import MAX_LINES
from sim.frontend.languages.expressions import Assembler, Expression, binary, call, constant
from sim.frontend.languages.grammar import Chance, words_and_signs
from sim.frontend.languages.parameters import PARAMETERS, filled_in, numbers_of
from sim.frontend.languages.python_bots import MEMORY_WORD, Function
from sim.sheets.formats.toml_file import TomlFile

MAX_WORDS = 5000  # In one list.


@dataclass(frozen=True)
class Line:
    action: int = 0
    condition: Expression | None = None
    chance: Chance | None = None
    amount: Expression | None = None


@dataclass(frozen=True)
class ListSpec:
    """A list with no `actions` holds scores. `resolve` checks the words of an expression that stands in this list.

    The actions that are `counted` may be followed by an amount.
    """

    code: int
    actions: Mapping[str, int]
    resolve: Callable[[Expression], Expression]
    counted: Collection[str] = ()


Strategy = dict[int, list[Line]]
Parser = Callable[[str, str], Any]


def read_strategy(
    file: TomlFile, lists: Mapping[str, ListSpec], parse: Parser, problems: Problems, others: Collection[str] = ()
) -> Strategy:
    """Parse and check the lists of a strategy file.

    `parse` reads a "line" or a "score". `others` are keys that the caller reads itself.
    """
    strategy: Strategy = {spec.code: [] for spec in lists.values()}
    try:
        numbers = numbers_of(file)
    except Mistake as mistake:
        problems.add(file.place(PARAMETERS), mistake)
        return strategy
    if file.shown and not file.values.keys() - {"about", PARAMETERS}:
        problems.add(file.place("about"), f"the file has no rules. Write some of these lists: {', '.join(lists)}.")
    for key, value in file.values.items():
        texts = [value] if isinstance(value, str) else value
        if key in ("about", PARAMETERS, *others):
            continue
        if key not in lists:
            problems.add(file.place(key), f"a strategy has no part {quoted(key)}. {hint(key, ['about', *lists])}")
        elif isinstance(value, Function):
            strategy[lists[key].code] = _lines_of(value, lists[key], parse, problems)
        elif not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            problems.add(file.place(key), f'must be a list of quoted lines, as in {key} = ["...", "..."].')
        elif len(texts) > MAX_LINES:
            problems.add(file.place(key), f"has {len(texts)} lines, and the limit is {MAX_LINES}. Merge some.")
        elif (size := words_and_signs(texts)) > MAX_WORDS:
            problems.add(file.place(key), f"has {size} words and signs, and the limit is {MAX_WORDS}. Simplify it.")
        else:
            for text in texts:
                try:
                    strategy[lists[key].code].append(read_line(filled_in(text, numbers), lists[key], parse))
                except Mistake as mistake:
                    problems.add(file.place(key, text), f"in {quoted(text)}, {mistake}")
    return strategy


def _lines_of(function: Function, spec: ListSpec, parse: Parser, problems: Problems) -> list[Line]:
    """A score is the function's value. In a list of actions, each text that it can return is a line."""
    lines = []
    place = function.source.place(function.python.__code__.co_firstlineno)
    text = function.name
    try:
        given = []
        for parameter in (parameter for parameter in function.parameters if parameter.name != MEMORY_WORD):
            text = parameter.name if parameter.default is parameter.empty else str(parameter.default)
            given.append(spec.resolve(parse(text, "score")))
        text = function.name
        value = call(function, given)
        answers = list(function.answers())
        if bool(answers) != bool(spec.actions) or len(answers) > MAX_LINES:
            wanted = (
                f'one of up to {MAX_LINES} lines, written out in quotes as in "{next(iter(spec.actions))}"'
                if spec.actions
                else "a number"
            )
            raise Mistake(f"the function must return {wanted}.")
        for number, text, row in answers:
            place = function.source.place(row)
            line = read_line(text, spec, parse)
            chosen = binary(Op.EQUAL, value, constant(number))
            lines.append(replace(line, condition=binary(Op.AND, chosen, line.condition) if line.condition else chosen))
        return lines if spec.actions else [Line(amount=value)]
    except Mistake as mistake:
        problems.add(place, f"in {quoted(text)}, {mistake}")
        return []


def read_line(text: str, spec: ListSpec, parse: Parser) -> Line:
    if not spec.actions:
        return Line(amount=spec.resolve(parse(text, "score")))
    *clauses, (word, *rest) = parse(text, "line")
    if word not in spec.actions:
        raise Mistake(f"{quoted(word)} does not belong in this list. {hint(word, spec.actions)}")
    amount = rest[0] if rest and isinstance(rest[0], Expression) else None
    if amount and word not in spec.counted:
        raise Mistake(f"nothing may follow {quoted(word)}. A condition goes first, as in 'if round = 1: {word}'.")
    conditions = [spec.resolve(clause) for clause in clauses if isinstance(clause, Expression)]
    chances = [clause for clause in clauses if isinstance(clause, Chance)]
    if len(chances) > 1:
        raise Mistake("there is more than one chance. Multiply them into one.")
    return Line(
        spec.actions[word],
        reduce(lambda a, b: binary(Op.AND, a, b), conditions) if conditions else None,
        chances[0] if chances else None,
        spec.resolve(amount) if amount else None,
    )


def pack_lines(s: Any, p: int, strategy: Strategy, assembler: Assembler) -> None:
    for code, lines in strategy.items():
        s.line_count[p, code] = len(lines)
        for i, line in enumerate(lines):
            s.line_action[p, code, i] = line.action
            s.line_condition[p, code, i] = assembler.place(line.condition, p)
            s.line_amount[p, code, i] = assembler.place(line.amount, p)
            s.line_chance[p, code, i] = (line.chance.hits, line.chance.out_of) if line.chance else 0
