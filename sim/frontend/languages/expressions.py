"""Conditions, amounts and scores as postfix steps, and laying them out for the kernel's stack machine."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from sim.base.errors import Mistake, refusal
from sim.core.expression_machine import MAX_CODE, MAX_STACK, NO_PROGRAM, Op
from sim.frontend.python.callbacks import Callback, slot_for

_COMPARISONS = {Op.LESS, Op.AT_MOST, Op.MORE, Op.AT_LEAST, Op.EQUAL, Op.UNEQUAL}


@dataclass(frozen=True)
class Step:
    """A READ carries the designer's `word`, what it `needs` to mean anything, and perhaps a `label` to look up."""

    op: Op
    number: Fraction | None = None
    test: tuple[Op, Fraction] | None = None
    feature: int = 0
    who: int = 0
    arg: int = 0
    word: str = ""
    label: str = ""
    needs: frozenset[str] = frozenset()
    callback: Callback | None = None


@dataclass(frozen=True)
class Expression:
    """A condition or an amount, as postfix steps.

    `requires` has features that must be true, or false, for the whole to hold.
    """

    steps: tuple[Step, ...]
    is_truth: bool = False
    depth: int = 1
    ends_in_jump: bool = False
    requires: frozenset[tuple[int, bool]] = frozenset()

    def __hash__(self) -> int:
        """Fractions are slow to hash, and packing a deck looks up every expression."""
        return hash(
            tuple((step.op, step.feature, step.arg, step.number and step.number.numerator) for step in self.steps)
        )

    @property
    def constant(self) -> Fraction | None:
        return self.steps[0].number if len(self.steps) == 1 and not self.is_truth else None

    @property
    def reads(self) -> list[Step]:
        return [step for step in self.steps if step.op == Op.READ]

    def with_reads(self, change: Callable[[Step], Step]) -> "Expression":
        return replace(self, steps=tuple(change(step) if step.op == Op.READ else step for step in self.steps))


def constant(value: Fraction | int) -> Expression:
    return Expression((Step(Op.NUMBER, Fraction(value)),))


def negative(operand: Expression) -> Expression:
    if operand.constant is not None:
        return constant(-operand.constant)
    return Expression((*operand.steps, Step(Op.NEGATE)), False, operand.depth)


def denial(operand: Expression) -> Expression:
    flipped = frozenset((feature, not truth) for feature, truth in operand.requires if len(operand.steps) == 1)
    return replace(binary(Op.EQUAL, operand, constant(0)), requires=flipped)


def binary(op: Op, left: Expression, right: Expression) -> Expression:
    if op in (Op.AND, Op.OR):
        left = _truth(left)
        right = _truth(right)
        steps = (*left.steps, Step(op, arg=len(right.steps)), *right.steps)
        requires = left.requires | right.requires if op == Op.AND else frozenset()
        return Expression(steps, True, max(left.depth, right.depth), True, requires)
    if right.constant is not None and op in _COMPARISONS:
        # The test rides on the last step, unless that has one already or may be jumped over.
        *head, last = (*left.steps, Step(Op.KEEP)) if left.steps[-1].test or left.ends_in_jump else left.steps
        return Expression((*head, replace(last, test=(op, right.constant))), True, left.depth)
    if right.constant is not None:
        if op == Op.DIVIDE and right.constant == 0:
            raise Mistake("it divides by 0. Change the number.")
        return Expression((*left.steps, Step(op, right.constant)), False, left.depth)
    if (depth := max(left.depth, right.depth + 1)) > MAX_STACK:
        raise Mistake(f"it nests more than {MAX_STACK} deep. Write it with fewer brackets.")
    return Expression((*left.steps, *right.steps, Step(op)), op in _COMPARISONS, depth)


def call(callback: Callback, given: list[Expression]) -> Expression:
    given = given or [constant(0)]
    if (depth := max(i + one.depth for i, one in enumerate(given))) > MAX_STACK:
        raise Mistake(f"it takes more than {MAX_STACK} words, with their brackets. Take some out.")
    steps = (step for one in given for step in one.steps)
    return Expression((*steps, Step(Op.CALL, feature=len(given), callback=callback)), False, depth)


def _truth(value: Expression) -> Expression:
    return value if value.is_truth else binary(Op.UNEQUAL, value, constant(0))


def as_weights(expression: Expression) -> dict[tuple[int, int], Fraction] | None:
    """The weight of each (feature, who), if the expression is a plain weighted sum. Its constant term is dropped."""
    one = (-1, -1)
    stack: list[dict[tuple[int, int], Fraction]] = []
    for step in expression.steps:
        if step.test:
            return None
        if step.number is not None:
            stack.append({one: step.number})
        if step.op == Op.READ:
            stack.append({(step.feature, step.who): Fraction(1)})
        elif step.op == Op.NEGATE:
            stack.append({key: -weight for key, weight in stack.pop().items()})
        elif step.op in (Op.ADD, Op.SUBTRACT):
            b = stack.pop()
            a = stack.pop()
            sign = 1 if step.op == Op.ADD else -1
            stack.append({key: a.get(key, Fraction(0)) + sign * b.get(key, 0) for key in a | b})
        elif step.op == Op.MULTIPLY and {one} in (stack[-1].keys(), stack[-2].keys()):
            b = stack.pop()
            a = stack.pop()
            terms, factor = (a, b[one]) if b.keys() == {one} else (b, a[one])
            stack.append({key: weight * factor for key, weight in terms.items()})
        elif step.op != Op.NUMBER:
            return None
    return {key: weight for key, weight in stack[0].items() if key != one}


class Assembler:
    """Writes expressions into a record's `Programs` fields, each distinct one once."""

    def __init__(self, record: Any) -> None:
        self._record = record
        self._next = NO_PROGRAM + 1
        self._placed: dict[Expression, int] = {}

    def place(self, expression: Expression | None, player: int = 0) -> int:
        if expression is None:
            return NO_PROGRAM
        if any(step.callback for step in expression.steps):
            expression = replace(expression, steps=tuple(self._linked(step, player) for step in expression.steps))
        if (place := self._placed.get(expression)) is None:
            if self._next + len(expression.steps) >= MAX_CODE:
                raise refusal(
                    "cards and strategies",
                    f"the conditions and amounts come to more than {MAX_CODE} steps. Simplify some.",
                )
            self._placed[expression] = place = self._next
            for step in (*expression.steps, Step(Op.END)):
                self._write(step)
        return place

    def _linked(self, step: Step, player: int) -> Step:
        return replace(step, who=player, arg=slot_for(self._record, step.callback)) if step.callback else step

    def _write(self, step: Step) -> None:
        s = self._record
        i = self._next
        # numpy takes long over an enum.
        s.op[i] = int(step.op)
        s.op_inline[i] = step.number is not None
        s.op_number[i] = float(step.number or 0)
        s.op_feature[i] = int(step.feature)
        s.op_who[i] = int(step.who)
        s.op_arg[i] = int(step.arg)
        s.op_test[i], s.op_bound[i] = (int(step.test[0]), float(step.test[1])) if step.test else (0, 0)
        self._next += 1
