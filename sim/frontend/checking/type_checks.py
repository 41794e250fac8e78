"""Finding lines that cannot mean what they read. `check` refuses them all, and a game stops when it comes to one."""

import ast
from collections.abc import Collection, Iterator, Mapping
from itertools import product
from typing import NamedTuple

from sim.base.errors import Problem, quoted
from sim.frontend.declarations.costs import GENERIC
from sim.frontend.inference.changes import arrays_in
from sim.frontend.inference.flow import Flow
from sim.frontend.inference.kinds import CODES, NUMBERS, Kinds, Sort, library_name, record_of, sorts_of, type_of
from sim.frontend.inference.library import LISTERS
from sim.frontend.inference.operands import lists_in, lists_of_numbers_in, numbers_in, tests_in
from sim.frontend.python.source import Source
from sim.frontend.python.syntax import argument, called_name, end_of, rule_nodes, rules_of, start_of, statements
from sim.frontend.rewriting.typed_syntax import put_before

_NO_NUMBER = {
    Sort.CARD: "a card, and no number. Read one of its columns, as in s.cost[card], or test it as in `if card:`",
    Sort.ZONE: "a zone, and no number. For the number of its cards, write len({})",
    Sort.DICE: "some dice, and no number. Roll them, as in roll(s, {})",
    Sort.MOVE: "a move of several parts, and no number. Take it apart first, as in `first, second = move`",
    Sort.WORD: "a word, and no number. The rules can compare words with ==, but cannot join or order them",
}
_NO_NUMBERS = (
    "has cards or words, which cannot be added up or put in order. "
    "Go by a column, as in max(cards, key=lambda card: s.cost[card])"
)
_ONE_COPY = (
    "asks whether they are one and the same copy. To compare their ids, write s.id[{}] == s.id[{}]. "
    "If it is the copy that you mean, write `is`"
)
_NO_ID = (
    '{card} is compared with "{word}", but a card equals only its id. '
    'Compare a column, as in s.kind[card] == "{word}", or count such cards, as in count(s, zone, "{word}")'
)
_LOOKING = (*LISTERS, "count", "find", "top")
_GIVEN_ZONES = (*_LOOKING, "draw", "put", "put_all", "shuffle", "reveal", "play", "make")
_LEAVING_CARDS = (*_LOOKING, "owned", "len", "range", "any", "all", "sum", "min", "max")
_Fault = tuple[ast.expr, str]


class Fault(NamedTuple):
    """With a `word`, it is a fault only if that is a word of some cards and is no id."""

    problem: Problem
    word: str = ""
    stops_the_game: bool = True  # Or else it has to stop the command.


def _only_sort(kinds: Kinds) -> Sort | None:
    """Return the sort of these kinds, if none of them can be taken as a number."""
    sorts = sorts_of(kinds) - {Sort.NONE}
    return next((sort for sort in _NO_NUMBER if sort in sorts), None) if sorts <= _NO_NUMBER.keys() else None


def _as_a_number(node: ast.expr) -> Iterator[_Fault]:
    if sort := _only_sort(type_of(node).kinds):
        yield node, f"is {_NO_NUMBER[sort].format(ast.unparse(node))}"


def _of_numbers(node: ast.AST) -> Iterator[_Fault]:
    for part in numbers_in(node):
        yield from _as_a_number(part)
    for part in lists_of_numbers_in(node):
        if _only_sort(type_of(part).items):
            yield part, _NO_NUMBERS
        elif called_name(node) == "sort" and type_of(part).may_hold(Sort.LETTER):
            yield part, "may have a word such as X among its numbers. Write sorted(...), in which that counts as 0"
    match node:
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
            for one, other in ((left, right), (right, left)):
                if type_of(other).is_only(*NUMBERS - {Sort.UNSET}, Sort.LIST) and not type_of(one).may_be(Sort.WORD):
                    yield from _as_a_number(one)
                if type_of(one).is_only(Sort.MOVE) and type_of(other).is_only(Sort.WORD, Sort.CARD):
                    yield one, f"is always a move of several parts. Compare one of them, as in {ast.unparse(one)}[0]"


