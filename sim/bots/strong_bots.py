"""The part of a match that seats searches and networks. A game gives it its scripts' record, and what players see."""

import random
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from sim.base.errors import Mistake, Place, Problems, quoted
from sim.bots.learning.adapting import adapted, is_at_home, trained_on
from sim.bots.learning.bot import Inputs, LearnedBot
from sim.bots.learning.strategy_file import cut_short, header_of, weights_of
from sim.bots.learning.workers import TrainingSetup
from sim.bots.search.bot import Determiniser, SearchBot
from sim.bots.search.workspace import MAX_ROLLOUTS
from sim.compile.jit import jit_is_off
from sim.contract.capabilities import seats_a_strong_bot, teams_of
from sim.contract.game import Match
from sim.contract.machine import Job
from sim.core.decisions import delegate
from sim.frontend.languages.parameters import PARAMETERS
from sim.frontend.languages.players import EXPERT, LOOKAHEAD, UNTRAINED, Player
from sim.frontend.python.callbacks import callbacks_in, linked, slot_for
from sim.running.watch import unfinished_code
from sim.sheets.cell_types import whole_number
from sim.sheets.formats.toml_file import WEIGHTS, TomlFile

# A strategy file gives its rollouts for each move, and a search shares them among all. Most decisions have two.
_USUAL_MOVES = 2
_GUIDED_SHARE = 4  # With a network it tries only a few moves, so it needs fewer rollouts.
_OF_THE_MODEL = ("_callback_count", "_callback_key", "_random", "_delegated", "_steered")


