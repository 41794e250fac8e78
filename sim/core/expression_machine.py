"""The stack machine that works out designers' conditions, amounts and scores inside a kernel."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np

from sim.compile.bits import call_back, rarely
from sim.compile.jit import routine, rule
from sim.compile.layout import Lasts, Seen, array, fields

MAX_CODE = 65536
MAX_STACK = 64
NO_PROGRAM = 0


class Op(IntEnum):
    END = 0
    NUMBER = 1
    READ = 2
    KEEP = 3
    NEGATE = 4
    AND = 5
    OR = 6
    ADD = 7
    SUBTRACT = 8
    MULTIPLY = 9
    DIVIDE = 10
    MIN = 11
    MAX = 12
    LESS = 13
    AT_MOST = 14
    MORE = 15
    AT_LEAST = 16
    EQUAL = 17
    UNEQUAL = 18
    CALL = 19


@fields(Lasts.MATCH, Seen.BY_NOBODY)
class Programs:
    """Postfix code, in few steps, since each step is a branch that cannot be predicted.

    AND and OR skip `op_arg` steps when the left side decides. A step of two operands with `op_inline` set has its
    right one in `op_number`. Any step with an `op_test` then compares its result with `op_bound`.
    CALL gives the top `op_feature` values, and the player `op_who`, to the callback in slot `op_arg`.
    """

    op = array(np.int8, MAX_CODE)
    op_inline = array(np.int8, MAX_CODE)
    op_feature = array(np.int8, MAX_CODE)
    op_who = array(np.int8, MAX_CODE)
    op_arg = array(np.int16, MAX_CODE)
    op_number = array(np.float64, MAX_CODE)
    op_test = array(np.int8, MAX_CODE)
    op_bound = array(np.float64, MAX_CODE)
    stack = array(np.float64, MAX_STACK + 1, lasts=Lasts.TURN)


@rule
def _compare(op: int, a: float, b: float) -> float:
    # Three bits for each comparison: whether it holds when a is less, equal and more.
    order = int(a >= b) + int(a > b)
    return float((0o526431 >> (3 * (op - Op.LESS) + order)) & 1)


@rule
def _combine(op: int, a: float, b: float) -> float:
    if op >= Op.LESS:
        return _compare(op, a, b)
    if op == Op.ADD:
        return a + b
    if op == Op.SUBTRACT:
        return a - b
    if op == Op.MULTIPLY:
        return a * b
    if op == Op.DIVIDE:
        return a / b if b != 0 else 0.0
    return min(a, b) if op == Op.MIN else max(a, b)


@rule
def is_constant(s: Programs, at: int) -> bool:
    return (s.op[at] == Op.NUMBER) & (s.op[at + 1] == Op.END) & (s.op_test[at] == 0)


def evaluator(read: Callable[[Any, int, int, int], float]) -> Callable[[Any, int], float]:
    """Build a game's `evaluate(s, program)` round its `read(s, feature, who, arg)`. Truth is 1 and falsehood 0."""

    @routine
    def evaluate(s: Any, at: int) -> float:
        top = 0.0
        depth = 0
        while s.op[at] != Op.END:
            op = s.op[at]
            test = s.op_test[at]
            bound = s.op_bound[at]
            if op == Op.READ or op == Op.NUMBER:
                s.stack[depth] = top
                depth += 1
                top = read(s, s.op_feature[at], s.op_who[at], s.op_arg[at]) if op == Op.READ else s.op_number[at]
            elif op == Op.KEEP:
                pass
            elif rarely(op == Op.CALL):
                s.stack[depth] = top
                depth -= s.op_feature[at] - 1
                top = call_back(s, s._callback_address[s.op_arg[at]], depth << 8 | s.op_who[at])
            elif op == Op.NEGATE:
                top = -top
            elif op == Op.AND or op == Op.OR:
                if (top != 0) == (op == Op.OR):
                    at += s.op_arg[at]
                else:
                    depth -= 1
                    top = s.stack[depth]
            elif s.op_inline[at]:
                top = _combine(op, top, s.op_number[at])
            else:
                depth -= 1
                top = _combine(op, s.stack[depth], top)
            tested = _compare(max(test, Op.LESS.value), top, bound)
            if test:
                top = tested
            at += 1
        return top

    return evaluate
