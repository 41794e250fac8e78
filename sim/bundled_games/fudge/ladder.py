"""Fudge's ladder in three languages, and the cells that hold a step of it."""

from pydantic import PlainValidator

from sim.base.errors import Mistake, closest, quoted
from sim.sheets.cell_types import Whole, whole_number, words

HIGHEST = 20
MAX_RATINGS = 20
# English, Ukrainian, Russian. The author's own word for -1 is "поганий", bad.
_RUNGS = {
    -3: "terrible жахливий ужасный",
    -2: "poor кепський слабкий плохой слабый",
    -1: "mediocre bad посередній поганий посредственный",
    0: "fair нормальний середній пристойний нормальный средний",
    1: "good добрий хороший гарний",
    2: "great відмінний чудовий отличный",
    3: "superb супер неперевершений превосходный великолепный",
}
_ENDINGS = "аеєийіоыья"


def _stem(word: str) -> str:
    """An adjective of any gender or number, and its adverb, are one word."""
    return word.casefold().rstrip(_ENDINGS)


_STEPS = {_stem(word): step for step, names in _RUNGS.items() for word in names.split()}


def step_of(value: object) -> int:
    if not (text := str(value))[:1].isalpha():
        return whole_number(text, -HIGHEST, HIGHEST)
    if _stem(text) not in _STEPS:
        guess = closest(text, " ".join(_RUNGS.values()).split())
        fix = f"Did you mean '{guess}'?" if guess else "Write a number, or a word from terrible to superb."
        raise Mistake(f"{quoted(text)} is not on the ladder. {fix}")
    return _STEPS[_stem(text)]


def _ratings(value: object) -> tuple[int, ...]:
    if len(ratings := words(value)) > MAX_RATINGS:
        raise Mistake(f"it has {len(ratings)} ratings, and the limit is {MAX_RATINGS}. Take some out.")
    return tuple(map(step_of, ratings))


def named(step: int) -> str:
    return f"{_RUNGS[step].split()[0].capitalize()} ({step:+})" if step in _RUNGS else f"{step:+}"


STEP = Whole(step_of, low=-HIGHEST, high=HIGHEST)
RATINGS = PlainValidator(_ratings)
