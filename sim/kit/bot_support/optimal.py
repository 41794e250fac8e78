"""`exact` and `optimal` for a game of the kit: what makes up a position, and why there may be no answer."""

from collections import OrderedDict, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sim.base.errors import BadInput, refusal
from sim.bots.solving.graph import Cell, PositionGraph, TooManyPositions, Unsound
from sim.bots.solving.layout import MAX_NUMBERS, MAX_POSITIONS
from sim.compile.jit import jit_is_off, with_jit
from sim.compile.layout import Lasts, Seen, fields_of
from sim.contract.game import Solution, no_exact_answer
from sim.contract.totals import seats_in
from sim.core.dice import MAX_BRANCHES, TooManyWays, Unsolvable
from sim.core.snapshots import spans_of
from sim.frontend.checking.reads_and_writes import fields_read, fields_read_by
from sim.frontend.declarations.zones import ZoneState
from sim.frontend.languages.players import CatalogEntry, Player
from sim.kit.bot_support.optimal_lookup import Hidden, Optimal, fields_of_position, table_of
from sim.kit.rules.in_play import TokenState
from sim.kit.rules.lasting import Journal
from sim.sheets.formats.toml_file import TomlFile

_ABOUT = "Plays as well as is possible, in a small game of one or two sides where nothing is hidden."
OPTIMAL = CatalogEntry(Path("optimal"), "optimal", TomlFile("", "", {"about": _ABOUT, "optimal": True}))
_REASONS: dict[type, str] = {
    TooManyPositions: f"it has too many positions (the limit is {MAX_POSITIONS:,}), or too many ways between them",
    TooManyWays: f"a die is too large, or a turn can have over {MAX_BRANCHES} rolls and choices (`again` splits one)",
    Hidden: "a player chooses while some card is hidden",
    Unsound: "a best move depends on something that is not in State, where a bot could see it",
}
_UNTIMED = "`optimal` takes no account of max_rounds, though some games reach it."
_KEPT = 2000
_KEPT_BYTES = 1 << 27
_solved = OrderedDict[str, Optimal | str]()  # Or why there is no best play.


def is_optimal(player: Player) -> bool:
    return player.file.values.get("optimal") is True


