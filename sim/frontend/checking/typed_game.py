"""A designer's game with the types of its code, and its files rewritten by those."""

import ast
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from sim.base.errors import BadInput
from sim.frontend.checking.call_checks import faults_of_calls
from sim.frontend.checking.game_file import bots_in, declarations_in
from sim.frontend.checking.open_rolls import OpenRolls, open_rolls
from sim.frontend.checking.type_checks import Fault, misused_helpers, type_faults, unlike_purses
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.inference.changes import Reach, reach_of_effects, unrecorded_columns
from sim.frontend.inference.flow import Flow
from sim.frontend.inference.kinds import naming_of, type_of
from sim.frontend.python.source import Source
from sim.frontend.python_files import modules_of
from sim.frontend.rewriting.field_syntax import TypedRewriter
from sim.frontend.rewriting.lasting_syntax import note_changes
from sim.frontend.rewriting.move_syntax import with_packed_moves
from sim.frontend.rewriting.plain_syntax import simplified


class Typed(NamedTuple):
    """A game, or a bot's own file, with the types of its code. `trees` are its files, rewritten by those."""

    game: Declared
    flow: Flow
    faults: tuple[Fault, ...]
    rolls: OpenRolls
    namings: tuple[Any, ...]  # The classes whose members are shown by name.
    trees: dict[Source, ast.Module]
    effects: list[Reach]


def _with_players_arrays(game: Declared, flow: Flow) -> Declared:
    """Settle which arrays have a row for each player, where that is not declared."""
    state = dict(game.state)
    for name, held in state.items():
        if held.each_player is None:
            is_by_player = name in game.curves or flow.is_indexed_by_player(name)
            state[name] = replace(held, each_player=is_by_player and held.shape[:1] == (game.most_players,))
    return replace(game, state=state)


@cache
def typed(source: Source) -> Typed:
    """Raises `BadInput` with every fault."""
    game = declared_in(source.game) if source.game else declarations_in(source)
    sources = [*filter(None, [source.game]), source]
    modules = {
        file: module for one in sources for file, module in zip(one.files, modules_of(one).values(), strict=True)
    }
    files = {file: (simplified(ast.parse(file.text), game), module) for file, module in modules.items()}
    flow = Flow(game, files, [bot for module in modules.values() for bot in bots_in(module).values()])
    words = {word for column in game.columns.values() for word in column.words}
    faults = tuple(fault for file in source.files for fault in type_faults(file, flow.trees[file], words))
    refused = [fault.problem for fault in faults if not (fault.word or fault.stops_the_game)]
    for file in source.files:
        refused += faults_of_calls(file, flow.trees[file], vars(modules[file]))
        refused += unlike_purses(file, flow.trees[file], game.named_places)
    refused += misused_helpers(typed(source.game).flow, flow) if source.game else ()
    if refused:
        raise BadInput(refused)
    game = _with_players_arrays(game, flow)
    rolls = OpenRolls() if source.game or game.roster else open_rolls(game, flow)
    found = (naming_of(type_of(node).leaves) for tree in flow.trees.values() for node in ast.walk(tree))
    namings = tuple(filter(None, dict.fromkeys(found)))
    trees = {file: with_packed_moves(flow.trees[file], vars(modules[file])) for file in source.files}
    trees = {file: TypedRewriter(game, namings).rewritten(tree) for file, tree in trees.items()}
    effects = [] if source.game else reach_of_effects(game, trees)
    if game.has_play and not source.game:
        if refused := list(unrecorded_columns(game, trees)):
            raise BadInput(refused)
        note_changes(trees.values(), game, effects)
    return Typed(game, flow, faults, rolls, namings, trees, effects)


def declared_in(source: Source) -> Declared:
    """Raises `BadInput` with every fault."""
    return typed(source).game
