"""Finding calls that do not fit their function. The compiler would refuse them too, but could not say why."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from typing import Any

from sim.base.errors import Problem, quoted
from sim.frontend.inference.kinds import Sort, library_name, type_of
from sim.frontend.inference.operands import numbers_in, tests_in
from sim.frontend.python.source import Source
from sim.frontend.python.syntax import kit_names, rule_nodes, rules_of, stored_names, tree_of


def _written_out(name: str, signature: inspect.Signature) -> str:
    given = (key if one.default is one.empty else f"{key}=..." for key, one in signature.parameters.items())
    return f"{name}({', '.join(given)})"


def _misfit(call: ast.Call, signature: inspect.Signature) -> str:
    """Say how the arguments of a call do not fit, or return nothing."""
    if any(isinstance(one, ast.Starred) for one in call.args) or not all(one.arg for one in call.keywords):
        return ""
    try:
        given = signature.bind(*call.args, **{str(one.arg): one.value for one in call.keywords}).arguments
    except TypeError:
        return "has the wrong arguments"
    if not library_name(call):
        return ""
    for name, value in given.items():
        kind = type_of(value)
        if name == "s" and kind.kinds and not kind.may_be(Sort.RECORD, Sort.UNKNOWN):
            return "is not given the game first"
        # Whatever is given as a player is taken to be one.
        if name != "s" and kind.may_be(Sort.RECORD) and kind.is_only(Sort.RECORD, Sort.PLAYER):
            return f"is given the game as its `{name}`"
    return ""


def _uncalled(node: ast.AST) -> Iterator[ast.expr]:
    """Yield the functions among a node's parts that stand where only their results could."""
    parts = [*tests_in(node), *numbers_in(node)]
    match node:
        case ast.Expr(value):
            parts.append(value)
        case ast.BoolOp(_, values):
            parts += values
    for part in parts:
        if isinstance(part, ast.Name) and type_of(part).is_only(Sort.FUNCTION, Sort.LIBRARY):
            yield part


def faults_of_calls(file: Source, tree: ast.Module, constants: Mapping[str, Any]) -> Iterator[Problem]:
    """Yield the faults of a file's rules. `constants` are the names outside its functions."""
    of_kit = kit_names(tree_of(file))
    for function in rules_of(tree):
        inner = list(ast.walk(function))[1:]
        own = stored_names(function) | {node.arg for node in inner if isinstance(node, ast.arg)}
        own |= {node.name for node in inner if isinstance(node, ast.FunctionDef)}
        for node in rule_nodes(function):
            for part in _uncalled(node):
                fault = "is a function, and is not called. Put its arguments after it, in round brackets."
                yield Problem(file.place(part.lineno), f"{quoted(ast.unparse(part))} {fault}")
            match node:
                # By now `decide_all` has been written out, and has the arguments of `decide`.
                case ast.Call(ast.Name(name)) if name not in own and of_kit.get(name) != "decide_all":
                    if inspect.isfunction(callee := constants.get(name)):
                        signature = inspect.signature(callee, follow_wrapped=False)
                        if fault := _misfit(node, signature):
                            fix = f"Call it as {_written_out(name, signature)}."
                            yield Problem(file.place(node.lineno), f"{quoted(ast.unparse(node))} {fault}. {fix}")
