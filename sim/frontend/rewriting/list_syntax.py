"""Rewriting lists and generators as loops, since allocating a list costs more than a small game's turn.

A list of whole numbers that is only read becomes a view of `_lists`, a stack in the record. Each loop gives back what
its last round has used. Only the code that is compiled is rewritten, so a debugger shows the designer's own.
"""

import ast
from collections.abc import Iterator
from typing import Any

from sim.compile.jit import UNSET_AT_FIRST
from sim.frontend.inference.kinds import Sort, library_name, record_of, type_of
from sim.frontend.inference.library import LISTERS
from sim.frontend.python.syntax import called_name, expression, rules_of, statements, stored_names, through


def _best_by(sign: str) -> tuple[str, str, str]:
    keep = f"{UNSET_AT_FIRST} = _this"
    each = f"_this = ITEM\nif _is_first: {keep}\nelif _this {sign} {UNSET_AT_FIRST}: {keep}\n_is_first = False"
    empty = "if _is_first: raise ValueError('Hint: there is nothing here to take the best of. Test for that first.')"
    return "_is_first = True", each, f"{empty}\nreturn {UNSET_AT_FIRST}"


# What to begin with, what to do with each ITEM, and what to end with.
_FOLDS = {
    "sum": ("_total = 0", "_total += ITEM", "return _total"),
    "any": ("", "if ITEM: return True", "return False"),
    "all": ("", "if not ITEM: return False", "return True"),
    "min": _best_by("<"),
    "max": _best_by(">"),
}
_READERS = ("len", "min", "max", "sum", "sorted", "list")
_HELPERS = ("__is_true__", "__among__", "__count_item__", "__index_item__", "__numbers_in__", "__among_moves__")
_COMPREHENSIONS = (ast.ListComp, ast.GeneratorExp, ast.SetComp)


def _is_listed(node: ast.AST) -> bool:
    """Whether it is a call that gives a view."""
    return library_name(node) in LISTERS or called_name(node) in ("__cards_in__", "__words_of__", "__parts__")


def _is_fixed(node: ast.AST) -> bool:
    parts = node.elts if isinstance(node, ast.List | ast.Tuple) else []
    return bool(parts) and not any(isinstance(one, ast.Starred) for one in parts)


def _is_joined(node: ast.AST) -> bool:
    """Whether it makes a list of whole numbers out of other lists."""
    is_spread = isinstance(node, ast.List) and any(isinstance(one, ast.Starred) for one in node.elts)
    is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add) and type_of(node).is_only(Sort.LIST)
    return (is_spread or is_sum) and type_of(node).has_whole_items


def _is_either(node: ast.AST) -> bool:
    """Whether it is as in `taunts or targets`."""
    parts = node.values if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or) else []
    return bool(parts) and all(type_of(one).is_only(Sort.LIST) and type_of(one).has_whole_items for one in parts)


def _may_list(node: ast.AST) -> bool:
    """Whether working it out may put a list on the stack."""
    return any(
        _is_listed(one)
        or library_name(one) == "decide"
        or called_name(one).startswith("__list")
        or type_of(one).may_be(Sort.FUNCTION)
        for one in ast.walk(node)
    )


def _free_names(node: ast.AST, bound: frozenset[str] = frozenset()) -> Iterator[str]:
    if isinstance(node, ast.Name) and node.id not in bound:
        yield node.id
    elif isinstance(node, _COMPREHENSIONS):
        for loop in node.generators:
            yield from _free_names(loop.iter, bound)
            bound |= stored_names(loop.target) | {name for test in (node.elt, *loop.ifs) for name in stored_names(test)}
            for test in loop.ifs:
                yield from _free_names(test, bound)
        yield from _free_names(node.elt, bound)
    else:
        bound |= {one.arg for one in node.args.args} if isinstance(node, ast.Lambda) else set()
        for child in ast.iter_child_nodes(node):
            yield from _free_names(child, bound)


