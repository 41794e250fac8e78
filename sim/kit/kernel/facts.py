"""Which of a game's facts a bot may be told, and of whom."""

from dataclasses import replace
from functools import cache

from sim.base.errors import Mistake, Problem, quoted
from sim.compile.layout import Seen
from sim.frontend.checking.bot_checks import faults_of_bot
from sim.frontend.declarations.declared_game import Declared


@cache
def faults_of_fact(game: Declared, name: str) -> list[Problem]:
    """Return what stops a strategy from reading this word, if it is a fact, even of its own player."""
    return faults_of_bot(name, game.facts[name], game, "strategy's word") if name in game.facts else []


@cache
def secret_in(game: Declared, name: str) -> str:
    """Return a field that this fact reads and that only its owner sees; or nothing."""
    for field, held in game.state.items():
        if held.seen is Seen.BY_OWNER:
            to_others = replace(game, state=game.state | {field: replace(held, seen=Seen.BY_NOBODY)})
            if faults_of_fact(to_others, name) != faults_of_fact(game, name):
                return field
    return ""


def check_asking_of_another(game: Declared, word: str) -> None:
    """Raise `Mistake` if a strategy may read this word only of its own player."""
    if field := secret_in(game, word):
        fault = f"{quoted(word)} reads {quoted(field)}, which only its owner sees"
        raise Mistake(f"{fault}, so a strategy cannot ask it of another. Write just '{word}', or take it out.")
