"""Reading a cell that holds a cost in several resources, and writing another cost in the same style."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import PlainValidator

from sim.base.errors import Mistake, hint, quoted
from sim.sheets.cell_types import is_blank

GENERIC = "generic"  # The part of a cost that any resource can pay.
_TOKEN = re.compile(r"[0-9]+|[^\W\d_]+(?:['-][^\W\d_]+)*|\S")
_EXAMPLES = "Write it as in '2 wood, 1 stone'."


@dataclass(frozen=True)
class Resources:
    """A column's resources, in order. Each has a letter, or an empty one. `most` is the most of each in a cost."""

    names: tuple[str, ...]
    letters: tuple[str, ...]
    has_generic: bool
    most: int

    @property
    def parts(self) -> tuple[str, ...]:
        return (*self.names, GENERIC) if self.has_generic else self.names

    def amounts(self, cell: str) -> list[int]:
        """Return how much of each part a cell asks for."""
        found = dict.fromkeys(self.parts, 0)
        text = cell.casefold().strip()
        if not (is_blank(text) or text == "free"):
            for group in re.split(r"[,;+&\n{}]|\band\b", text):
                for part, count in self._counted(group.strip(), cell):
                    found[part] += count
        for part in (part for part in found if found[part] > self.most):
            raise Mistake(f"{quoted(cell)} has more than {self.most} {part}. To allow that, give the column `most`.")
        return list(found.values())

    def _named(self, word: str) -> list[str]:
        """Return the resource that a word names, or those that its letters stand for."""
        names = {f"{name.casefold()}{ending}": name for ending in ("es", "s", "") for name in self.parts}
        letters = {letter.casefold(): name for letter, name in zip(self.letters, self.names, strict=True)}
        if word in names:
            return [names[word]]
        if all(letter in letters for letter in word):
            return [letters[letter] for letter in word]
        raise Mistake(f"{quoted(word)} is no resource of this column. {hint(word, self.names)}")

    def _counted(self, group: str, cell: str) -> Iterator[tuple[str, int]]:
        """Read what stands between two commas."""
        plain = re.sub(r"[:=×*$]|(?<=\d) ?x(?= )|(?<= )x ?(?=\d)", " ", group)
        tokens = _TOKEN.findall(plain)
        if any(len(token) > 6 for token in tokens if token.isdecimal()):
            raise Mistake(f"{quoted(cell)} has a number that is too large. The limit is {self.most}.")
        if len(tokens) == 1 and tokens[0].isdecimal():
            yield self._bare_number(int(tokens[0]), cell)
            return
        counts = [token.isdecimal() for token in tokens]
        if self.has_generic and any(counts) and plain == group and self._has_letters(tokens):
            if not re.fullmatch(r"[0-9]+[^\W\d_]+", group):
                raise Mistake(f"{quoted(cell)} could count a resource, or be generic. Write it as 2G, or as 'G: 2'.")
            yield GENERIC, int(tokens.pop(0))
        elif any(counts) and not counts[0]:
            if not counts[-1]:
                raise Mistake(f"{quoted(cell)} does not show what its number counts. {_EXAMPLES}")
            tokens.reverse()
        yield from self._with_counts(tokens, cell)

    def _has_letters(self, tokens: list[str]) -> bool:
        names = tuple(name.casefold() for name in self.parts if len(name) > 1)
        return any(not token.isdecimal() and not token.startswith(names) for token in tokens)

    def _with_counts(self, tokens: list[str], cell: str) -> Iterator[tuple[str, int]]:
        """Each number counts the resource after it."""
        count = None
        for place, token in enumerate(tokens, 1):
            if not token.isdecimal():
                parts = self._named(token)
                if count is not None and parts[1:]:
                    raise Mistake(f"in {quoted(cell)}, is {count} generic? If so, give the column generic=True.")
                yield from ((part, 1 if count is None else count) for part in parts)
                count = None
            elif count is not None or place == len(tokens):
                raise Mistake(f"{quoted(cell)} does not show what its number counts. {_EXAMPLES}")
            else:
                count = int(token)

    def _bare_number(self, count: int, cell: str) -> tuple[str, int]:
        if count and not self.has_generic and self.names[1:]:
            fix = "If any will do, give the column generic=True."
            raise Mistake(f"{quoted(cell)} does not say which resource. {_EXAMPLES} {fix}")
        return self.parts[-1], count

    def text(self, amounts: Sequence[int]) -> str:
        """Write a cost in the one way in which results show it."""
        return ", ".join(f"{count} {part}" for part, count in zip(self.parts, amounts, strict=True) if count)

    def _styles(self, amounts: Sequence[int]) -> Iterator[str]:
        generic = [str(amounts[-1])] if self.has_generic and amounts[-1] else []
        for spellings in ([name.capitalize() for name in self.names], self.letters):
            pairs = [(spelt or name, n) for spelt, name, n in zip(spellings, self.names, amounts, strict=False) if n]
            each = [spelt for spelt, count in pairs for _ in range(count)]
            yield "".join(f"{{{one}}}" for one in generic + each)
            yield ", ".join(generic + [f"{count} {spelt}" for spelt, count in pairs])
            yield ", ".join(generic + [f"{spelt}: {count}" for spelt, count in pairs])
            yield ", ".join(generic + each)
            yield "".join(generic + each)
            yield " ".join(generic + [f"{count}{spelt}" for spelt, count in pairs])

    def rewritten(self, cell: str, amounts: Sequence[int]) -> str:
        """Write other amounts in the style of this cell, if it has one of the usual styles."""
        styles = zip(self._styles(self.amounts(cell)), self._styles(amounts), strict=True)
        alike = [new for old, new in styles if sorted(old.casefold()) == sorted(cell.casefold().strip())]
        return next((new for new in alike if new and self._reads_as(new, amounts)), self.text(amounts) or "0")

    def _reads_as(self, cell: str, amounts: Sequence[int]) -> bool:
        try:
            return self.amounts(cell) == list(amounts)
        except Mistake:
            return False


@dataclass(frozen=True)
class Cost(PlainValidator):
    """Keeps its resources, for commands that search among a card's costs."""

    resources: Resources | None = None