def _can_lift_from(function: ast.FunctionDef) -> bool:
    """A lifted loop could call no function that is defined within this one, nor give it a value with `:=`."""
    inner = list(ast.walk(function))[1:]
    loops = (node for node in inner if isinstance(node, _COMPREHENSIONS))
    assigned = {one.target.id for loop in loops for one in ast.walk(loop) if isinstance(one, ast.NamedExpr)}
    named = (node.value if isinstance(node, ast.Assign) else node for node in inner if isinstance(node, ast.stmt))
    has_own = any(isinstance(node, ast.FunctionDef | ast.Lambda) for node in named)
    return not (has_own or assigned & set(_free_names(function)))


def _parts_read_by(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the parts of a node that are only read, and are done with when it is."""
    match node:
        case ast.For(_, items) | ast.ListComp(_, [ast.comprehension(_, items)]):
            yield items
            yield from items.args if library_name(items) in ("enumerate", "zip") else ()  # type: ignore[attr-defined]
        case ast.GeneratorExp(_, loops) | ast.ListComp(_, loops):
            # The new list would grow over an outer loop's, while that is still being read.
            yield from (loop.iter for loop in loops if loop is loops[-1] or isinstance(loop.iter, ast.Name))
        case ast.Expr(value):
            yield value
        case ast.Subscript(value, index, ast.Load()) if not isinstance(index, ast.Slice):
            yield value
        case ast.Call(_, [_, _, moves, *_]) if library_name(node) == "decide":
            yield moves
        case ast.Call(_, [items]) if library_name(node) in _READERS:
            yield items
        case ast.Call(_, given) if called_name(node) in _HELPERS:
            yield from given[-1:] if called_name(node).startswith("__among") else given[:1]
        case ast.BinOp(left, _, right) if _is_joined(node):
            yield from (left, right)
        case ast.List(parts) if _is_joined(node):
            yield from (one.value for one in parts if isinstance(one, ast.Starred))


def _only_read(function: ast.FunctionDef, can_build: bool) -> set[ast.AST]:
    """Find the lists that need not be real. One with a name is given it once, and is only read later in its block."""
    nodes = list(ast.walk(function))
    read = {part for node in nodes if can_build or not _is_joined(node) for part in _parts_read_by(node)}
    for node in nodes:
        if isinstance(node, ast.IfExp) and node in read and can_build and type_of(node).has_whole_items:
            read |= {node.body, node.orelse}
        if _is_either(node) and node in read and can_build:
            read |= set(node.values)  # type: ignore[attr-defined]
    names = [node for node in nodes if isinstance(node, ast.Name | ast.arg)]
    for block in (lines for node in nodes for _, lines in ast.iter_fields(node) if isinstance(lines, list)):
        for place, line in enumerate(block):
            match line:
                case ast.Assign([ast.Name(name) as target], value) if type_of(value).is_only(Sort.LIST):
                    uses = {one for one in names if getattr(one, "id", getattr(one, "arg", "")) == name} - {target}
                    if uses <= read & {one for later in block[place + 1 :] for one in ast.walk(later)}:
                        read |= {value, *(value.values if _is_either(value) and can_build else ())}  # type: ignore[attr-defined]
    return read


class _ListRewriter(ast.NodeTransformer):
    """Rewrites one function. Each loop that stands for an expression goes in a function of its own, in `lifted`."""

    def __init__(self, function: ast.FunctionDef, lifted: list[ast.FunctionDef]) -> None:
        self._name = function.name
        self._record = record_of(function)
        self._can_lift = _can_lift_from(function)
        self._can_build = self._can_lift and bool(self._record)
        self._read = _only_read(function, self._can_build)
        self._locals = stored_names(function) | {one.arg for one in ast.walk(function) if isinstance(one, ast.arg)}
        self._lifted = lifted
        self._count = 0

    def _numbered(self, name: str) -> str:
        self._count += 1
        return f"{name}{self._count}"

    def _lift(self, node: ast.expr, names: set[str], body: list[ast.stmt]) -> Any:
        given = ", ".join(sorted(names & self._locals | {self._record} - {""}))
        name = self._numbered(f"__list_{self._name}_")
        self._lifted += statements(f"def {name}({given}): BODY", node, BODY=body)  # type: ignore[arg-type]
        return expression(f"{name}({given})", node)

    def _freeing(self, loop: ast.For, floor: str = "MARK") -> list[ast.stmt]:
        """Have each round of a loop begin with the stack as it was before the first."""
        if not (self._record and _may_list(ast.Module(loop.body, []))):
            return [loop]
        names = {"MARK": self._numbered("_mark"), "ITEMS": self._numbered("_items"), "GAME": self._record}
        lines = statements("MARK = GAME._lists_length", loop, **names)
        if _may_list(loop.iter):
            lines[:0] = statements("ITEMS = LISTED", loop, LISTED=loop.iter, **names)
            loop.iter = expression("ITEMS", loop, **names)
        loop.body[:0] = statements(f"GAME._lists_length = {floor}", loop, **names)
        return [*lines, loop]

    def visit_For(self, node: ast.For) -> Any:
        self.generic_visit(node)
        return self._freeing(node)

    def visit_While(self, node: ast.While) -> Any:
        self.generic_visit(node)
        if not (self._record and _may_list(node)):
            return node
        names = {"MARK": self._numbered("_mark"), "GAME": self._record}
        node.body[:0] = statements("GAME._lists_length = MARK", node, **names)
        return [*statements("MARK = GAME._lists_length", node, **names), node]

    def _loops(self, items: Any, body: list[ast.stmt], floor: str = "MARK") -> list[ast.stmt]:
        for loop in reversed(items.generators):
            for test in reversed(loop.ifs):
                body = statements("if TEST: BODY", test, TEST=self.visit(test), BODY=body)
            body = self._freeing(ast.copy_location(ast.For(loop.target, self.visit(loop.iter), body, []), items), floor)
        return body

    def _push(self, item: ast.expr, wanted: ast.expr | bool = True) -> list[ast.stmt]:
        template = "_end = __push__(GAME, _end, ITEM, True if WANTED else False)"
        return statements(template, item, GAME=self._record, ITEM=self.visit(item), WANTED=wanted)

    def _pushes(self, node: ast.expr) -> list[ast.stmt]:
        """Write the lines that add a list's items to the one that is being built, which now reaches to `_end`."""
        keep = statements("GAME._lists_length = _end", node, GAME=self._record)
        match node:
            case ast.BinOp(left, _, right) if _is_joined(node):
                return self._pushes(left) + self._pushes(right)
            case ast.IfExp(test, first, second):
                branches = {"FIRST": self._pushes(first), "SECOND": self._pushes(second)}
                return keep + statements("if TEST: FIRST\nelse: SECOND", node, TEST=self.visit(test), **branches)
            case ast.BoolOp(_, [first, *later]) if _is_either(node):
                mark = self._numbered("_before")
                lines = statements("MARK = _end", node, MARK=mark) + self._pushes(first)
                for one in later:
                    lines += statements("if _end == MARK: PUSHES", node, MARK=mark, PUSHES=self._pushes(one))
                return lines
            case ast.List(parts):
                some = (
                    self._pushes(one.value) if isinstance(one, ast.Starred) else keep + self._push(one) for one in parts
                )
                return [line for lines in some for line in lines] or keep
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                # A name can be written whether or not it is wanted, which saves a branch that cannot be predicted.
                wanted = self.visit(loops[-1].ifs.pop()) if isinstance(item, ast.Name) and loops[-1].ifs else True
                return keep + self._loops(node, self._push(item, wanted), "max(MARK, _end)")
        body = self._push(expression("_item", node))
        return keep + statements("for _item in ITEMS: BODY", node, ITEMS=self.visit(node), BODY=body)

    def _built(self, node: ast.expr) -> Any:
        names = set(_free_names(node))
        template = "_start = _end = GAME._lists_length\nPUSHES\nreturn __finished__(GAME, _start, _end)"
        return self._lift(node, names, statements(template, node, GAME=self._record, PUSHES=self._pushes(node)))

    def _real(self, node: ast.ListComp | ast.GeneratorExp) -> Any:
        """numba's own way with a comprehension fails for some that are within others."""
        if not self._can_lift:
            return self.generic_visit(ast.copy_location(ast.ListComp(node.elt, node.generators), node))
        names = set(_free_names(node))
        loops = self._loops(node, statements("_made.append(ITEM)", node, ITEM=self.visit(node.elt)))
        return self._lift(node, names, statements("_made = []\nLOOPS\nreturn _made", node, LOOPS=loops))

    def visit(self, node: Any) -> Any:
        is_read = node in self._read
        is_whole = type_of(node).has_whole_items
        if is_read and is_whole and _is_fixed(node):
            # A tuple costs no allocation. Its items must be of one type.
            return ast.copy_location(
                ast.Tuple([through("__move__", self.visit(one)) for one in node.elts], ast.Load()), node
            )
        is_made = isinstance(node, ast.ListComp | ast.GeneratorExp | ast.IfExp) or _is_either(node)
        is_built = _is_joined(node) or (is_read and is_whole and is_made)
        if is_built and self._can_build:
            new = self._built(node)
        elif _is_listed(node):
            new = self.generic_visit(node)
        elif isinstance(node, ast.ListComp) or (isinstance(node, ast.GeneratorExp) and is_read):
            return self._real(node)
        else:
            return super().visit(node)
        return new if is_read else expression("list(ITEMS)", node, ITEMS=new)

    def visit_Call(self, node: ast.Call) -> Any:
        name = library_name(node)
        if name == "sum" and node.args and not isinstance(node.args[0], _COMPREHENSIONS):
            is_listed = type_of(node.args[0]).is_only(Sort.LIST)
            node.args[0] = expression("(_item for _item in ALL)", node, ALL=node.args[0]) if is_listed else node.args[0]
        match node.args:
            case [_, *more] if name in ("min", "max") and (more or not self._can_lift):
                return self.generic_visit(node)
            case [ast.GeneratorExp() | ast.ListComp() as items, *start] if name in _FOLDS and not self._can_lift:
                listed = ast.copy_location(ast.ListComp(items.elt, items.generators), items)
                if name != "sum":
                    listed.elt = expression(
                        "1 if ITEM else 0" if name == "any" else "0 if ITEM else 1", node, ITEM=items.elt
                    )
                total = expression("sum(ALL)", node, ALL=self.generic_visit(listed))
                total.args += map(self.visit, start)
                return expression({"any": "SUM > 0", "all": "SUM == 0"}.get(name, "SUM"), node, SUM=total)
            case [ast.GeneratorExp() | ast.ListComp() as items, *start] if name in _FOLDS and not node.keywords:
                names = set(_free_names(items))
                item = self.visit(items.elt)
                first, each, last = (statements(text, node, ITEM=item) for text in _FOLDS[name])
                folded = self._lift(node, names, [*first, *self._loops(items, each), *last])
                return expression("START + SUM", node, START=self.visit(start[0]), SUM=folded) if start else folded
        return self.generic_visit(node)


def without_lists(tree: ast.Module) -> tuple[ast.Module, list[str]]:
    """Rewrite the rules of a file. Also returns the names of the functions that this has added to it."""
    lifted: list[ast.FunctionDef] = []
    for function in rules_of(tree):
        _ListRewriter(function, lifted).generic_visit(function)
    return ast.Module([*tree.body, *lifted], []), [function.name for function in lifted]
