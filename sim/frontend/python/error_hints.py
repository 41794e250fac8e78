"""A fault in a designer's Python as its line and a plain hint, whether Python or the compiler found it."""

import ast
import builtins
import re
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sim.base.errors import BadInput, Place, Problem, closest, quoted

if TYPE_CHECKING:
    from sim.frontend.python.source import Source

_LINE_MARK = r" \[[0-9a-f]{32}:\d+\]"
_ALLOWED = "Compiled code has numbers, arrays, lists, tuples and the functions of this file; --no-jit runs any Python."
# What the compiler or Python says, and what we say. `{0}` is the first group, and `{near}` a name that is like it.
_HINTS = {
    r"Hint: (.*)": "{0}",
    r"truth value of an array": "an array is neither true nor false. Use len(...), or .any().",
    r"variable '\$\d+\w+\.\d+' cannot be determined": "`:=` cannot be compiled here. Assign on a line of its own.",
    r"_move_compiled": "a move must be a whole number, a word, a card, or a tuple of those.",
    r"cannot see a field named '_": "a label must not roll, draw or change anything. It only describes the move.",
    r"calls itself": "a function cannot call itself, even by way of another. Write it as a loop.",
    r"import name '(\w+)' from 'sim.kit'": "the kit has no '{0}'. If an earlier release had, see CHANGELOG.md.",
    r"No module named '(\w+)": "there is no module '{0}'. Put {0}.py beside the game, and import it at the top.",
    r"(?<![\w'])([Yy]ield|generator)(?![\w'])": "put square brackets round it, as in [roll(s, 6) for _ in range(3)].",
    r"(?s)function (?:min|max)>.*key=": "with `key`, give one list and nothing else, as in max(cards, key=...).",
    r"getitem\(Tuple\(": "a tuple that is looked up must hold one kind of thing. Write (1.0, 1.5) for (1, 1.5).",
    r"(?<!Int)Enum<": "use an IntEnum, or plain numbers.",
    r"or_\(.*float|for \|: .*float|ufunc 'bitwise_or'": "a bot must return a whole number. Use int(...).",
    r"name '(\w+)' is not defined": "nothing is named '{0}'. {near}Define it, or import it from sim.kit.",
    r"local variable '(\w+)": "'{0}' may have no value yet. Give it one above, outside any `if` or loop.",
    r"liveness of (\w+)": "a name is used before it has a value. Give it one above.",
    r"global name 'breakpoint'": "this works only with --no-jit. To tell a replay what happens, use `say`.",
    r"(?:global name|attribute) '(decide)'": "import it by its name, as in: from sim.kit import {0}.",
    r"global name '(say)'": "`{0}` belongs in a `say(...)` that has a line of its own.",
    r"global name '\w+'.*(?:list|dict|set)|reflected (?:list|set)": (
        "rules cannot read a list, dict or set from outside them. Make it a tuple of numbers or a numpy array. "
        "If it changes, put it in State."
    ),
    r"global name '(\w+)'": f"'{{0}}' cannot be compiled. {_ALLOWED}",
    r"Field '(\w+)' was not found|'record' object has no attribute '(\w+)'|attribute '(\w+)' of type Record": (
        "there is no field '{0}'. {near}Declare it in State."
    ),
    r"resolve setattr: \(Record.*\)\.(\w+) =": "there is no field '{0}'. {near}Declare it in State.",
    r"resolve setattr|Cannot cast .* to nestedarray|Can only insert|setting an array element": (
        "a field holds numbers. Set one place of an array as in s.a[0] = 1, and all of it as in s.a[:] = 0."
    ),
    r"(?:too many|not enough|missing|takes) [\w ]*argument": (
        "a function is called with the wrong number of arguments. Compare the call with its `def`."
    ),
    r"Cannot unify .*? for '([a-zA-Z]\w*)": "'{0}' holds one kind of thing here and another elsewhere. Use two names.",
    r"unify return type|got None|'NoneType'|[( ]none[,)]|OptionalType": (
        "a function must return a number here, on every path. Add a `return`."
    ),
    r"[gs]etitem\((?:int|float|bool)|index to scalar|not subscriptable|support item assignment": (
        "this is one number, so it takes no [index]. Declare it with array(...)."
    ),
    r"[gs]etitem\(.*, float64[,)]|only integers, slices|indices must be": "an index must be whole. Use // or int(...).",
    r"index \d{13,} is out of bounds": "a card, a word or a zone is no place in this array. Index it by a number.",
    r"index (-?\d+) is out of bounds for axis \d+ with size (\d+)": (
        "there is no place {0} in an array of {1}, whose places count from 0. Check the index, or enlarge the array."
    ),
    r"(?:list|tuple) index out of range": "there is no such place in this list or zone. Test its len(...) first.",
    r"could not (?:be )?broadcast|boolean index did not match": (
        "these arrays differ in length. One with a place for each player is as long as there are players."
    ),
    r"divide by zero|by zero|invalid value encountered in \w* ?divide": "it divides by 0. Test for that first.",
    r"unicode_type|Literal\[str\]|dtype\('<U|'str' and|and 'str'|concatenate str": (
        "text cannot be used here. Give each thing a number, as in ROLL, HOLD = 0, 1."
    ),
    r"[gs]etitem\(Record|attribute name must be string|'record' object does not support": (
        "the game takes no [index]. Name one of its fields, as in s.score[p]."
    ),
    r"(?:'(?:int|numpy.int64|Named)' object has no|Unknown) attribute '(\w+)'(?:$| of type (?:Literal.)?int)": (
        "only the game has fields, and a number, a card or a zone has no '.{0}'. "
        "Read a column as in s.cost[card], and move cards with `put`."
    ),
    r"(?:(?:ndarray|list|tuple)' object has no|Unknown) attribute '(\w+)'": "this has no '.{0}'. Is it misspelt?",
    r"object is not callable|No type info available for .* as a callable": (
        "something here is no function, so it takes no round brackets. An index goes in square ones, as in s.hand[p]."
    ),
    r"(?:int|bool|float)(?:64)?' (?:object is not iterable|has no len)|must be an iterable, not (?:numpy.)?int"
    r"|getiter with parameters \((?:Literal.)?(?:int|bool|float)|\blen\((?:Literal.)?(?:int|bool|float)": (
        "this is one number or one card, and no list. To count up to a number, write range(...)."
    ),
    r"values to unpack|cannot unpack|failed to unpack|wrong tuple length": (
        "there are not as many values here as there are names to take them."
    ),
    r"STORE_GLOBAL|readonly": "rules cannot change what lies outside them. Keep it in State.",
}


