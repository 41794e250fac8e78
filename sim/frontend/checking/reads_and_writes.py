"""What a game's rules read and write, by their syntax."""

import ast
from collections.abc import Iterable, Iterator

from sim.frontend.python.source import Source
from sim.frontend.python.syntax import rule_nodes, tree_of


def _base(node: ast.AST) -> ast.AST:
    return _base(node.value) if isinstance(node, ast.Subscript) else node


def _attributes(files: Iterable[Source]) -> Iterator[tuple[str, bool, bool]]:
    """Each use of one, with whether it is assigned to, and whether it is indexed."""
    for file in files:
        nodes = list(rule_nodes(tree_of(file)))
        subscripts = [node for node in nodes if isinstance(node, ast.Subscript)]
        stored = {_base(node) for node in subscripts if isinstance(node.ctx, ast.Store)}
        indexed = {node.value for node in subscripts if not isinstance(node.slice, ast.Slice)}
        for node in (node for node in nodes if isinstance(node, ast.Attribute)):
            yield node.attr, node in stored or isinstance(node.ctx, ast.Store), node in indexed


def fields_read(files: Iterable[Source]) -> set[str]:
    return {name for name, is_stored, _ in _attributes(files) if not is_stored}


def fields_changed(files: Iterable[Source], arrays: Iterable[str]) -> set[str]:
    """One of the `arrays` that is taken whole may be changed under another name."""
    whole = set(arrays)
    return {
        name for name, is_stored, is_indexed in _attributes(files) if is_stored or (name in whole and not is_indexed)
    }
