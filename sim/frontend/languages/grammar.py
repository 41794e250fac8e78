"""What the small languages share: arithmetic, `if` and chance clauses, and errors that point at the word."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import lark
from lark import Lark, Token, Transformer, UnexpectedInput, v_args
from lark.lexer import PatternRE, PatternStr, TerminalDef

from sim.base.errors import Mistake, closest, quoted
from sim.base.files import cache_folder
from sim.base.hashing import digest
from sim.core.expression_machine import Op
from sim.frontend.languages.expressions import Expression, binary, constant, denial, negative
from sim.sheets.cell_types import ID_PATTERN

MAX_LENGTH = 1000
MAX_NUMBER = 1_000_000
MAX_SIDES = 1000

# A game adds `value`, and its own start rules.
_WORD_ENDS = r"(?![^\W\d]|-[^\W\d])"
_SHARED = rf"""
condition: "if" expression
chance: "on" NUMBER "in" NUMBER

?expression: both | expression "or" both -> either
?both: truth | both "and" truth
?truth: comparison | "not" truth -> denied
!?comparison: sum | sum ("<" | "<=" | ">" | ">=" | "=" | "==" | "!=" | "<>") sum -> infix
!?sum: product | sum ("+" | "-") product -> infix
!?product: factor | product ("*" | "/") factor -> infix
?factor: number | value | extreme | "(" expression ")" | "-" factor -> negated
!extreme: ("min" | "max") "(" expression "," expression ")"
number: NUMBER

NUMBER: /[0-9]+(\.[0-9]+)?/
LABEL.-1: /{ID_PATTERN}/
%ignore /\s+/
"""
_INFIX = {
    "+": Op.ADD, "-": Op.SUBTRACT, "*": Op.MULTIPLY, "/": Op.DIVIDE, "<": Op.LESS, "<=": Op.AT_MOST, ">": Op.MORE,
    ">=": Op.AT_LEAST, "=": Op.EQUAL, "==": Op.EQUAL, "!=": Op.UNEQUAL, "<>": Op.UNEQUAL,
}  # fmt: skip
# What word processors and spreadsheets make of plain signs.
_SIGNS = str.maketrans({"−": "-", "–": "-", "’": "'", "‘": "'", "×": "*", "≥": ">=", "≤": "<=", "≠": "!="})
_DESCRIBED = {"NUMBER": "a number", "LABEL": "a tag or an id"}


@dataclass(frozen=True)
class Chance:
    hits: int
    out_of: int


def words_and_signs(texts: Iterable[str]) -> int:
    """What it would cost to parse them, which is slow enough to be checked first."""
    return sum(len(re.findall(r"\w+|\S", text)) for text in set(texts) if len(text) <= MAX_LENGTH)


def _joined(op: Op, left: Expression, right: Expression) -> Expression:
    if left.constant is not None or right.constant is not None:
        raise Mistake(f"a number alone beside '{op.name.lower()}' tests nothing. Write both out: 'a = 1 or a = 2'.")
    return binary(op, left, right)


@v_args(inline=True)
class Arithmetic(Transformer[Token, Any]):
    def number(self, token: Token) -> Expression:
        if len(token) > 20 or Fraction(token) > MAX_NUMBER:
            raise Mistake(f"{quoted(token)} is too long or too large. The limit is {MAX_NUMBER}.")
        return constant(Fraction(token))

    def infix(self, left: Expression, sign: Token, right: Expression) -> Expression:
        return binary(_INFIX[sign], left, right)

    def either(self, left: Expression, right: Expression) -> Expression:
        return _joined(Op.OR, left, right)

    def both(self, left: Expression, right: Expression) -> Expression:
        return _joined(Op.AND, left, right)

    def denied(self, operand: Expression) -> Expression:
        return denial(operand)

    def negated(self, operand: Expression) -> Expression:
        return negative(operand)

    def extreme(
        self, name: Token, _open: Token, a: Expression, _comma: Token, b: Expression, _close: Token
    ) -> Expression:
        return binary(Op[name.upper()], a, b)

    def condition(self, expression: Expression) -> Expression:
        return expression

    def chance(self, hits: Token, out_of: Token) -> Chance:
        if not (hits.isdigit() and out_of.isdigit() and 1 <= int(hits) <= int(out_of) <= MAX_SIDES):
            raise Mistake(f"'{hits} in {out_of}' is no chance. Use whole numbers to {MAX_SIDES}, as in '1 in 3'.")
        return Chance(int(hits), int(out_of))


def _as_whole_word(terminal: TerminalDef) -> None:
    if isinstance(terminal.pattern, PatternStr) and terminal.pattern.value[-1].isalpha():
        terminal.pattern = PatternRE(terminal.pattern.value + _WORD_ENDS)


def _parser_of(grammar: str, starts: list[str], **options: Any) -> Lark:
    """Build a grammar's parser. Its tables are cached, since building them would be a fifth of a small run."""
    key = digest(repr((grammar, starts, _WORD_ENDS, lark.__version__, sys.version)), 24)
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
    cache = str(cache_folder() / f"{key}.grammar")
    return Lark(grammar, start=starts, parser="lalr", edit_terminals=_as_whole_word, cache=cache, **options)