def _hint(said: str, names: Iterable[str]) -> str | None:
    for pattern, hint in _HINTS.items():
        if found := re.search(pattern, said):
            words = [word for word in found.groups() if word]
            meant = closest(words[0], names) if words else None
            if "no field" not in hint or meant != words[0]:
                return hint.format(*words, near=f"Did you mean '{meant}'? " if meant and meant != words[0] else "")
    return None


def _place(error: BaseException, sources: list["Source"]) -> Place:
    """The innermost line of the designer's that the error names."""
    paths = {source.path: source for source in sources}
    if isinstance(error, SyntaxError) and error.filename in paths:
        return paths[error.filename].place(error.lineno)
    frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    named = [
        (found.start(), path, int(found[1]))
        for path in paths
        for found in re.finditer(rf'(?:{re.escape(path.removeprefix("./"))})(?:", line | \()(\d+)', str(error))
    ]
    for path, line in [*(place[1:] for place in sorted(named)), *frames[::-1]]:
        if path in paths:
            return paths[path].place(line)
    return sources[0].place(None)


def _uses(name: str, is_field: bool, tree: ast.AST) -> Iterator[int]:
    """The lines that use a field; or a name, in a function that never gives it a value."""
    if is_field:
        yield from (node.lineno for node in ast.walk(tree) if isinstance(node, ast.Attribute) and node.attr == name)
    for scope in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef) and not is_field):
        found = [node for node in ast.walk(scope) if getattr(node, "id", getattr(node, "arg", "")) == name]
        if all(isinstance(getattr(node, "ctx", None), ast.Load) for node in found):
            yield from (node.lineno for node in found)  # type: ignore[attr-defined]


def _told_place(said: str, sources: list["Source"]) -> Place | None:
    """Where the error has no line of its own, but says enough to find one."""
    unknown = re.search(r"(name|Field) '(\w+)' (?:is not defined|was not found)", said)
    for source in sources:
        lines = [int(line) for line in re.findall(rf"\[{source.digest}:(\d+)\]", said)]
        if unknown or said.startswith("calls itself"):
            tree = ast.parse(source.text)
            functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
            if unknown:
                lines += _uses(unknown[2], unknown[1] == "Field", tree)
            lines += (node.lineno for node in functions if f"{len(node.name)}{node.name}B" in said)
        if lines:
            return source.place(min(lines))
    return None


def knows_its_line(error: BaseException) -> bool:
    return bool(re.search(_LINE_MARK, str(error)))


def mistake(error: BaseException, sources: list["Source"], fields: Iterable[str] = (), when: str = "") -> BadInput:
    sources = [*sources, *(source.game for source in sources if source.game)]
    sources += [file for source in sources for file in source.imports]
    place = _place(error, sources)
    said = re.sub(r"\x1b\[\d*m", "", str(error))
    if type(error) is KeyError and str(error.args[0]).isidentifier() and fields:
        said = f"Field {said} was not found in Record"  # Which is all that numba says of a write to one.
    if place.row is None or type(error).__module__.startswith("numba"):
        place = _told_place(said, sources) or place
    said = re.sub(_LINE_MARK, "", said)
    if isinstance(error, SyntaxError):
        return BadInput([Problem(place, f"this is not valid Python: {error.msg}.")])
    text = next(source.text for source in sources if source.path == place.source)
    defined = re.findall(r"^(?:def |class | *)(\w+)(?:\(| =|,)", text, re.MULTILINE)
    lines = text.splitlines()
    names = (
        [field for field in fields if field in text]
        if re.search("Record|'record'", said)
        else [*defined, *dir(builtins)]
    )
    compiling = type(error).__module__.startswith("numba")
    plain = f"{said} is not there" if type(error) is KeyError else said.rstrip(".") or "it fails"
    usual = f"this cannot be compiled. {_ALLOWED}" if compiling else f"{plain}."
    line = f"in {quoted(lines[place.row - 1])}, " if place.row and place.row <= len(lines) else ""
    return BadInput([Problem(place, f"{line}{_hint(said, names) or usual}{when}")])


def is_mistake(error: BaseException) -> bool:
    """Say whether an error is the designer's, rather than something already explained or a debugger's way out."""
    return not isinstance(error, BadInput) and type(error).__name__ != "BdbQuit"


@contextmanager
def explained(sources: list["Source"], fields: Iterable[str] = ()) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        if not sources or not is_mistake(error):
            raise
        raise mistake(error, sources, fields) from error
