"""What a game's rules read and write, by their syntax."""

import ast
from collections.abc import Iterable
from functools import lru_cache

from sim.frontend.python.source import Source
from sim.frontend.python.syntax import rule_nodes, tree_of


def _base(node: ast.AST) -> ast.AST:
    return _base(node.value) if isinstance(node, ast.Subscript) else node


@lru_cache(1024)
def _attributes(tree: ast.AST) -> set[tuple[str, bool, bool]]:
    """Each use of one, with whether it is assigned to, and whether it is indexed."""
    nodes = list(rule_nodes(tree))
    subscripts = [node for node in nodes if isinstance(node, ast.Subscript)]
    stored = {_base(node) for node in subscripts if isinstance(node.ctx, ast.Store)}
    indexed = {node.value for node in subscripts if not isinstance(node.slice, ast.Slice)}
    uses = (node for node in nodes if isinstance(node, ast.Attribute))
    return {(node.attr, node in stored or isinstance(node.ctx, ast.Store), node in indexed) for node in uses}


@lru_cache(1024)
def _names(function: ast.AST) -> set[str]:
    return {node.id for node in rule_nodes(function) if isinstance(node, ast.Name)}


def _read_in(trees: Iterable[ast.AST]) -> set[str]:
    return {name for tree in trees for name, is_stored, _ in _attributes(tree) if not is_stored}


def fields_read(files: Iterable[Source]) -> set[str]:
    return _read_in(map(tree_of, files))


def fields_read_by(files: Iterable[Source], functions: Iterable[str]) -> set[str]:
    """Return those that these functions read, and any that they call."""
    defined = {node.name: node for file in files for node in tree_of(file).body if isinstance(node, ast.FunctionDef)}
    names = [name for name in functions if name in defined]
    for name in names:
        names += _names(defined[name]) & defined.keys() - set(names)
    return _read_in(defined[name] for name in names)


def fields_only_added_to(files: Iterable[Source]) -> set[str]:
    nodes = [node for file in files for node in rule_nodes(tree_of(file))]
    sums = (node for node in nodes if isinstance(node, ast.AugAssign) and isinstance(node.op, ast.Add | ast.Sub))
    added = {_base(node.target) for node in sums}
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    return {node.attr for node in attributes} - {node.attr for node in attributes if node not in added}


def fields_changed(files: Iterable[Source], arrays: Iterable[str]) -> set[str]:
    """One of the `arrays` that is taken whole may be changed under another name."""
    whole = set(arrays)
    uses = (use for file in files for use in _attributes(tree_of(file)))
    return {name for name, is_stored, is_indexed in uses if is_stored or (name in whole and not is_indexed)}