class Solver:
    """Solves an `OwnMatch`. Its graphs raise `Unsolvable`."""

    def __init__(self, match: Any) -> None:
        self._match = match
        self._game = match.declared
        self._source = match.game.rules
        self._is_timed = self._reads_round({*fields_read(self._source.files), *match.read_by_text})
        self._unfinished = len(self._game.endings) + 1
        teams = match.teams()
        self._signs = [1 if team == teams[0] else -1 for team in teams]

    @staticmethod
    def _reads_round(names: Collection[str]) -> bool:
        return not {"round", "round_number", "max_rounds"}.isdisjoint(names)

    def read_by_bots(self) -> set[str]:
        words = self._match.read_by_lines - ({"round"} if self._match.last_tested_round else set())
        fields = words - self._game.facts.keys() | fields_read_by(self._source.files, words)
        fields |= fields_read(self._match.own_files)
        return fields | ({"round_number"} if self._reads_round(fields) else set())

    def cells_of(self, states: np.ndarray, names: Collection[str], lasts: Lasts = Lasts.GAME) -> Iterator[Cell]:
        """Yield the numbers of these fields that this match uses."""
        layout = fields_of(self._match.machine.state)
        for name in (name for name in dict.fromkeys(names) if name in layout and layout[name].lasts is lasts):
            kind, start = states.dtype.fields[name][:2]  # type: ignore[index]
            width = kind.base.itemsize
            for offset, length in spans_of(states[0], name, layout[name]):
                first = (offset - start) // width
                yield from ((name, place) for place in range(first, first + length // width)[: MAX_NUMBERS + 1])

    def graph(self, states: np.ndarray, more: Collection[str] = (), gains: Collection[str] = ()) -> PositionGraph:
        """Return the graph of this record, which has yet to be listed. `more` are further fields to tell apart."""
        if jit_is_off():
            raise refusal("NUMBA_DISABLE_JIT", "a game cannot be solved in plain Python. Unset it.")
        game = self._game
        names = [*fields_of_position(self._source), *sorted(self._match.read_by_text), *sorted(more), "_notes"]
        names += ["round_number"] if self._is_timed else []
        names += [] if game.has_steps else ["seat", "_passes", "_again"]
        if game.has_cards:
            names += [name for name, one in fields_of(ZoneState).items() if one.seen is Seen.AS_TRACKED]
            names += ["_spent", *fields_of(Journal), *fields_of(TokenState)]
        last_round = int(states["max_rounds"][0])
        if "round_number" not in names:
            is_scripted = states["_solving"][0] != (1 << len(self._signs)) - 1
            last_round = max(self._match.last_tested_round * is_scripted, 1)
            states["max_rounds"] = last_round + 1  # No turn comes to it, and the rounds are counted outside.
            names += ["round_number"] if last_round > 1 else []
        cells = [*self.cells_of(states, names)]
        rounds = range(game.first_round, last_round + 1)
        return PositionGraph(self._match.machine, states, cells, rounds, [*self.cells_of(states, gains)])

    def graph_as_played(self, more: Collection[str] = (), gains: Collection[str] = ()) -> PositionGraph:
        return self.graph(self._match.pack(), {*self.read_by_bots(), *more}, gains)

    def _reason(self, error: Exception) -> str:
        reason = _REASONS.get(type(error), str(error))
        is_multiplied = isinstance(error, TooManyPositions) and self._is_timed
        return reason + (". The rules read the round's number, which multiplies them" if is_multiplied else "")

    def _why_no_best_play(self) -> str:
        game = self._game
        hidden = [name for name, held in game.state.items() if held.seen is not Seen.BY_ALL]
        hidden = [name for name in hidden if len(self._signs) > 1 or game.state[name].seen is Seen.BY_NOBODY]
        if len(set(self._match.teams())) > 2:
            return "it has more than two sides"
        if "decide_all" in game.called and len(self._signs) > 1 and sorted(self._signs) != [-1, 1]:
            return "the players choose at once, and they are not two rivals"
        return f"the field '{hidden[0]}' is hidden" if hidden else str(self._match.unsolvable)

    def _open_record(self, lists_all_moves: bool) -> Any:
        seats = range(len(self._signs))
        states = self._match.with_optimal(seats).pack_scripts(Optimal(self._source, self._is_timed, np.zeros(1, int)))
        states["_solving"] = (1 << len(seats)) - 1
        states["_lists_all_moves"] = lists_all_moves
        return states

    def solved_graph(self, most_work: float = np.inf, states: Any = None) -> PositionGraph:
        """Return the graph in which everyone plays as well as is possible."""
        if reason := self._why_no_best_play():
            raise Unsolvable(reason)
        graph = self.graph(self._open_record(False) if states is None else states)
        if not graph.list(most_work):
            raise TooManyPositions
        graph.solve(self._signs, not self._game.has_steps, mixes="decide_all" in self._game.called)
        return graph

    def best_play(self) -> Optimal:
        """Where someone may make a move that is not sensible, the positions that those lead to are solved too."""
        meets_others = not all(is_optimal(player) and not player.is_human for player in self._match.players)
        with with_jit():
            states = self._open_record(meets_others and "sensible" in self._game.parts)
            if (key := self._match.solving_key(states)) not in _solved:
                try:
                    table = table_of(*self.solved_graph(states=states).choices())
                    _solved[key] = Optimal(self._source, self._is_timed, table)
                except Unsolvable as error:
                    _solved[key] = self._reason(error)
                _forget_oldest()
        if isinstance(found := _solved[key], str):
            raise refusal("--player optimal", f"there is no optimal play, since {found}. Pick another strategy.")
        return found

    def best_reply(self) -> float:
        """Return the highest chance to win that player 1 could have against the others as they play."""
        with with_jit():
            states = self._match.with_optimal([0]).pack_scripts(self.best_play())
            states["_solving"] = 1
            graph = self.graph(states, self.read_by_bots())
            graph.list()
            graph.solve(self._signs, False, loss=0)
            return self.solution_of(graph).wins[0]

    def no_answer(self, error: Exception) -> BadInput:
        game = self._match.game
        return no_exact_answer(game.address or game.name, self._reason(error))

    def listed(self, more: Collection[str] = (), most_work: float = np.inf) -> PositionGraph:
        """Return the graph of the match as it is played. Raises `BadInput`."""
        try:
            if self._match.unsolvable:
                raise Unsolvable(self._match.unsolvable)
            if not (graph := self.graph_as_played(more)).list(most_work):
                raise TooManyPositions
        except Unsolvable as error:
            raise self.no_answer(error) from None
        return graph

    def solve(self, most_work: float = np.inf) -> Solution:
        with with_jit():
            return self.solution_of(self.listed(most_work=most_work))

    def solution_of(self, graph: PositionGraph) -> Solution:
        chances = defaultdict[tuple[int, int, int], float](float)
        wins = [0.0] * len(self._signs)
        for (winners, ending, rounds), chance in graph.chances(self._match.max_rounds, self._unfinished).items():
            chances[next(iter(seats_in(winners)), -1), ending, rounds] += chance
            for p in seats_in(winners):
                wins[p] += chance
        stuck = sum(chance for (_, ending, _), chance in chances.items() if ending == self._unfinished)
        warnings = []
        if stuck > 5e-5:
            warnings.append(f"{stuck:.2%} of games reach the limit on rounds, and count as nobody's win.")
            warnings += [_UNTIMED] if not self._is_timed and any(map(is_optimal, self._match.players)) else []
        return Solution(chances, {}, tuple(warnings), wins)

    def solve_with_tallies(self) -> tuple[Solution, dict[str, Any]]:
        """Also return what `at_end` adds to each tally in an average game."""
        with with_jit():
            graph = self.listed(self.read_at_end())
            solution = self.solution_of(graph)
            return solution, as_tallies(
                self._game, graph.end_chances @ graph.counted(graph.ends, self.tally_cells())[1]
            )

    def read_at_end(self) -> set[str]:
        return fields_read_by(self._source.files, [one.__name__ for one in [self._game.parts.get("at_end")] if one])

    def tally_cells(self) -> Sequence[Cell]:
        return [(name, place) for name, held in self._game.tallies.items() for place in range(np.prod(held.shape))]


def as_tallies(game: Any, counts: np.ndarray) -> dict[str, Any]:
    """Give their shapes to the counts of `Solver.tally_cells`."""
    ends = np.cumsum([np.prod(held.shape) for held in game.tallies.values()], dtype=int)
    parts = zip(game.tallies.items(), np.split(counts, ends), strict=False)
    return {name: part.reshape(held.shape) for (name, held), part in parts}


def _forget_oldest() -> None:
    def size() -> int:
        return sum(found.table.nbytes for found in _solved.values() if not isinstance(found, str))

    while len(_solved) > _KEPT or (len(_solved) > 2 and size() > _KEPT_BYTES):
        _solved.popitem(last=False)
