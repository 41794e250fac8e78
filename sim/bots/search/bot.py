"""The function that decides for a seat that searches, and setting up its workspace."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sim.base.hashing import digest
from sim.bots.learning.bot import LearnedBot
from sim.bots.scoring import WIN, link_scoring
from sim.bots.search.determinisation import deal_again, find_secret_dice, gather_donors, place_of, retrace, view_hash
from sim.bots.search.guiding import networks_move, play_on, shortlist
from sim.bots.search.histories import gather_deals, recall, relabel
from sim.bots.search.paired import paired_search
from sim.bots.search.tree import fill_tables, select_and_expand, tree_search
from sim.bots.search.workspace import (
    CHECKING,
    IN_TREE,
    MAX_DONORS,
    NO_MOVE,
    PLAYING_OUT,
    RETRACING,
    SET_OUT,
    Search,
    hashed,
)
from sim.compile.bits import mix, record_address, record_at
from sim.compile.jit import rule
from sim.compile.layout import Lasts, Pinned, Seen, blank, copy_of, fields_of
from sim.contract.machine import Machine
from sim.core.decisions import delegate
from sim.core.dice import MAX_STREAMS, key_of
from sim.core.snapshots import pack_spans, snapshot_size, spans_of
from sim.core.state import FELL_BACK, MAX_MOVES, MAX_TRAIL, SEARCHED, UNFITTED, BaseState
from sim.frontend.python.callbacks import Callback, Part, address_for, key_for, linked

_OF_THE_REAL_GAME = (
    *("_asked", "_searching", "_snapshot_at", "_turn_start_at", "marks_at", "stepping"),
    *("_choices_slot", "_trial_slot"),
)
_TRIES = 30  # For each rollout, the determinisations that may be rejected.


@rule
def _in_simulation(s: BaseState, w: Search, p: int) -> int:
    if p == SET_OUT:
        if w.stage == CHECKING:
            relabel(s, w)
        elif w.stage == RETRACING:
            deal_again(s, w)
        return 0
    if w.stage == CHECKING:
        return recall(s, w, p)
    if w.stage == RETRACING:
        if w.trajectory_at and p != w.player:
            s._suggested = s._moves[networks_move(s, w)]
        place = retrace(s, w, p)
        if w.stage != IN_TREE:
            return place
    if w.stage == IN_TREE:
        return select_and_expand(s, w, p) if s._move_count > 1 else 0
    if w.stage == PLAYING_OUT and w.trajectory_at:
        return play_on(s, w, p)
    return max(place_of(s, s._suggested), 0)  # The script may have had another move in mind, with another target.


@rule
def _searched(s: BaseState, w: Search, p: int, usual: int) -> int:
    """Return the place of the best move, or NO_MOVE if the search cannot imagine how the game came to this."""
    if s._trail_length[p] >= MAX_TRAIL:
        return NO_MOVE
    record_at(w.sandbox_at, BaseState).seed = s.seed
    w.real_at = record_address(s)
    w.tries_left = _TRIES * w.rollouts
    w.wanted = view_hash(s, w, p)
    s._searches[UNFITTED] += not gather_deals(s, w)
    if w.secret_count and s._has_begun:
        gather_donors(s, w)
    if not find_secret_dice(s, w):
        return NO_MOVE
    return paired_search(s, w, usual) if w.follows_script else tree_search(s, w, usual)


@rule
def _choose(s: BaseState, p: int) -> float:
    w = record_at(s._workspace_at[max(p, 0)], Search)
    if s._is_rollout:
        return float(_in_simulation(s, w, p))
    point = (2 * s._turns_played + s._has_begun) * MAX_TRAIL + s._trail_length[p]
    w.key = hashed(key_of(s.seed, s.game), point << 4 | p)
    for place in range(s._move_count):
        w.tries[place] = w.ruled_out[place] = 0
        w.totals[place] = 0.0
    usual = shortlist(s, w) if w.trajectory_at and s._move_count > 1 else max(place_of(s, s._suggested), 0)
    rivals = 0
    for place in range(s._move_count):
        rivals += place != usual and not w.ruled_out[place]
    if rivals == 0 and not w.is_hinting:
        return float(usual)
    best = _searched(s, w, p, usual)
    s._searches[SEARCHED] += 1
    s._searches[FELL_BACK] += best == NO_MOVE
    return float(usual if best == NO_MOVE else best)


_SEARCH = Part("search", _choose, BaseState)


@dataclass(frozen=True)
class Determiniser:
    """What a search must know of a game. One in which nothing is hidden, not even a die, needs none of it."""

    part: Callback | None = None  # See `determinisation_callback`.
    rounds_ahead: int = 0  # If the part has a guess: after how many rounds it is taken.
    round_length: int = 0  # In turns.
    looks_at_fields: bool = False  # A player's view has the fields that are declared to be seen by him.
    secret_fields: tuple[str, ...] = ()  # Hidden ones that the part does not deal again.
    notes_field: str = ""  # Where bots keep notes.
    coin_stream: int = MAX_STREAMS - 1

    @property
    def horizon(self) -> int:
        """The turns that a rollout lasts at most, or 0 if it goes on to the game's end."""
        return self.rounds_ahead * self.round_length


