"""What the live page knows, and the threads that keep it up to date as the designer saves."""

import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

from sim.analysis.comparing.before_after import before_and_after, stages_for
from sim.analysis.comparing.comparison import Comparison
from sim.api.commands.report import DEFAULT_HISTORY
from sim.api.commands.report_analyses import report_data
from sim.api.commands.run import run
from sim.api.executors import executor_of
from sim.api.questions import answer
from sim.api.watched_files import next_save, stamps_of
from sim.base import arguments
from sim.base.errors import BadInput, Problem, refusal
from sim.base.files import user_path
from sim.base.notices import doing, notice, told_to
from sim.base.waiting import dropped_when
from sim.contract.game import Match
from sim.loading.prepare import is_saved_run, prepare
from sim.rendering.page import rendered
from sim.rendering.report_data import ReportData
from sim.rendering.report_page import report_context
from sim.sheets.editing.edited_copy import Originals
from sim.sheets.formats.text import UNREADABLE
from sim.web.edits import MOST_VARIANTS, WHAT_IF, Edit, checked_changes, comparison_for
from sim.web.seating import bots_of, nameable_in

_KEPT_SAVES = 5
_ROUGH_SHARE = 40
_FEWEST_GAMES = 1000
_IDLE_SECONDS = 0.02
_LOCK_SECONDS = 0.5


@dataclass(frozen=True, eq=False)
class Save:
    """The designer's files, at a moment when they had no fault."""

    match: Match
    originals: Originals
    time: str


@dataclass(frozen=True, eq=False)
class LiveReport:
    save: Save
    data: ReportData
    html: str


