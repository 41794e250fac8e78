"""The decisions of a game that declares its strategies' lists. Following such a file is compiled into its kernel."""

from functools import cache
from typing import Any

from sim.bots.scripts import AS_SET, NO_LINE, line_finder, plain_conditions, ranker
from sim.compile.bits import bit, count_bits, lowest_bit, without_lowest_bit
from sim.compile.jit import python_rule, routine, rule
from sim.compile.unrolling import each, unrolled
from sim.core.dice import comes_up, take_refilling
from sim.core.expression_machine import NO_PROGRAM, evaluator
from sim.frontend.declarations.base_fields import COIN
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.words import number_of

_UNDECLARED = "Hint: `strategies(...)` does not list this question, or none of these moves."


def personal_words(game: Declared) -> list[str]:
    """Return the words that can be asked of any fighter."""
    assert game.strategies
    fields = [name for name in game.strategies.words if name in game.state and game.state[name].per_fighter]
    return fields + [name for name, fact in game.facts.items() if fact.__code__.co_argcount == 2]


def words_of(game: Declared) -> list[str]:
    """Return all its strategies' words. A word's place here is its feature."""
    assert game.strategies
    return list(dict.fromkeys([*personal_words(game), *game.strategies.words, *game.facts]))


def prefixes_of(game: Declared) -> list[str]:
    """Return what may stand before a word. With no `fighter()`, `other` is the next player's."""
    return [game.state[name].role or name for name in game.roles[1:]] if game.roles else ["other"]


@cache
def reading(game: Declared, withheld: frozenset[str] = frozenset()) -> Any:
    """Return `read(s, word, who)`, where `who` counts the prefixes from 1; and the same for a fighter by his number.

    The words that are `withheld` read as 0.
    """
    personal = personal_words(game)
    words = [(k, word) for k, word in enumerate(words_of(game)) if word not in withheld]
    facts = [(k, game.facts[word]) for k, word in words if word in game.facts]
    own_facts = [(k, fact) for k, fact in facts if k < len(personal)]
    shared_facts = [(k, fact) for k, fact in facts if k >= len(personal)]
    fields = [(k, "round_number" if word == "round" else word) for k, word in words if word not in game.facts]
    own_fields = [(k, name) for k, name in fields if k < len(personal)]
    shared_fields = [(k, name) for k, name in fields if k >= len(personal)]
    roles = list(enumerate(game.roles))

    @routine
    def read_of(s: Any, word: int, i: int) -> float:
        for k, name in each(own_fields):
            if word == k:
                return float(s[name][i])
        for k, fact in each(own_facts):
            if word == k:
                return 0.0 + fact(s, i)
        for k, name in each(shared_fields):
            if word == k:
                return float(s[name])
        for k, fact in each(shared_facts):
            if word == k:
                return 0.0 + fact(s)
        return 0.0

    read_of = unrolled(read_of)

    @rule
    def subject(s: Any, who: int) -> int:
        for k, name in each(roles):
            if who == k:
                return s[name]
        return s.first_fighter[s._me + who if s._me + who < s.players else 0]

    subject = unrolled(subject)

    @rule
    def read(s: Any, word: int, who: int, _: int) -> float:
        return read_of(s, word, subject(s, who))

    return unrolled(read), read_of


def _ranking(role: str, evaluate: Any) -> Any:
    @rule
    def score_of(s: Any, p: int, lines: int, line: int, fighter: int) -> float:
        s[role] = fighter
        return evaluate(s, s.line_amount[p, lines, line])

    keep_best = ranker(unrolled(score_of), AS_SET)

    @routine
    def best_of(s: Any, p: int, lines: int, fighters: int) -> int:
        """What is still tied after the scores is picked evenly."""
        best = keep_best(s, p, lines, fighters, 1)
        for _ in range(take_refilling(s, COIN, count_bits(best))):
            best = without_lowest_bit(best)
        return lowest_bit(best)

    return best_of


def following(game: Declared) -> Any:
    """Return `follow(s, p, question, moves)`, which gives the move of a player's strategy file."""
    assert game.strategies
    evaluate = evaluator(reading(game)[0])
    first_line = line_finder(plain_conditions(evaluate), comes_up, COIN)
    lists = [(number_of(name), lines, moves) for lines, (name, moves) in enumerate(game.strategies.lists.items())]
    scores = [(name, lines, _ranking(role, evaluate)) for name, lines, role in lists if isinstance(role, str)]
    rules = [
        (name, lines, words, list(enumerate(words)))
        for name, lines, moves in lists
        if not isinstance(moves, str) and (words := tuple(map(number_of, moves)))
    ]

    @routine
    def by_conditions(s: Any, p: int, lines: int, legal: int) -> int:
        line = first_line(s, p, lines, legal, 0)
        return lowest_bit(legal) if line == NO_LINE else s.line_action[p, lines, line]

    @rule
    def by_rules(s: Any, p: int, lines: int, legal: int) -> int:
        if not legal:
            raise ValueError(_UNDECLARED)
        first = s.line_action[p, lines, 0]
        is_plain = s.line_condition[p, lines, 0] == NO_PROGRAM and s.line_chance[p, lines, 0, 1] == 0
        return first if is_plain and (legal >> first) & 1 else by_conditions(s, p, lines, legal)

    @python_rule
    def follow(s: Any, p: int, question: int, moves: Any) -> int:
        s._me = p
        legal = 0
        for name, lines, words, places in each(rules):
            if question == name:
                for move in moves:
                    for place, word in each(places):
                        legal |= (move == word) << place
                return words[by_rules(s, p, lines, legal)]
        for name, lines, best_of in each(scores):
            if question == name:
                for move in moves:
                    legal |= bit(move)
                return best_of(s, p, lines, legal) if without_lowest_bit(legal) else lowest_bit(legal)
        raise ValueError(_UNDECLARED)

    return unrolled(follow)