def _not_compiled(node: ast.AST, has_the_game: bool) -> Iterator[_Fault]:
    """Yield the faults for which there is no code at all."""
    match node:
        case ast.Call(ast.Attribute(ast.Subscript(column), "append" | "insert" | "extend" | "pop" | "remove")):
            if type_of(column).is_only(Sort.COLUMN):
                yield column, "has words that cannot be added to or taken from. Mark the card with on_card() instead"
        case ast.Compare(left, [_, _, *_], others):
            sides = [type_of(side) for side in (left, *others)]
            if any(side.may_hold(Sort.CARD) for side in sides) and any(side.may_hold(Sort.WORD) for side in sides):
                yield node, "compares cards and words in one chain. Write two comparisons, with `and` between them"
        case ast.Call(_, given) if library_name(node) in _GIVEN_ZONES:
            for zones in given:
                if type_of(zones).is_only(Sort.ARRAY) and type_of(zones).may_hold(Sort.ZONE):
                    yield zones, "is a zone for each player. Say whose, as in s.hand[p]"
        case ast.Tuple(parts) if type_of(node).may_be(Sort.MOVE):
            for part in (part for part in parts if type_of(part).is_only(Sort.TUPLE, Sort.MOVE, Sort.LIST)):
                yield (
                    part,
                    "is no part of a move, since that is a card, a word, a zone or a number. Write the move flat",
                )
        case ast.Call(_, [_, zones, *_]) if library_name(node) == "pass_on" and type_of(zones).is_a_zone:
            yield zones, "is only one zone. Give every player's, as in pass_on(s, s.hand)"
    if not has_the_game:
        parts = [*tests_in(node), *lists_in(node)]
        match node:
            case ast.Compare(_, [ast.In() | ast.NotIn()], more) | ast.BoolOp(_, more):
                parts += more
            case ast.Call(_, more) if library_name(node) == "len":
                parts += more
        for part in (part for part in parts if type_of(part).is_a_zone):
            yield part, "is a zone, whose cards are known only to the game. Give this function `s` too"
        for part in (part for part in parts if isinstance(part, ast.Name) and type_of(part).may_be(Sort.MOVE)):
            yield part, "is a move, whose parts are known only to the game. Give this function `s` too"


def _origin(node: ast.expr, values: dict[str, list[ast.expr]]) -> tuple[ast.expr, str] | None:
    """Return the look-up that a card has come straight from, and the zone that it looked in."""
    match node:
        case ast.Name(name) if len(values.get(name, ())) == 1:
            return _origin(values[name][0], {})
        case ast.Call(_, [_, zone, *_]) if library_name(node) in ("top", "find", "cards_in", "kinds_in"):
            return node, ast.unparse(zone)
    return (node, ast.unparse(node)) if type_of(node).is_a_zone else None


def _values_in(nodes: list[ast.AST]) -> dict[str, list[ast.expr]]:
    """For each variable, what it is given, or what a loop takes it from."""
    values: dict[str, list[ast.expr]] = {}
    for node in nodes:
        pairs = [(target, node.value) for target in node.targets] if isinstance(node, ast.Assign) else []
        pairs += [(node.target, node.iter)] if isinstance(node, ast.For | ast.comprehension) else []
        for target, value in pairs:
            if isinstance(target, ast.Tuple):
                pairs += zip(target.elts, getattr(value, "elts", [target] * len(target.elts)), strict=False)
            else:
                values.setdefault(getattr(target, "id", ""), []).append(value)
    return values


def _lie_apart(left: ast.expr, right: ast.expr, nodes: list[ast.AST]) -> bool:
    """Whether two cards come from two places of one list, or from two zones with no card moved since."""
    if isinstance(left, ast.Subscript) and isinstance(right, ast.Subscript):
        return ast.unparse(left.value) == ast.unparse(right.value)
    values = _values_in(nodes)
    first = _origin(left, values)
    second = _origin(right, values)
    if not (first and second and first[1] != second[1]):
        return False
    since = min(end_of(first[0]), end_of(second[0]))
    moving = (node for node in nodes if isinstance(node, ast.Call) and library_name(node) not in _LEAVING_CARDS)
    return not any(since <= start_of(call) < start_of(left) for call in moving)


def _of_copies(node: ast.AST, nodes: list[ast.AST]) -> Iterator[_Fault]:
    """Two cards that lie apart are never one copy, so whoever compares them must be asking about their ids."""
    match node:
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
            if all(type_of(side).is_only(Sort.CARD) for side in (left, right)) and _lie_apart(left, right, nodes):
                yield node, _ONE_COPY.format(ast.unparse(left), ast.unparse(right))