class Workbench:
    """The state of the live page, and the threads that keep it fresh.

    `versions` counts the changes of each part of the page, so that a browser can tell what to fetch again.
    """

    def __init__(self, game: str, games: int, options: dict[str, Any], threads: int) -> None:
        if is_saved_run(game):
            raise refusal(game, "a saved run never changes, so there is nothing to follow. Use `report` for it.")
        self.game = game
        self.games = games
        self.options = options
        self._threads = threads
        self.versions = Counter[str]()
        self.lock = threading.RLock()
        self._stamps = stamps_of(game, options)
        self._is_stopped = False
        self.is_ready = False  # The files have been without a fault at least once.
        self._seating: object = None
        self.faults: tuple[Problem, ...] = ()  # Of the files as they are now.
        self.saves: list[Edit] = []  # The newest first.
        self.variants: list[Edit] = []
        self.report: LiveReport | None = None
        self.report_faults: tuple[Problem, ...] = ()
        self.activity = ""
        self._numbers = count(1)
        self._open()
        jobs = self._follow_saves, self._measure_edits, self._make_reports
        self._workers = [threading.Thread(target=job, daemon=True) for job in jobs]

    def _open(self) -> None:
        """A fault that a save can mend is waited for, and any other is refused."""
        try:
            self._take_in(self._read())
        except BadInput as error:
            files = [path.name for path in self._stamps]
            if not all(any(name in one.place.source for name in files) for one in error.problems):
                raise
            self.faults = error.problems
            notice(f"{error}\nThe page waits until that is mended.")

    def start(self) -> None:
        for worker in self._workers:
            worker.start()

    def stop(self) -> None:
        self._is_stopped = True
        for worker in self._workers:
            worker.join()

    def changed(self, *parts: str) -> None:
        with self.lock:
            self.versions.update(parts)

    def _read(self) -> Save:
        match = prepare(self.game, self.options["cards"], self.options["set"], self.options["players"])
        match.verify()
        return Save(match, Originals(match.game.name, match.content), time.strftime("%H:%M:%S"))

    def _attempt(
        self, work: Callable[[], None], listener: Callable[[str], None] = lambda text: None
    ) -> tuple[Problem, ...]:
        """Returns its faults. None may end the thread, or the page would wait for ever."""
        try:
            with told_to(listener), arguments.limited_to(self._threads):
                work()
        except BadInput as error:
            return error.problems
        except Exception as error:
            traceback.print_exc()
            return refusal("Brawlsim", f"failed with {error!r}. The terminal has the details.").problems
        return ()

    def _is_to_read_again(self, since: float) -> bool:
        """A spreadsheet may hold its file for a moment after a save, and letting go of it is no new save."""
        is_locked = any(one.message.startswith(UNREADABLE) for one in self.faults)
        return self._is_stopped or (is_locked and time.monotonic() > since + _LOCK_SECONDS)

    def _follow_saves(self) -> None:
        while True:
            gives_up = partial(self._is_to_read_again, time.monotonic())
            self._stamps = next_save(self._stamps, self.game, self.options, gives_up)
            if self._is_stopped:
                return
            self.faults = self._attempt(lambda: self._take_in(self._read()))
            self.report_faults = ()
            self.changed("status", "saves", "variants")

    def _take_in(self, save: Save) -> None:
        """A save that has had no answer is merged with this one, so that its edits are not lost from sight."""
        with self.lock:
            if not self.is_ready:
                self.save: Save = save
                self.stages = stages_for(save.match, self.games)
            before = self.save.match
            answered = self.saves
            if answered and answered[0].result is None and (unanswered := answered[0].comparison):
                before = unanswered.before
                answered = answered[1:]
            comparison = Comparison(before, save.match, [])
            for earlier in answered if comparison.edits else ():
                earlier.is_overtaken |= earlier.overlaps(comparison)
            self.saves = [Edit(comparison), *answered[: _KEPT_SAVES - 1]] if comparison.edits else answered
            seating = len(save.match.players), bots_of(save.match), nameable_in(save.match)
            if seating != self._seating:
                self._seating = seating
                self.changed("play", "watch")
            self.save = save
            self.variants = [self._rebased(one, save.match) for one in self.variants]
            self.is_ready = True
            self.changed("editor", "deck")

    def _rebased(self, variant: Edit, match: Match) -> Edit:
        try:
            return Edit(comparison_for(match, variant.changes), variant.changes, variant.number)
        except BadInput as error:
            return Edit(None, variant.changes, variant.number, faults=error.problems)

    def add_variant(self, changes: Any) -> None:
        with self.lock:
            changes = checked_changes(self.save.match, changes)
            if any(one.changes == changes for one in self.variants):
                return
            if len(self.variants) >= MOST_VARIANTS:
                raise refusal(WHAT_IF, f"{MOST_VARIANTS} variants are kept at most. Remove one first.")
            if not (comparison := comparison_for(self.save.match, changes)).edits:
                raise refusal(WHAT_IF, "the cards have these values already. Change one first.")
            self.variants = [*self.variants, Edit(comparison, changes, next(self._numbers))]
            self.changed("variants", "play", "watch")

    def remove_variant(self, number: int) -> None:
        with self.lock:
            self.variants = [one for one in self.variants if one.number != number]
            self.changed("variants", "play", "watch")

    def _waiting(self) -> list[Edit]:
        """Work for a save is dropped once a later one edits the same. So is all work while the files have a fault."""
        saves = (one for one in self.saves if not one.is_overtaken)
        edits = [*saves, *self.variants] if not (self.faults or self._is_stopped) else []
        return [one for one in edits if one.stages < len(self.stages) and not one.faults]

    def is_measuring(self, edit: Edit) -> bool:
        return edit in self._waiting()

    def _measure_edits(self) -> None:
        while not self._is_stopped:
            if waiting := self._waiting():
                edit = min(waiting, key=lambda one: one.stages)
                edit.faults = self._attempt(partial(self._measure, edit))
                self.changed("variants" if edit.changes else "saves")
            else:
                time.sleep(_IDLE_SECONDS)

    def _measure(self, edit: Edit) -> None:
        """A new edit gets its rough figures before this one gets sharper ones."""
        comparison = edit.comparison
        stage = self.stages[edit.stages]
        assert comparison

        def must_yield() -> bool:
            waiting = self._waiting()
            return edit not in waiting or (edit.stages > 0 and any(one.stages == 0 for one in waiting))

        comparison.after.warm_up()  # Compiling would have to begin again if it were dropped.
        with dropped_when(must_yield):
            edit.result = answer(
                "compare",
                comparison.after,
                self.options["seed"],
                self._threads,
                None,
                lambda sampler: before_and_after(comparison, sampler, stage),
            )
            edit.stages += 1

    def _make_reports(self) -> None:
        """The edits come first. The first report is a rough one, since until then there is none to look at."""
        done: Save | None = None
        while not self._is_stopped:
            if self.faults or (save := self.save) is done or self._waiting():
                time.sleep(_IDLE_SECONDS)
                continue
            rough = self.games // _ROUGH_SHARE
            games = rough if self.report is None and rough >= _FEWEST_GAMES else self.games
            faults = self._attempt(partial(self._report_on, save, games), self._tell)
            self.report_faults = faults if self.save is save and not self.faults else ()
            if faults or (self.report and self.report.save is save and games == self.games):
                done = save
            self._tell("")

    def _tell(self, activity: str) -> None:
        self.activity = activity
        self.changed("status")

    def _report_on(self, save: Save, games: int) -> None:
        save.match.warm_up()
        with (
            dropped_when(lambda: self._is_stopped or self.save is not save or bool(self.faults)),
            executor_of(self._threads, None) as executor,
        ):
            doing("Playing the games")
            options: dict[str, Any] = self.options | {"cluster": executor}
            data = report_data(self.game, run(self.game, games, **options), user_path(DEFAULT_HISTORY), options)
            doing("Drawing the charts")
            html = rendered("views.html", **report_context(data, None), files=[], is_live=True)
            self.report = LiveReport(save, data, html)
            self.changed("report")