def _words_of(spans: Iterable[tuple[int, int]]) -> np.ndarray:
    """A table of (offset, mask, factor) for the words that hold these bytes."""
    masks: dict[int, int] = {}
    for offset, length in spans:
        for word in range(offset - offset % 8, offset + length, 8):
            first = max(offset - word, 0)
            end = min(offset + length - word, 8)
            masks[word] = masks.get(word, 0) | ((1 << (8 * end)) - (1 << (8 * first)))
    rows = [(word, mask, (mix(i + 1) % 2**64) | 1) for i, (word, mask) in enumerate(masks.items())]
    return np.array(rows, np.uint64).reshape(-1, 3)


@dataclass(frozen=True, eq=False)
class SearchBot:
    """A seat that searches, as a callback.

    `model` has the fields that make every seat play the searcher's script, since he cannot see the others'.
    """

    machine: Machine
    determiniser: Determiniser
    seat: int
    teams: tuple[int, ...]
    unfinished: int  # The number of that ending.
    rollouts: int
    model: Mapping[str, Any]
    model_callbacks: tuple[Callback, ...]
    is_hinting: bool = False
    guide: LearnedBot | None = None
    source = None

    @cached_property
    def identity(self) -> str:
        game = self.machine.source.digest if self.machine.source else ""
        part = self.determiniser.part
        about = self.machine.name, game, part and part.identity, self.determiniser.horizon, self.seat, self.teams
        model = [(name, np.asarray(value).tobytes()) for name, value in self.model.items()]
        guide = self.guide and self.guide.identity
        return digest(pickle.dumps((repr(about), self.rollouts, self.is_hinting, model, guide)))

    def function(self) -> Callable[[Any, int], float]:
        return _choose

    def address(self, state: type) -> int:
        return _SEARCH.address(state)

    def _spans(self, s: Any, names: Iterable[str], p: int, seen: bool) -> Iterator[tuple[int, int]]:
        """The parts of these fields that player `p` sees, or those that he does not."""
        for name in names:
            field = fields_of(self.machine.state)[name]
            if field.seen is Seen.BY_OWNER:
                offset = s.dtype.fields[name][1]
                row = s[name].strides[0]
                yield from ((offset + q * row, row) for q in range(len(self.teams)) if (q == p) == seen)
            elif field.seen is (Seen.BY_ALL if seen else Seen.BY_NOBODY):
                yield from spans_of(s, name, field)

    def _sandbox(self, states: Any, workspace_at: int) -> Pinned:
        sandbox = copy_of(states)
        for callback in self.model_callbacks:
            key_for(callback)
        for name, value in self.model.items():
            sandbox[name] = value
        for name in _OF_THE_REAL_GAME:
            if name in states.dtype.names:
                sandbox[name] = 0
        pinned = Pinned(linked(self.machine.state, sandbox))
        pinned.s._is_rollout = True
        for p in range(len(self.teams)):
            delegate(pinned.s, p, address_for(self, BaseState), workspace_at)
        return pinned

    def link(self, states: np.ndarray) -> Pinned:
        s = states[0]
        determiniser = self.determiniser
        layout = fields_of(self.machine.state)
        if not s._span_count:
            pack_spans(s, self.machine.state)
        pinned = Pinned(blank(Search))
        w = pinned.s
        sandbox = self._sandbox(states, pinned.address)
        link_scoring(pinned, self.machine, self.teams, self.unfinished)
        w.sandbox_at = pinned.keeps(sandbox)
        w.player = self.seat
        w.players = len(self.teams)
        w.rollouts = self.rollouts
        w.is_hinting = self.is_hinting
        w.follows_script = bool(self.guide) or not sandbox.s._random
        if self.guide:
            w.policy_at = address_for(self.guide, BaseState)
            w.trajectory_at = pinned.keeps(self.guide.trajectory(states))
        w.node_mask = (1 << (2 * max(self.rollouts, MAX_MOVES // 2)).bit_length()) - 1
        fill_tables(w, self.rollouts)
        w.part_at = address_for(determiniser.part, self.machine.state) if determiniser.part else 0
        w.horizon = 0 if self.guide else determiniser.horizon
        w.coin_stream = determiniser.coin_stream
        w.can_look = determiniser.looks_at_fields or bool(determiniser.part)
        lasting = [name for name, field in layout.items() if field.lasts is Lasts.GAME]
        if determiniser.looks_at_fields:
            for p in range(len(self.teams)):
                seen = _words_of(self._spans(s, lasting, p, True))
                w.seen_at[p] = pinned.keeps(seen)
                w.seen_count[p] = len(seen)
        secret = _words_of(self._spans(s, determiniser.secret_fields, self.seat, False))
        notes = _words_of(self._spans(sandbox.s, filter(None, [determiniser.notes_field]), self.seat, False))
        w.secret_at = pinned.keeps(secret)
        w.secret_count = len(secret)
        w.notes_at = pinned.keeps(notes)
        w.notes_count = len(notes)
        w.donors_at = pinned.keeps(np.zeros((MAX_DONORS, len(secret)), np.int64))
        s._turn_start_at = pinned.keeps(np.zeros(snapshot_size(s), np.uint8))
        delegate(s, self.seat, address_for(self, BaseState), pinned.address)
        return pinned


def estimates_in(workspace: Pinned, count: int) -> list[float | None]:
    """What each legal move scored in the last search, from 0 to 1, or None if it could not be tried."""
    w = workspace.s
    return [float(w.totals[i] / w.tries[i] / WIN) if w.tries[i] else None for i in range(count)]
