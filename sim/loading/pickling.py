"""Pickling a match, and so the results that hold one. It carries its cards, bots and rules, and needs no file."""

import copyreg
import io
import pickle
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.base.errors import Problems
from sim.contract.game import Game, Match
from sim.frontend.python.source import Source
from sim.loading.registry import find_game


def allow_pickling(match: Match) -> None:
    """Teach pickle to take this kind of match apart.

    `Match` cannot do this itself, since its layer cannot find a game.
    """
    copyreg.pickle(type(match), _taken_apart)


def _parts_of(game: Game) -> list[Any]:
    """What cards and settings refer to. A designer's game makes these as it is read, so pickle cannot import them."""
    return [game.schema.settings, *game.schema.tables, *(spec.model for spec in game.schema.tables)]


def _taken_apart(match: Match) -> tuple[Any, ...]:
    game = match.game
    packed = io.BytesIO()
    numbers = {id(part): number for number, part in enumerate(_parts_of(game))}

    class Packer(pickle.Pickler):
        def persistent_id(self, value: Any) -> int | None:
            return numbers.get(id(value))

    Packer(packed).dump((game.kept, match.content, match.players, match.chosen, match.doubts))
    return _put_together, (game.name, game.source, game.address, game.home, packed.getvalue())


def _put_together(name: str, source: Source | None, address: str, home: Path | None, packed: bytes) -> Match:
    from sim.kit.game import game_of

    game = game_of(source, name, address, home) if source else find_game(name)

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, number: int) -> Any:
            return _parts_of(game)[number]

    kept, content, players, chosen, doubts = Unpacker(io.BytesIO(packed)).load()
    match = game.match(replace(game, address=address, kept=kept), content, players, problems := Problems())
    match.check_seating(problems)
    problems.raise_any()
    match.chosen = chosen
    match.doubts = doubts
    allow_pickling(match)
    return match