class SeatsStrongBots(Match):
    cached_from: ClassVar[dict[str, set[str]]] = {"_as_played": {"players"}, "_models": {"players"}}

    @abstractmethod
    def pack_scripts(self) -> Any:
        """The record of `machine`, with each player as he is `scripted`."""

    @abstractmethod
    def inputs(self) -> Inputs: ...

    def determiniser(self) -> Determiniser:
        return Determiniser()

    def has_secrets(self) -> bool:
        """Whether a player may know what another does not, if only the move that he has just chosen."""
        return False

    def training_lineups(self, rng: random.Random) -> list[list[str]]:
        """What each player names before his strategy, at each table that a network is trained at."""
        return [[""] * len(self.players)]

    @property
    def has_strong_bots(self) -> bool:
        return seats_a_strong_bot(self)

    def check_strong_bots(self, problems: Problems) -> None:
        for player in self.players:
            if player.is_plain_search:
                self._check_search(player, problems)
            elif player.file.values.keys() & LOOKAHEAD:
                self._check_lookahead(player.file, problems)
            elif WEIGHTS in player.file.values:
                self._check_network(player, problems)

    def _check_search(self, player: Player, problems: Problems) -> None:
        try:
            for key, (least, most) in {"rollouts": (1, MAX_ROLLOUTS), "script": (0, 1)}.items():
                whole_number(player.file.values[PARAMETERS][key], least, most)
        except Mistake as mistake:
            problems.add(player.place, f"{key}: {mistake}")

    def _check_lookahead(self, file: TomlFile, problems: Problems) -> None:
        for key, most in LOOKAHEAD.items():
            try:
                whole_number(file.values.get(key, 0), 0, most)
            except Mistake as mistake:
                problems.add(file.place(key), mistake)
        if "horizon" in file.values and not self.determiniser().horizon:
            problems.add(file.place("horizon"), "this game cannot guess who is ahead, so rollouts go on to its end.")

    def _check_network(self, player: Player, problems: Problems) -> None:
        header = header_of(player.file)
        weights = weights_of(player.file)
        name = quoted(player.strategy)
        if problems:
            return
        if header.trained_on == trained_on(self):
            if not header.checksum and set(self.inputs().names) - {*self.inputs().newer, *weights.listed}:
                raise cut_short(player.file)
        elif header.game.casefold() != self.game.name.casefold() or not weights.listed.keys() & self.inputs().names:
            fix = f'Train one for this game. If you have only renamed it, write game = "{self.game.name}" in this file.'
            problems.add(Place(player.file.shown), f"this bot was trained for {quoted(header.game)}. {fix}")
        self._doubt(player, player.file)
        if not (player.adapts or player.is_settled or is_at_home(header, self)):
            self._note(f"{name} was trained on other cards, settings or rules. Only `{EXPERT}` adapts to them.")

    def _note(self, doubt: str) -> None:
        self.doubts += [] if doubt in self.doubts else [doubt]

    def _doubt(self, player: Player, file: TomlFile) -> None:
        for other in header_of(file).beaten_by:
            self._note(
                f"When it was trained, {quoted(player.strategy)} lost to {quoted(other)}, so what it finds may not "
                f"hold under stronger play. Check with --player {other}."
            )

    def _with_players(self, players: Sequence[Player]) -> "SeatsStrongBots":
        other = self.game.match(self.game, self.content, players, problems := Problems())
        problems.raise_any()
        assert isinstance(other, SeatsStrongBots)
        return other

    def learners(self, lineup: Sequence[str]) -> "SeatsStrongBots":
        """Return this match with what each player names, and with no script in any seat."""
        learner = Player("", EXPERT, "", EXPERT, UNTRAINED.read(None))
        return self._with_players([replace(learner, who=who) for who in lineup])

    def training_setup(self) -> TrainingSetup:
        """Return what a network is trained on. It does not depend on who is at this table, but for their number."""
        lineups = self.training_lineups(random.Random(0))
        tables = {tuple(one): self.learners(one).pack_scripts() for one in lineups}
        return self.training_setup_of([tables[tuple(one)] for one in lineups])

    def training_setup_of(self, tables: Sequence[Any], learners: Sequence[int] = ()) -> TrainingSetup:
        teams = teams_of(self)
        mixes = self.has_secrets() and len(set(teams)) > 1
        return TrainingSetup(self.machine, self.inputs(), tables, teams, unfinished_code(self), learners, mixes)

    def warm_up(self) -> None:
        super().warm_up()
        if self.has_strong_bots:
            linked(self.machine.state, self.pack())

    @cached_property
    def _as_played(self) -> tuple[Player, ...]:
        files = {player.file.text: player.file for player in self.players if player.adapts}
        files = {text: adapted(self, file, self.training_setup) for text, file in files.items()}
        for player in (player for player in self.players if player.adapts):
            self._doubt(player, files[player.file.text])
        return tuple(replace(one, file=files[one.file.text]) if one.adapts else one for one in self.players)

    def as_played(self) -> tuple[Player, ...]:
        return self._as_played if any(player.adapts for player in self.players) else self.players

    @cached_property
    def _models(self) -> dict[Any, Any]:
        return {}

    def _model_of(self, searcher: Player) -> tuple[dict[str, Any], tuple[Any, ...]]:
        """The fields that differ when everyone plays his script. A copy with other fighters has the same ones."""
        script = searcher.scripted.file
        if (key := (repr(script.values), jit_is_off())) not in self._models:
            everyone = [replace(one, file=script, is_human=False) for one in self.players]
            real, model = (np.asarray(self._with_players(one).pack_scripts()) for one in (self.players, everyone))
            differing = (name for name in real.dtype.names or () if real[name].tobytes() != model[name].tobytes())
            self._models[key] = {name: model[name].copy() for name in (*_OF_THE_MODEL, *differing)}, callbacks_in(model)
        fields, callbacks = self._models[key]
        return fields, tuple(callbacks)

    def seat_search(self, s: Any, p: int, searcher: Player, is_hinting: bool = False) -> None:
        values = searcher.file.values
        determiniser = self.determiniser()
        if searcher.is_plain_search:
            rollouts = values[PARAMETERS]["rollouts"]
        else:
            rollouts = _USUAL_MOVES * whole_number(values["rollouts"], 0, LOOKAHEAD["rollouts"])
        if "horizon" in values:
            rounds = whole_number(values["horizon"], 0, LOOKAHEAD["horizon"])
            determiniser = replace(determiniser, rounds_ahead=max(rounds, 1))
        if searcher.guide and not is_hinting:
            rollouts = max(rollouts // _GUIDED_SHARE, 1)
        teams = tuple(teams_of(self))
        model = self._model_of(searcher)
        machine = self.machine
        guide = LearnedBot(machine, self.inputs(), searcher.guide, ()) if searcher.guide else None
        slot_for(
            s, SearchBot(machine, determiniser, p, teams, unfinished_code(self), rollouts, *model, is_hinting, guide)
        )
        delegate(s, p)
        s._searching |= 1 << p

    def with_strong_bots(self, states: np.ndarray) -> np.ndarray:
        s = states[0]
        players = self.as_played()
        networks = dict[tuple[str, int | None], list[int]]()
        for p, player in enumerate(players):
            if player.searches:
                self.seat_search(s, p, player)
            elif player.has_network:
                networks.setdefault((player.file.text, player.plan), []).append(p)
                delegate(s, p)
        for (_, plan), seats in networks.items():
            first = players[seats[0]]
            slot_for(s, LearnedBot(self.machine, self.inputs(), first.file, tuple(seats), plan, first.whim))
        return states

    def pack(self) -> np.ndarray:
        return self.with_strong_bots(self.pack_scripts())

    def job(self, seed: int) -> Job:
        searches = {"_searches": (3,)} if any(player.searches for player in self.players) else {}
        return Job(self.machine, self.seeded(seed), {**self.tally_shapes(), **searches})

    def verify(self) -> None:
        self.pack_scripts()
