"""The record and the outcome of a designer's game."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from sim.compile.layout import Lasts, Seen, array, fields, flag, number
from sim.contract.design import Measure
from sim.contract.totals import OF, PER, WINNERS
from sim.core.expression_machine import Programs
from sim.core.lines import MAX_LINES, MAX_LISTS, Lines
from sim.core.state import MAX_MOVES, MAX_PLAYERS, Outcome
from sim.frontend.declarations.base_fields import CURVE_ROUNDS, HEARD, MAX_CARDS, MAX_CHARTED, MAX_DEALT, KitState
from sim.frontend.declarations.declared_game import Declared
from sim.frontend.declarations.models import column_field, setting_field
from sim.frontend.declarations.zones import BOX, MAX_NUMBERED, SET_SIZE, ZoneState
from sim.kit.cards.compound import PartState
from sim.kit.cards.trials import TrialState
from sim.kit.rules.firing import TextState
from sim.kit.rules.in_play import TokenState
from sim.kit.rules.lasting import Journal


@fields(Lasts.TURN, Seen.BY_NOBODY)
class Reading(Programs, Lines):
    """For strategy files and card text, whose words are about the player `_me`, and about the card or move `_it`."""

    _me = number()
    _it = number()
    _found = number()  # The move of the line that holds.
    _list_question = array(np.int64, MAX_PLAYERS, MAX_LISTS, lasts=Lasts.MATCH)
    _candidate_count = number()
    _candidates = array(np.int64, MAX_MOVES, 2)  # The moves that some line fits, each with the set of those.
    _line_move = array(np.int64, MAX_PLAYERS, MAX_LISTS, MAX_LINES, lasts=Lasts.MATCH)


def printed_name(game: Declared, name: str) -> str:
    """What the rules may change within a game is kept a second time, as it was given."""
    return f"printed_{name}" if name in game.changed else name


def measures_of(game: Declared) -> Iterator[Measure]:
    """One with no `spread` is a mean over the players."""
    for name, held in game.measures.items():
        if held.each_player:
            yield Measure(name, held.label, OF + name, PER + name, False)
            for p in range(game.most_players):
                key = f"{p + 1}_{name}"
                label = f"{held.label} (player {p + 1})"
                yield Measure(f"player_{p + 1}.{name}", label, OF + key, PER + key, False, p, key)
        else:
            of, per = (OF + name, PER + name) if held.optional else (name, None)
            yield Measure(name, held.label, of, per, False, spread=name)


def state_of(game: Declared, heard: int, has_compounds: bool) -> Any:
    """Build the layout of a game's record. `heard` is the number of things that its bots may hear of rolls."""
    state = {name: array(np.dtype(held.kind), *held.shape, seen=held.seen) for name, held in game.state.items()}
    for name, held in game.state.items():
        state[name] = replace(state[name], used=("fighters",) if held.per_fighter else ())
        if held.given:
            state[printed_name(game, name)] = replace(state[name], lasts=Lasts.MATCH)
    state |= {name: array(np.int64, *held.shape, lasts=Lasts.TALLY) for name, held in game.tallies.items()}
    for name in (name for name in (*game.settings, *game.columns) if name != "max_rounds"):
        for field, lasts in {name: Lasts.GAME, printed_name(game, name): Lasts.MATCH}.items():
            if name in game.columns:
                state[field] = column_field(game.columns[name], MAX_NUMBERED, lasts, "_numbered", Seen.AS_TRACKED)
            else:
                state[field] = setting_field(lasts)
    if game.phases:
        state["phase"] = number(Lasts.GAME, Seen.BY_ALL)
    if heard:
        state["_heard"] = array(np.int64, game.most_players, heard, HEARD, seen=Seen.BY_OWNER)
        state["_has_heard"] = flag()
    counts = game.seats.counts[0], game.most_players
    bounds = {"players": counts, "_has_compounds": (int(has_compounds),) * 2}
    if game.roster:
        bounds["fighters"] = counts[0], game.roster.total
        state["_curve_fighters"] = array(np.int64, CURVE_ROUNDS, MAX_CHARTED, lasts=Lasts.TALLY)
    if game.has_cards:
        shapes = {name: (game.most_players,) if zone.each_player else () for name, zone in game.zones.items()}
        shapes |= {BOX: (), "id": (MAX_NUMBERED,), "copies": (MAX_NUMBERED,)}
        state |= {name: array(np.int64, *shape, lasts=Lasts.MATCH, seen=Seen.BY_ALL) for name, shape in shapes.items()}
        width = max(len(game.on_cards), 1)
        state["_on_cards"] = array(np.int64, MAX_NUMBERED, width, seen=Seen.AS_TRACKED, used="_with_numbers")
        # By player, list and row: the lines of his strategy that such a card fits, as a set.
        state["_lines_of_row"] = array(np.int64, game.most_players, MAX_LISTS, MAX_CARDS, lasts=Lasts.MATCH)
        zones = [1 + sum(count if zone.each_player else 1 for zone in game.zones.values()) for count in counts]
        bounds |= {"_zone_total": (zones[0], zones[1]), "_everyone": (2 ** counts[0] - 1, 2 ** counts[1] - 1)}
        bounds |= {"_on_card_count": (len(game.on_cards),) * 2, "_set_size": (1, SET_SIZE)}
        bounds |= {} if game.has_play else {"_play_zone_count": (0, 0), "_may_be_altered": (0, 0)}
    else:
        state["_card_at"] = array(np.int64, 1, lasts=Lasts.MATCH, seen=Seen.BY_ALL)  # For the code that unpacks a move.
    parts = [KitState, Reading, PartState, *([ZoneState, TextState, TrialState] if game.has_cards else [])]
    parts += [TokenState, Journal] if game.watches_moves else []
    return type("State", tuple(parts), state | {"_bounds": bounds})


def outcome_of(game: Declared) -> Any:
    outcome = {WINNERS: array(np.int16)} if game.shares_wins else {}
    for measure in measures_of(game):
        key = measure.spread or measure.name
        outcome |= {measure.of: array(np.int64), OF + key: array(np.int32), PER + key: array(np.int8)}
    if game.has_cards:
        outcome["opening"] = array(np.int16, game.most_players, 1 + MAX_DEALT)
    return type("Outcome", (Outcome,), outcome)
