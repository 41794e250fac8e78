"""Following values through a game's functions, until each expression has all the kinds that can reach it.

This is abstract interpretation that heeds neither the order of statements nor which call a function was entered by. It
may so find more kinds than can be, which costs only a check while the game is played.
"""

import ast
import builtins
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from sim.frontend.declarations.basics import arguments_of
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.inference import library
from sim.frontend.inference.kinds import (
    CARD,
    COLLECTIONS,
    FRACTION,
    PLAYER,
    RECORD,
    TRUTH,
    UNKNOWN,
    WHOLE,
    WORD,
    WORD_OF_TEXT,
    Kind,
    Kinds,
    Sort,
    of_sort,
    sorts_of,
)
from sim.frontend.inference.slots import MOVES, Field, Slots, key_of
from sim.frontend.python.source import Source
from sim.frontend.python.syntax import stored_names

Definition = ast.FunctionDef | ast.Lambda
_ANYTHING = {CARD, WORD, UNKNOWN}
_MISSING = object()


class Flow:
    """The types of a game's files. Each expression of the `trees` gets its own, for `type_of`."""

    def __init__(self, game: Declared, files: Mapping[Source, tuple[ast.Module, ModuleType]], bots: Sequence[Any]):
        self.trees = {file: tree for file, (tree, _) in files.items()}
        self.slots = Slots(game)
        self.definitions: dict[Hashable, Definition] = {}
        self.stores: dict[ast.AST, tuple[set[str], Kinds]] = {}  # The fields that a target may be, and its value.
        self._game = game
        self._found: dict[ast.AST, Kinds] = {}
        self._scopes: list[tuple[ast.AST, set[str]]] = []
        self._indexes: set[tuple[Field, ast.expr]] = set()  # An array, and a first index that it is given.
        self._seats: set[Hashable] = set()  # The arrays of which a place is taken as a player.
        self._side_by_side: set[frozenset[Hashable]] = set()
        self._functions = [
            (file, module, node)
            for file, (tree, module) in files.items()
            for node in tree.body
            if isinstance(node, ast.FunctionDef)
        ]
        self._define_all()
        self._enter(bots)
        self._settle()
        # A function that nothing here calls may be given anything.
        for definition in self.definitions.values():
            for place, parameter in enumerate(definition.args.args):
                if not self.slots.held[definition, parameter.arg]:
                    self.slots.add((definition, parameter.arg), _ANYTHING | (set() if place else {RECORD}))
        self._settle()
        self.compound_moves = self._tuples_among_moves(bots)
        for node, kinds in self._found.items():
            node.inferred = self.slots.type_for(kinds, self.compound_moves)  # type: ignore[attr-defined]

    def _tuples_among_moves(self, bots: Iterable[Any]) -> Kinds:
        """Find the tuples that are offered or answered, and those that share a variable or a list with them."""
        moves = of_sort(self.slots.held[MOVES], Sort.TUPLE)
        for bot in bots if moves else ():
            moves |= of_sort(self.slots.held[self.definitions.get(key_of(bot))], Sort.TUPLE)
        together = [of_sort(kinds, Sort.TUPLE) for kinds in self.slots.held.values()] if moves else []
        while more := {kind for tuples in together if tuples & moves for kind in tuples} - moves:
            moves |= more
        return moves

    def is_indexed_by_player(self, name: str) -> bool:
        """Whether a field is, or an array that it is compared with, added to or copied to, place by place."""
        arrays: list[Hashable] = [Field(name)]
        for array in arrays:
            arrays += {other for together in self._side_by_side if array in together for other in together} - {*arrays}
        indexes = (index for field, index in self._indexes if field in arrays)
        return bool(self._seats & {*arrays}) or any(PLAYER in self._found[index] for index in indexes)

    def _note_side_by_side(self, kinds: Kinds, *more: Hashable) -> None:
        arrays = of_sort(kinds, Sort.ARRAY)
        whole = (
            one for one in arrays if not isinstance(one.detail, Field) or {one} == self.slots.fields[one.detail.name]
        )
        self._side_by_side.add(frozenset((*(kind.detail for kind in whole), *more)))

    def _enter(self, bots: Iterable[Any]) -> None:
        """Give their arguments to the functions that the kit calls."""
        game = self._game
        moves = {Kind(Sort.ARRAY, MOVES, 1)}
        self.slots.add("memory", {WHOLE})
        extras = {"question": {WORD}, "moves": moves, "memory": {Kind(Sort.ARRAY, "memory", 1)}}
        entered: dict[Any, list[Kinds]] = {}
        for function in (*game.hooks.values(), *game.phases.values(), *filter(None, [game.estimate])):
            entered[function] = []
        for function in game.parts.values():
            entered[function] = [{WORD, WHOLE}]
        for function in game.facts.values():
            entered[function] = [{CARD, WORD, WHOLE}]
        for function in filter(None, [game.labeller]):
            entered[function] = [{CARD, WORD, WHOLE}, {WORD}]
        for function in bots:
            entered[function] = [extras.get(name, {WHOLE}) for name in arguments_of(function)]
        for function in game.effects:
            words = {blank.name for phrase in function.phrases for blank in phrase.blanks if blank.is_word}
            given = dict.fromkeys(function.given, WHOLE) | dict.fromkeys(words, WORD_OF_TEXT)
            entered[function] = [{given.get(name, CARD)} for name in arguments_of(function)]
        for function, more in entered.items():
            self._bind(key_of(function), [{RECORD}, {PLAYER}, *more], {})

    def _define_all(self) -> None:
        self.slots.has_grown = False
        for self._file, self._module, node in self._functions:  # noqa: B020
            self._define(node)
        self._functions.reverse()  # Arguments flow one way through a file, and results the other.

    def _settle(self) -> None:
        while self.slots.has_grown:
            self._define_all()

    @contextmanager
    def _scope(self, owner: ast.AST, names: set[str]) -> Iterator[None]:
        self._scopes.append((owner, names))
        yield
        self._scopes.pop()

    def _slot(self, node: ast.AST) -> Hashable:
        """Return the slot of a variable, or None for any other node."""
        name = getattr(node, "id", None)
        return next(((owner, name) for owner, names in reversed(self._scopes) if name in names), None)

    def _define(self, node: Definition) -> Kinds:
        first = node.decorator_list[0] if getattr(node, "decorator_list", None) else node  # type: ignore[union-attr]
        key = (self._file.path, first.lineno, getattr(node, "name", "<lambda>"))
        self.definitions[key] = node
        parameters = [one for one in ast.walk(node.args) if isinstance(one, ast.arg)]
        for parameter, default in zip(node.args.args[::-1], node.args.defaults[::-1], strict=False):
            self.slots.add((node, parameter.arg), {WHOLE} if isinstance(default, ast.Call) else self._kinds(default))
        if not hasattr(node, "own_names"):
            inner = list(ast.walk(node))[1:]
            outer = {name for one in inner if isinstance(one, ast.Nonlocal) and self._scopes for name in one.names}
            nested = {one.name for one in inner if isinstance(one, ast.FunctionDef)}
            node.own_names = (stored_names(node) | nested | {one.arg for one in parameters}) - outer  # type: ignore[union-attr]
        with self._scope(node, node.own_names):  # type: ignore[union-attr]
            for parameter in parameters:
                self._found[parameter] = self.slots.held[node, parameter.arg]
            if isinstance(node, ast.Lambda):
                self.slots.add(node, self._kinds(node.body))
            else:
                self._run(node.body)
        return {Kind(Sort.FUNCTION, key)}

    def _bind(self, key: Hashable, given: Sequence[Kinds], named: Mapping[Any, Kinds]) -> Kinds:
        """Pass arguments to a function of the designer's, and return what it gives."""
        if not (definition := self.definitions.get(key)):
            return set(_ANYTHING)
        names = [one.arg for one in (*definition.args.posonlyargs, *definition.args.args)]
        for name, kinds in (*zip(names, given, strict=False), *named.items()):
            self.slots.add((definition, name), kinds)
        if rest := definition.args.vararg:
            self.slots.add(rest, set().union(*given[len(names) :]))
            self.slots.add((definition, rest.arg), {Kind(Sort.TUPLE, rest)})
        return self.slots.held[definition]

    def _run(self, lines: Iterable[ast.AST]) -> None:
        for line in lines:
            match line:
                case ast.FunctionDef(name):
                    self.slots.add(self._slot(ast.Name(name)), self._define(line))
                case ast.Return(value) if value:
                    function = next(owner for owner, _ in reversed(self._scopes) if isinstance(owner, ast.FunctionDef))
                    self.slots.add(function, self._kinds(value))
                case ast.Assign(targets, value):
                    for target in targets:
                        self._assign(target, self._kinds(value))
                case ast.AnnAssign(target, _, value) if value:
                    self._assign(target, self._kinds(value))
                case ast.AugAssign(target, sign, value):
                    before = self._kinds(target)
                    for kind in of_sort(before, Sort.LIST):
                        self.slots.add(kind.detail, self.slots.items_of(self._kinds(value)))
                    self._assign(target, self._arithmetic(line, target, sign, value))
                case ast.For(target, items, body, otherwise):
                    # Loops often share a variable's name, and nothing else.
                    taken = self.slots.items_of(self._kinds(items))
                    self._assign(target, taken)
                    with self._scope(line, stored_names(target) - stored_names(ast.Module(body, []))):
                        self._assign(target, taken)
                        self._run(body)
                    self._run(otherwise)
                case ast.expr():
                    self._kinds(line)
                case _:
                    self._run(ast.iter_child_nodes(line))

    def _assign(self, target: ast.expr, kinds: Kinds) -> None:
        slots: list[Hashable] = []
        match target:
            case ast.Name():
                slots = [self._slot(target)]
            case ast.Tuple(parts) | ast.List(parts):
                is_fixed = not any(isinstance(part, ast.Starred) for part in parts)
                for place, part in enumerate(parts):
                    self._assign(part, self.slots.items_of(kinds, place if is_fixed else None))
            case ast.Starred(value):
                self._assign(value, self.slots.list_of(target, kinds))
            case ast.Attribute(_, name):
                self._kinds(target)
                slots = [Field(name)]
            case ast.Subscript(value):
                is_many = bool(of_sort(self._kinds(target), *COLLECTIONS))
                owners = of_sort(self._kinds(value), *COLLECTIONS)
                if is_many and (of_sort(owners, Sort.ARRAY) or isinstance(target.slice, ast.Slice)):
                    self._note_side_by_side(self._found[target] | kinds)
                    kinds = self.slots.leaves_of(kinds)
                slots = [kind.detail for kind in owners]
        for slot in slots:
            self.slots.add(slot, kinds)
        if fields := {slot.name for slot in slots if isinstance(slot, Field)}:
            self.stores[target] = fields, kinds

    def _kinds(self, node: ast.expr) -> Kinds:
        self._found[node] = kinds = set(self._evaluate(node))
        return kinds

    def _all(self, nodes: Iterable[ast.expr]) -> Kinds:
        return set().union(*map(self._kinds, nodes))

    def _constant(self, node: ast.expr) -> Any:
        """Return what a name such as `LIMIT` or `Move.ROLL` stands for outside the functions."""
        if isinstance(node, ast.Attribute) and (owner := self._constant(node.value)) is not _MISSING:
            return getattr(owner, node.attr, _MISSING)
        if isinstance(node, ast.Name) and not self._slot(node):
            return vars(self._module).get(node.id, vars(builtins).get(node.id, _MISSING))
        return node.value if isinstance(node, ast.Constant) else _MISSING

    def _evaluate(self, node: ast.expr) -> Kinds:
        slots = self.slots
        if (constant := self._constant(node)) is not _MISSING:
            is_the_count = getattr(node, "id", "") == "PLAYERS" and isinstance(constant, int)
            return {Kind(Sort.PLAYERS)} if is_the_count else slots.of_constant(constant)
        match node:
            case ast.Name():
                return slots.held[self._slot(node)] if self._slot(node) else {UNKNOWN}
            case ast.Attribute(value, name):
                owner = self._kinds(value)
                if RECORD in owner or (UNKNOWN in owner and name in slots.fields):
                    return slots.fields.get(name, {WHOLE})
                if name == "value" and of_sort(owner, Sort.MEMBER):
                    return {WHOLE}
                return library.of_anything(slots, node, owner) if owner else set()
            case ast.Subscript(value, index):
                return self._indexed(self._kinds(value), index)
            case ast.BinOp(left, sign, right):
                return self._arithmetic(node, left, sign, right)
            case ast.UnaryOp(ast.Not()) | ast.Compare():
                operands = self._all(one for one in ast.iter_child_nodes(node) if isinstance(one, ast.expr))
                arrays = of_sort(operands, Sort.ARRAY) if not isinstance(getattr(node, "ops", [0])[0], ast.In) else ()
                slots.add(node, {TRUTH})
                self._note_side_by_side(set(arrays))
                if PLAYER in operands and isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq):
                    self._note_player(node.left)
                    self._note_player(node.comparators[0])
                return {TRUTH} | of_sort(operands, Sort.ROLLED) | {kind._replace(detail=node) for kind in arrays}
            case ast.UnaryOp(_, value):
                return self._arithmetic(node, value, ast.Mult(), value)
            case ast.BoolOp(_, values):
                return self._all(values)
            case ast.IfExp(test, first, second):
                return of_sort(self._kinds(test), Sort.ROLLED) | self._all([first, second])
            case ast.NamedExpr(target, value):
                self._assign(target, kinds := self._kinds(value))
                return kinds
            case ast.Tuple(parts) if not any(isinstance(part, ast.Starred) for part in parts):
                return slots.tuple_of(node, [self._kinds(part) for part in parts])
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                slots.add(node, self._all(parts))
                return {Kind(Sort.LIST if isinstance(node, ast.List) else Sort.TUPLE, node)}
            case ast.Starred(value):
                return slots.items_of(self._kinds(value))
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops) | ast.SetComp(item, loops):
                slots.add(node, self._generated(item, loops))
                return {Kind(Sort.TUPLE if isinstance(node, ast.SetComp) else Sort.LIST, node)}
            case ast.Lambda():
                return self._define(node)
            case ast.Call():
                return self._called(node)
        parts = [one for one in ast.iter_child_nodes(node) if isinstance(one, ast.expr)]
        return library.of_anything(slots, node, self._all(parts))

    def _generated(self, item: ast.expr, loops: Sequence[ast.comprehension]) -> Kinds:
        if not loops:
            return self._kinds(item)
        taken = self.slots.items_of(self._kinds(loops[0].iter))
        with self._scope(loops[0], stored_names(loops[0].target)):
            self._assign(loops[0].target, taken)
            self._all(loops[0].ifs)
            return self._generated(item, loops[1:])

    def _indexed(self, owner: Kinds, index: ast.expr) -> Kinds:
        indexes = index.elts if isinstance(index, ast.Tuple) else [index]
        for kind in of_sort(owner, Sort.ARRAY):
            if isinstance(kind.detail, Field) and {kind} == self.slots.fields[kind.detail.name]:
                self._indexes.add((kind.detail, indexes[0]))
                if kind.detail.name in self._game.zones:
                    self._note_player(indexes[0])
        for one in indexes:
            given = self._kinds(one)
            if isinstance(one, ast.Slice):
                owner = {kind._replace(size=0) if kind.sort is Sort.TUPLE else kind for kind in owner}
                if len(indexes) > 1:
                    owner = {kind._replace(size=0) for kind in owner}
                continue
            kept = {kind._replace(size=0) for kind in of_sort(owner, Sort.ARRAY) if of_sort(given, *COLLECTIONS)}
            place = one.value if isinstance(one, ast.Constant) and type(one.value) is int else None
            owner = self.slots.items_of(owner, place) | kept | of_sort(given, Sort.ROLLED)
        return owner

    def _note_player(self, node: ast.expr) -> None:
        """A bot is not heeded here, since its one `move` stands for the moves of every question."""
        if not any(isinstance(owner, ast.FunctionDef) and self._is_a_bot(owner) for owner, _ in self._scopes):
            self._seats |= {kind.detail for kind in of_sort(self._kinds(node), Sort.PLACE)}
            if slot := self._slot(node):
                self.slots.add(slot, {PLAYER})

    def _is_a_bot(self, function: ast.FunctionDef) -> bool:
        return hasattr(vars(self._module).get(function.name), "is_bot")

    def _arithmetic(self, site: ast.AST, left: ast.expr, sign: ast.operator, right: ast.expr) -> Kinds:
        first = self._kinds(left)
        second = self._kinds(right)
        both = first | second
        if not (first and second):
            return set()  # Nothing has reached one of them yet.
        result = library.computed(self.slots.leaves_of(both)) | ({FRACTION} if isinstance(sign, ast.Div) else set())
        if arrays := of_sort(both, Sort.ARRAY):
            self.slots.add(site, result)
            self._note_side_by_side(arrays, site)
            unsure = result if UNKNOWN in both else set()
            return {kind._replace(detail=site) for kind in arrays} | unsure
        if joined := of_sort(both, Sort.LIST, Sort.TUPLE):
            self.slots.add(site, self.slots.items_of(joined))
            numbers = result if sorts_of(first) - COLLECTIONS and sorts_of(second) - COLLECTIONS else set()
            return {Kind(kind.sort, site) for kind in joined} | numbers
        if isinstance(sign, ast.Mod):
            is_a_seat = Sort.PLAYERS in sorts_of(second) or (
                PLAYER in first and (self._constant(right),) == self._game.seats.counts
            )
        else:
            is_shifted = isinstance(left, ast.Constant) or isinstance(right, ast.Constant)
            is_a_seat = isinstance(sign, ast.Add | ast.Sub | ast.BitXor) and is_shifted and PLAYER in both
        return result | {PLAYER} if is_a_seat else result

    def _called(self, call: ast.Call) -> Kinds:
        given = [self._kinds(one) for one in call.args]
        named = {one.arg: self._kinds(one.value) for one in call.keywords}
        everything = [*given, *named.values()]
        if isinstance(call.func, ast.Attribute) and not self._is_a_module(call.func.value):
            owner = self._kinds(call.func.value)
            return library.of_method(self.slots, call.func.attr, call, owner, everything) if owner else set()
        result: Kinds = set()
        for callee in self._kinds(call.func):
            if callee.sort is Sort.FUNCTION:
                spread = [kinds for one, kinds in zip(call.args, given, strict=True) for _ in _repeats(one)]
                result |= _rolled_for(call, self._bind(callee.detail, spread, named), set().union(*everything))
            elif callee.detail == "decide":
                moves = self.slots.items_of(given[2] if given[2:] else named.get("moves", set()))
                moves -= of_sort(moves, Sort.ROLLED)
                self.slots.add(MOVES, {WHOLE if kind == PLAYER else kind for kind in moves})
                result |= moves
                if self._game.labeller:
                    self._bind(key_of(self._game.labeller), [set(), set(), of_sort(moves, Sort.TUPLE)], {})
            elif isinstance(enum := self._constant(call.func), type) and hasattr(enum, "__members__"):
                result.add(Kind(Sort.MEMBER, enum))
            else:
                result |= library.of_function(self.slots, str(callee.detail), call, everything)
            if callee.detail in library.OF_A_PLAYER and call.args[1:]:
                self._note_player(call.args[1])
        return result

    def _is_a_module(self, node: ast.expr) -> bool:
        return isinstance(self._constant(node), ModuleType | type)


def _repeats(argument: ast.expr) -> range:
    """How many parameters an argument may fill."""
    return range(8 if isinstance(argument, ast.Starred) else 1)


def _rolled_for(call: ast.Call, result: Kinds, given: Kinds) -> Kinds:
    """A roll that a function makes and returns is another at each of its calls."""
    made: Any = {kind for kind in of_sort(result, Sort.ROLLED) - given if call not in kind.detail}  # type: ignore[operator]
    return result - made | {kind._replace(detail=(call, *kind.detail)) for kind in made}