def _of_no_effect(node: ast.AST) -> Iterator[_Fault]:
    match node:
        case ast.Expr(ast.Compare() | ast.BinOp(_, ast.Add() | ast.Sub()) as value):
            yield value, "is worked out, and then thrown away. To change a number, write =, += or -="


def _words_asked_of_cards(node: ast.AST) -> Iterator[tuple[ast.expr, str]]:
    """Yield the cards and the word of each test that can hold only if that word is a card's id."""
    pairs = []
    match node:
        case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn()], [right]):
            pairs = [(left, right), (right, left)]
        case ast.Call(ast.Attribute(items, "count" | "index" | "remove"), [item]):
            pairs = [(items, item)]
    for cards, words in pairs:
        own = {kind.detail for kind in type_of(cards).leaves if kind.sort in CODES - {Sort.CARD}}
        is_written = not type_of(words).may_hold(Sort.CARD) and not type_of(words).may_be(Sort.ARRAY)
        if type_of(cards).may_hold(Sort.CARD) and None not in own and is_written:
            asked = {kind.detail for kind in type_of(words).leaves if kind.sort is Sort.WORD}
            yield from ((cards, word) for word in sorted(map(str, asked - own - {None, ""})))


def _stop_before(line: ast.AST, part: ast.expr, fault: str, record: str = "", word: str = "") -> None:
    test = "__is_no_id__(GAME, WORD)" if word else "__is_true__(1)"
    texts = {name: ast.copy_location(ast.Constant(text), part) for name, text in (("WORD", word), ("HINT", fault))}
    put_before(line, statements(f"if {test}: raise ValueError(HINT)", part, GAME=record, **texts))


def type_faults(file: Source, tree: ast.Module, declared_words: Collection[str]) -> Iterator[Fault]:
    """Yield a file's faults, and put a stop before their lines. Of words, only the declared ones are worth a test."""
    for function in rules_of(tree):
        nodes = list(rule_nodes(function))
        record = record_of(function)
        lines = {part: line for line in nodes if isinstance(line, ast.stmt) for part in ast.walk(line)}
        for node in nodes:
            for part, said in _not_compiled(node, bool(record)):
                yield Fault(Problem(file.place(part.lineno), f"{quoted(ast.unparse(part))} {said}."), "", False)
            for part, said in (*_of_numbers(node), *_of_copies(node, nodes), *_of_no_effect(node)):
                fault = f"{quoted(ast.unparse(part))} {said}."
                _stop_before(lines[node], part, f"Hint: {fault}")
                yield Fault(Problem(file.place(part.lineno), fault))
            for part, word in _words_asked_of_cards(node):
                fault = f"{_NO_ID.format(card=quoted(ast.unparse(part)), word=word)}."
                if is_tested := bool(record) and word in declared_words:
                    _stop_before(lines[node], part, f"Hint: {fault}", record, word)
                yield Fault(Problem(file.place(part.lineno), fault), word, is_tested)


def unlike_purses(file: Source, tree: ast.Module, places: Mapping[str, tuple[str, ...]]) -> Iterator[Problem]:
    """Yield the payments whose purse names its places otherwise than the cost does."""
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        if library_name(call) in ("pay", "can_pay") and call.args[1:]:
            jokers = argument(call, 3, "jokers")
            spare = int(jokers is not None and getattr(jokers, "value", True) is not False)
            for purse, cost in product(*(sorted(arrays_in(one) & places.keys()) for one in call.args[:2])):
                wanted = tuple(name for name in places[cost] if name != GENERIC)
                if places[purse][: len(places[purse]) - spare] != wanted:
                    fault = f"{quoted(purse)} must have the places of {quoted(cost)}, in its order: {', '.join(wanted)}"
                    yield Problem(file.place(call.lineno), f"{fault}. With jokers=True it has one more, at its end.")


def misused_helpers(alone: Flow, with_bot: Flow) -> Iterator[Problem]:
    """Yield the game's functions that are compiled for numbers, and to which a bot's own file gives something else."""
    for key, definition in alone.definitions.items():
        for own, other in zip(definition.args.args, with_bot.definitions[key].args.args, strict=True):
            if not type_of(own).may_hold(*CODES) and type_of(other).may_hold(*CODES - {Sort.WORD}):
                fault = f"the game gives `{own.arg}` only numbers, and a bot's file gives it a card or the like."
                place = Source(key[0], "").place(definition.lineno)  # type: ignore[index]
                yield Problem(place, f"{fault} Copy this function into that file.")
