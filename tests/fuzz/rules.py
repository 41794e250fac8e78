"""`python -m tests.fuzz.rules [COUNT] [--first NUMBER] [--compiled]` makes a designer's slips in the example games.

A case is made from its number alone. It ends in a game that is played and told, or in a clear refusal with its line.
"""

import argparse
import ast
import faulthandler
import multiprocessing
import re
import shutil
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, nullcontext
from functools import partial
from pathlib import Path
from random import Random
from unittest.mock import patch

import sim
from sim import kit
from sim.base.notices import told_to
from sim.frontend import python_files
from tests.helpers import EXAMPLES

PATIENCE = 300  # Seconds, enough to compile a kernel.
ROUNDS = 4
_CASES_A_PROCESS = 250  # A process keeps every game that it has read.
_VALUES = (
    "0",
    "-1",
    "99",
    "1.5",
    "True",
    "None",
    '""',
    '"gold"',
    "[]",
    "()",
    "{}",
    "(1, 2)",
    "[0, 1]",
    "s",
    "p",
    "...",
)
_FORMS = ("{}[p]", "{}[0]", "{}[1:]", "{}()", "{}(s)", "[{}]", "({},)", "len({})", "s.{}", "{}.value", '"{}"', "not {}")
_FORMS += ("{} + 1", "{} / 2", "*{}", "sum({})", "max({})", "{} == 1", "{} or 0", "{}.pop()", "{}[p, 0]", "str({})")
_SIGNS = ("=", "==", "+=", "-=", "!=", "<", ">=", "+", "-", "*", "/", "//", "%", "and", "or", "in", "is", ",", ".", ":")
_SIGN = "|".join(rf"\b{sign}\b" if sign.isalpha() else re.escape(sign) for sign in sorted(_SIGNS, key=len)[::-1])
# Our own names and numbers, and Python's words for its insides.
_NOT_FOR_DESIGNERS = re.compile(r"__\w+__|(?<![\w'])_[a-z]|\d{13}|object at 0x|<locals>|ufunc|numpy\.|dtype")


def _span(text, node):
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    return starts[node.lineno - 1] + node.col_offset, starts[node.end_lineno - 1] + node.end_col_offset


def _written(text, node):
    return text[slice(*_span(text, node))]


def _replaced(text, span, new):
    return text[: span[0]] + new + text[span[1] :]


def _nodes(text, kinds):
    """All but the docstrings, and the parts of f-strings, whose places depend on the version of Python."""
    nodes = list(ast.walk(ast.parse(text)))
    skipped = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in list(ast.walk(node))[1:]}
    skipped |= {node.value for node in nodes if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)}
    return [node for node in nodes if isinstance(node, kinds) and node not in skipped]


def _of_a_word(rng, text):
    words = list(re.finditer(r"[A-Za-z]\w*", re.sub(r'""".*?"""', lambda found: " " * len(found[0]), text, flags=re.S)))
    found = rng.choice(words)
    word = found[0]
    at = rng.randrange(len(word))
    others = (word[:at] + word[at + 1 :], word + "s", word.swapcase(), rng.choice(words)[0], rng.choice(kit.__all__))
    return _replaced(text, found.span(), rng.choice(others))


def _of_a_sign(rng, text):
    found = rng.choice(list(re.finditer(rf'{_SIGN}|[()\[\]"@]', text)))
    return _replaced(text, found.span(), rng.choice([*_SIGNS, "", "“"]))


def _of_a_line(rng, text):
    lines = text.splitlines(True)
    at, other = rng.sample([place for place, line in enumerate(lines) if line.strip()], 2)
    line = lines[at]
    indent = line[: -len(line.lstrip())]
    pasted = indent + lines[other].lstrip()
    lines[at] = rng.choice(["", "", line * 2, "    " + line, line.removeprefix("    "), pasted, pasted + line])
    return "".join(lines)


def _of_a_block(rng, text):
    node = rng.choice(_nodes(text, ast.stmt))
    others = ("pass", "return", _written(text, node).replace("if ", "while ", 1), _written(text, node).split(" = ")[-1])
    return _replaced(text, _span(text, node), rng.choice(others))


