"""`exact` and `optimal` for a game of a designer's own: what makes up a position, and why there may be no answer."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from sim.base.errors import BadInput, refusal
from sim.base.hashing import digest
from sim.bots.solving.graph import TooManyPositions
from sim.bots.solving.turn_graph import MAX_NUMBERS, MAX_POSITIONS
from sim.bots.solving.turns import TurnGraph, Unsound
from sim.compile.jit import jit_is_off, with_jit
from sim.compile.layout import Lasts, Seen, fields_of
from sim.contract.game import Match, Solution, no_exact_answer
from sim.contract.totals import seats_in
from sim.core.dice import MAX_BRANCHES, TooManyWays
from sim.core.snapshots import spans_of
from sim.frontend.checking.reads_and_writes import fields_read
from sim.frontend.checking.typed_game import declared_in
from sim.frontend.declarations.zones import ZoneState
from sim.frontend.languages.players import CatalogEntry
from sim.frontend.python.callbacks import Callback
from sim.frontend.python.source import Source
from sim.kit.bot_support.optimal_lookup import Hidden, Optimal, fields_of_position, table_of
from sim.kit.rules.in_play import TokenState
from sim.kit.rules.lasting import Journal
from sim.sheets.formats.toml_file import TomlFile

_ABOUT = "Plays as well as is possible, in a small game of one or two sides where nothing is hidden."
OPTIMAL = CatalogEntry(Path("optimal"), "optimal", TomlFile("", "", {"about": _ABOUT, "optimal": True}))
_REASONS = {
    TooManyPositions: f"it has too many positions (the limit is {MAX_POSITIONS:,}), or too many ways between them",
    TooManyWays: f"a die is too large, or a turn can have over {MAX_BRANCHES} rolls and choices (`again` splits one)",
    Hidden: "a player chooses while some card is hidden",
    Unsound: "a best move depends on something that is not in State, where a bot could see it",
}
_UNTIMED = "`optimal` takes no account of max_rounds, though some games reach it."
_KEPT = 4
_solved = OrderedDict[str, Optimal]()


@dataclass(frozen=True)
class Solver:
    """Solves a designer's game.

    `pack_open` gives the match's record with this bot in every seat. The words are those that expressions read.
    """

    match: Match
    pack_open: Callable[[Callback], Any]
    teams: Sequence[int]
    words_of_text: Collection[str]
    words_of_lines: Collection[str]
    bots: Sequence[Source]

    @property
    def _source(self) -> Source:
        assert self.match.game.source
        return self.match.game.source

    @property
    def _is_timed(self) -> bool:
        return _needs_round(self._source.files, self.words_of_text)

    def _numbers(self, states: np.ndarray, more: Collection[str]) -> Iterator[tuple[int, int]]:
        game = declared_in(self._source)
        layout = fields_of(self.match.machine.state)
        names = [
            *fields_of_position(self._source),
            "seat",
            "_passes",
            "_notes",
            *more,
            *self.words_of_text,
            *self.words_of_lines,
        ]
        if self._is_timed:
            names += ["round_number"]
        if game.has_cards:
            names += [name for name, one in fields_of(ZoneState).items() if one.seen is Seen.AS_TRACKED]
            names += ["_spent", *fields_of(Journal), *fields_of(TokenState)]
        for name in (name for name in dict.fromkeys(names) if name in layout and layout[name].lasts is Lasts.GAME):
            width = np.dtype(layout[name].dtype).itemsize
            for offset, length in spans_of(states[0], name, layout[name]):
                yield from ((at, width) for at in range(offset, offset + length, width)[: MAX_NUMBERS + 1])

    def _graph(self, states: np.ndarray, more: Collection[str] = ()) -> TurnGraph:
        if jit_is_off():
            raise refusal("NUMBA_DISABLE_JIT", "a game of your own cannot be solved in plain Python. Unset it.")
        if not (self._is_timed or "round_number" in more):
            states["max_rounds"] = 2  # Every turn then begins in round 1, and the rounds are counted outside.
        return TurnGraph(self.match.machine, states, list(self._numbers(states, more)))

    def _reason(self, error: Exception) -> str:
        is_multiplied = isinstance(error, TooManyPositions) and self._is_timed
        return _REASONS[type(error)] + (
            ". The rules read the round's number, which multiplies them" if is_multiplied else ""
        )

    def _no_best_play(self, reason: str) -> BadInput:
        return refusal("--player optimal", f"there is no optimal play, since {reason}. Pick another strategy.")

    def best_play(self) -> Optimal:
        game = declared_in(self._source)
        hidden = [name for name, held in game.state.items() if held.seen is not Seen.BY_ALL]
        if len(set(self.teams)) > 2:
            raise self._no_best_play("it has more than two sides")
        if "decide_all" in game.called and len(self.teams) > 1:
            raise self._no_best_play("the players choose at once")
        if hidden := [name for name in hidden if len(self.teams) > 1 or game.state[name].seen is Seen.BY_NOBODY]:
            raise self._no_best_play(f"the field '{hidden[0]}' is hidden")
        with with_jit():
            states = self.pack_open(Optimal(self._source, self._is_timed, np.zeros(1, np.int64)))
            if (key := digest(states.tobytes())) not in _solved:
                states["_solving"] = True
                try:
                    choices = self._graph(states).best_play([1 if team == self.teams[0] else -1 for team in self.teams])
                except tuple(_REASONS) as error:
                    raise self._no_best_play(self._reason(error)) from None
                _solved[key] = Optimal(self._source, self._is_timed, table_of(*choices))
                while len(_solved) > _KEPT:
                    _solved.popitem(last=False)
        return _solved[key]

    def solve(self) -> Solution:
        match = self.match
        endings = self.match.game.endings
        more = fields_read(self.bots) | ({"round_number"} if _needs_round(self.bots, self.words_of_lines) else set())
        with with_jit():
            states = match.pack()
            try:
                found = self._graph(states, more).chances(match.content.settings.max_rounds, len(endings) - 1)
            except tuple(_REASONS) as error:
                raise no_exact_answer(match.game.address, self._reason(error)) from None
        chances = defaultdict[tuple[int, int, int], float](float)
        wins = [0.0] * len(self.teams)
        for (winners, ending, rounds), chance in found.items():
            chances[next(iter(seats_in(winners)), -1), ending, rounds] += chance
            for p in seats_in(winners):
                wins[p] += chance
        stuck = sum(chance for (_, ending, _), chance in chances.items() if ending == len(endings) - 1)
        warnings = (
            [f"{stuck:.2%} of games reach the limit on rounds, and count as nobody's win."] if stuck > 5e-5 else []
        )
        if warnings and not self._is_timed and any(player.file == OPTIMAL.file for player in match.players):
            warnings.append(_UNTIMED)
        return Solution(chances, {}, tuple(warnings), wins)


def _needs_round(files: Sequence[Source], words: Collection[str]) -> bool:
    return bool({*fields_read(files), *words} & {"round", "round_number", "max_rounds"})