class Language:
    def __init__(
        self,
        rules: str,
        starts: list[str],
        builder: Arithmetic,
        checks: Mapping[str, Callable[[Token], Token]],
        openers: Mapping[str, tuple[str, ...]],
    ) -> None:
        """Build a language from its rules.

        `checks` vet a terminal as soon as it is read. `openers` are the words with which a terminal may begin.
        """
        self._words = {name: (text,) for name, text in _DESCRIBED.items()} | dict(openers)
        self.parse = lru_cache(4096)(self._parse)  # An analysis reads the same deck many times over.
        self._parser = _parser_of(_SHARED + rules, starts, transformer=builder, lexer_callbacks=checks)
        for terminal in self._parser.terminals:
            if terminal.pattern.type == "str" or terminal.pattern.value.endswith(_WORD_ENDS):
                self._words[terminal.name] = (terminal.pattern.value.removesuffix(_WORD_ENDS),)

    def _parse(self, text: str, start: str) -> Any:
        if len(text) > MAX_LENGTH:
            raise Mistake(f"it is longer than {MAX_LENGTH} characters. Split it up.")
        text = text.translate(_SIGNS).casefold().strip().removesuffix(".")
        try:
            return self._parser.parse(text, start=start)
        except UnexpectedInput as error:
            raise Mistake(self._explain(text, error)) from None

    def _explain(self, text: str, error: Any) -> str:
        names = getattr(error, "expected", None) or getattr(error, "allowed", None) or ()
        expected = sorted({word for name in names for word in self._words.get(name, ())})
        ended = getattr(error, "token", None) is not None and error.token.type == "$END"
        # Signs can follow almost anything, so they are the least help.
        expected.sort(key=lambda word: not (word[-1].isalpha() or word in ":,"))
        listed = ", ".join(word if word.startswith("a ") else f"'{word}'" for word in expected[:14])
        choices = f"Next could come {listed}{' and others' if len(expected) > 14 else ''}."
        if ended:
            return f"it stops too soon. {choices}"
        found = re.match(r"\w+(-\w+)*|\S", text[error.pos_in_stream :])
        word = found[0] if found else text
        if not expected or (word == "if" and "if" not in expected and ":" not in text[error.pos_in_stream :]):
            choices = "The line should end before it; a condition goes first, as in 'if round = 1: ...'."
        if "-" in word and word.partition("-")[0] in expected:
            return f"{quoted(word)} is not understood. Did you mean '{word.replace('-', ' - ')}'?"
        guess = closest(word, [w for w in expected if not w.startswith("a ")])
        return f"{quoted(word)} is not understood. " + (f"Did you mean '{guess}'?" if guess else choices)