def _of_a_value(rng, text):
    nodes = _nodes(text, ast.expr)
    node = rng.choice(nodes)
    parts = [part for part in ast.iter_child_nodes(node) if part in nodes] or nodes
    others = (
        rng.choice(_VALUES),
        rng.choice(_FORMS).format(_written(text, node)),
        _written(text, rng.choice(parts)),
        _written(text, rng.choice(nodes)),
    )
    return _replaced(text, _span(text, node), rng.choice(others))


def _of_arguments(rng, text):
    call = rng.choice([node for node in _nodes(text, ast.Call) if node.args])
    given = [_written(text, one) for one in (*call.args, *call.keywords)]
    at = rng.randrange(len(given))
    one = given.pop(at)
    name = rng.choice(["s", "p", "moves", "zone", "card", "count", "to", "key"])
    given[at:at] = rng.choice([[], [], [one, one], [f"{name}={one}"]])
    if rng.random() < 0.3:
        given.insert(rng.randint(0, len(given)), one)
    return _replaced(text, _span(text, call), f"{_written(text, call.func)}({', '.join(given)})")


_SLIPS = (_of_a_word, _of_a_sign, _of_a_line, _of_a_block, _of_a_value, _of_a_value, _of_a_value, _of_arguments)


def slipped(number):
    """Return an example's path, and its text with a slip. It is made ASCII, since syntax trees count in bytes."""
    path = Path(EXAMPLES[number % len(EXAMPLES)])
    rng = Random(number)
    return path, rng.choice(_SLIPS)(rng, path.read_text("utf-8").encode("ascii", "replace").decode())


def assert_clear(error, name, text):
    """Each fault has its file and line, is a sentence of a readable length, and has nothing of our insides."""
    assert error.problems
    for problem in error.problems:
        assert problem.place.source.endswith((name, ".csv")), problem
        assert problem.place.row or "is no game" in problem.message, problem
        assert problem.message.endswith((".", "?")) or "Its header:" in problem.message, problem
        assert len(str(problem)) < 1000, problem
        assert all(found in text for found in _NOT_FOR_DESIGNERS.findall(problem.message)), problem


def _outcome(number, is_compiled):
    path, text = slipped(number)
    Path(path.name).write_text(text, "utf-8")
    if (cards := path.parent / "cards" / path.stem).exists():
        shutil.copytree(cards, Path("cards", path.stem), dirs_exist_ok=True)
    try:
        with nullcontext() if is_compiled else kit.no_jit():
            sim.run(path.name, 1, set={"max_rounds": ROUNDS}, seed=number)
            sim.replay(path.name, 0, set={"max_rounds": ROUNDS}, seed=number)
    except sim.BadInput as error:
        assert_clear(error, path.name, text)
        return "refused"
    return "played"


def run_case(number, is_compiled=False):
    """Run one in the folder here. A hang ends the process, since nothing can stop a kernel."""
    faulthandler.dump_traceback_later(PATIENCE, exit=True, file=sys.__stderr__)
    try:
        # Plain Python would take a minute to come to the real limit of an endless loop.
        with told_to(lambda text: None), patch.object(python_files, "MAX_LOOPS", 1000):
            return _outcome(number, is_compiled)
    except Exception as error:
        error.add_note(f"To rerun it alone: python -m tests.fuzz.rules 1 --first {number}{' --compiled' * is_compiled}")
        raise
    finally:
        faulthandler.cancel_dump_traceback_later()


def _reported(number, is_compiled):
    warnings.simplefilter("ignore", SyntaxWarning)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        try:
            return run_case(number, is_compiled)
        except Exception as error:
            path, text = slipped(number)
            new = [line for line in text.splitlines(True) if line not in path.read_text("utf-8").splitlines(True)]
            print(f"{path.name}:\n", *new, *traceback.format_exception(error, limit=-2, chain=False), flush=True)
            return "FAILED"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=5000)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--compiled", action="store_true", help="compile each game, which takes seconds")
    options = parser.parse_args()
    numbers = range(options.first, options.first + options.count)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        counts = Counter(
            pool.map(partial(_reported, is_compiled=options.compiled), numbers, chunksize=_CASES_A_PROCESS)
        )
    print(", ".join(f"{count:,} {outcome}" for outcome, count in sorted(counts.items())))
    return int("FAILED" in counts)


if __name__ == "__main__":
    sys.exit(main())
