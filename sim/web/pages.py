"""The parts of the live page, and what its buttons do."""

import io
import threading
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from sim.analysis.reporting.plain_words import setting_sentence
from sim.analysis.shared.found import listed
from sim.analysis.shared.naming import names_with_decks
from sim.base.errors import BadInput, quoted, refusal
from sim.base.notices import told_to
from sim.contract.game import Match
from sim.contract.presenting import printed_piece
from sim.frontend.languages.players import HUMAN
from sim.loading.matches import command_for
from sim.rendering.card_places import card_rows
from sim.rendering.cells import sections_of
from sim.rendering.page import rendered, script_of, shown
from sim.rendering.report_page import folder_of, links_for, strategies_of
from sim.web.edits import WHAT_IF, Edit, open_fields, open_settings, ranked
from sim.web.seating import TABLE, Setup, bots_of, nameable_in
from sim.web.tables import PlayedGame, WatchedGame
from sim.web.workbench import Workbench

PARTS = ("status", "saves", "editor", "variants", "play", "deck", "watch", "report")
Body = dict[str, Any]


class Pages:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._table = threading.Lock()
        self._reviewing = threading.Lock()
        self._played: PlayedGame | None = None
        self._watched: WatchedGame | None = None
        self.actions: dict[str, Callable[[Body], None]] = {
            "variants": lambda body: bench.add_variant(body.get("changes")),
            "remove": lambda body: bench.remove_variant(self._variant(body.get("variant")).number),
            "begin": self._begin,
            "move": lambda body: self._go_on(body, lambda game: game.after(body.get("move"))),
            "undo": lambda body: self._go_on(body, PlayedGame.undone),
            "hint": lambda body: self._go_on(body, PlayedGame.with_hint),
            "review": self._review,
            "watch": self._watch,
            "turn": self._turn,
        }

    def versions(self) -> dict[str, int]:
        return {part: self._bench.versions[part] for part in PARTS}

    @property
    def is_ready(self) -> bool:
        return self._bench.is_ready

    def whole(self) -> str:
        if not self.is_ready:
            return rendered("live/waiting.html", bench=self._bench, script=script_of("waiting.js"))
        versions = self.versions()
        parts = {name: (versions[name], self.part(name)) for name in PARTS}
        return rendered(
            "live.html", game=self._bench.save.match.game, parts=parts, script=script_of("page.js", "live.js")
        )

    def part(self, name: str) -> str:
        bench = self._bench
        match = self._bench.save.match
        if name == "report" and bench.report:
            return bench.report.html
        version = bench.versions[name]
        context = {"bench": bench, "match": match, "folder": folder_of(None)}
        if name in ("saves", "variants"):
            edits = [(one, None) for one in bench.saves] if name == "saves" else ranked(bench.variants)
            context |= {"edits": [self._shown(one) | {"rank": rank} for one, rank in edits], "linked": links_for(match)}
        elif name == "editor":
            context |= {"choices": self._editable()}
        elif name == "deck":
            context |= {"cards": [printed_piece(match.content, row) for row in card_rows(match) if row.card.copies]}
        elif name in ("play", "watch"):
            game = self._played if name == "play" else self._watched
            context |= {
                "table": game and game.context(),
                "step": version,
                "setup": game.setup if game else Setup.usual(match, name == "play"),
                "counts": list(match.player_counts),
                "bots": bots_of(match),
                "nameable": nameable_in(match),
                "variants": [(one.number, f"as in variant {one.number}") for one in bench.variants if one.comparison],
                "strategies": strategies_of(match),
            }
        return rendered(f"live/{name}.html", **context)

    def _shown(self, edit: Edit) -> dict[str, Any]:
        result = edit.result
        comparison = edit.comparison
        words = [word for key, value in edit.changes.items() for word in ("--change", f"{key}={value}")]
        return {
            "edit": edit,
            "result": result,
            "listing": list(comparison.listing())
            if comparison
            else [(key, "", "?", value) for key, value in edit.changes.items()],
            "sections": [shown(result, section, charts=False) for section in sections_of(result)] if result else [],
            "is_measuring": self._bench.is_measuring(edit),
            "command": command_for(self._bench.save.match, "compare", *words),
        }

    def _editable(self) -> list[dict[str, Any]]:
        match = self._bench.save.match
        names = names_with_decks(match)
        model = type(match.content.settings)
        cards = [
            {
                "id": row.card.id,
                "name": names[row.card.id],
                "group": row.spec.name.capitalize(),
                "fields": [
                    {
                        "key": f"{row.card.id}.{name}",
                        "label": name.replace("_", " ") + (" (locked)" if name in row.card.locked else ""),
                        "value": row.text(name),
                        "is_long": name == row.spec.text_column,
                    }
                    for name in open_fields(row)
                ],
            }
            for row in match.content.rows
        ]
        settings = [
            {
                "key": name,
                "label": setting_sentence(model.model_fields[name].description or name),
                "value": str(value).lower()
                if isinstance(value := getattr(match.content.settings, name), bool)
                else str(value),
                "options": choices,
            }
            for name, choices in open_settings(match).items()
        ]
        return [*cards, {"id": "", "name": "The settings", "group": "Rules", "fields": settings}]

    def _variant(self, number: Any) -> Edit:
        for variant in (one for one in self._bench.variants if one.number == number):
            return variant
        raise refusal(WHAT_IF, f"there is no variant {quoted(number)} any more.")

    def edited_copy(self, number: int) -> tuple[str, bytes]:
        """Return a variant's copy: its name and its bytes.

        Several files come in an archive, with a note of whatever else differs.
        """
        with self._bench.lock:
            variant = self._variant(number)
            save = self._bench.save
        if self._bench.faults:
            raise refusal(WHAT_IF, "your last save has a fault, so a copy would lack its edits. Mend that first.")
        if not variant.comparison:
            raise BadInput(variant.faults)
        copy = save.originals.edited(variant.comparison.after.content)
        archive = io.BytesIO()
        notes = (
            [f"These cells had formulas, and now have values: {', '.join(copy.overwritten)}."]
            if copy.overwritten
            else []
        )
        if copy.stale:
            notes += ["Open the workbook and save it once, so that its formulas are worked out again."]
        if given := save.match.content.changes:
            notes += [f"It also has what --set changed: {listed(given, 50)}."]
        files = copy.files | ({"read-me.txt": "\n".join(notes).encode()} if notes else {})
        if len(files) == 1:
            ((name, content),) = files.items()
            return f"variant-{number}-{Path(name).name}", content
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
            for name, content in files.items():
                packed.writestr(name, content)
        return f"variant-{number}.zip", archive.getvalue()

    @contextmanager
    def _at_the_table(self, part: str) -> Iterator[None]:
        """Requests do not queue up behind a bot that is thinking."""
        if not self._table.acquire(blocking=False):
            raise refusal(TABLE, "the bots are still at work on your last request. Wait for them.")
        try:
            with told_to(lambda text: None):
                yield
            self._bench.changed(part)
        finally:
            self._table.release()

    def _cards_for(self, setup: Setup) -> Match:
        if not setup.variant:
            return self._bench.save.match
        if not (variant := self._variant(setup.variant)).comparison:
            raise BadInput(variant.faults)
        return variant.comparison.after

    def _begin(self, body: Body) -> None:
        with self._at_the_table("play"):
            setup = Setup.asked_in(body, self._bench.save.match)
            game = PlayedGame.begun(self._cards_for(setup), self._bench.options["seed"], setup)
            game.context()  # A fault in telling it is then this request's.
            self._played = game

    def _go_on(self, body: Body, step: Callable[[PlayedGame], PlayedGame]) -> None:
        with self._at_the_table("play"):
            if not self._played or body.get("step") != self._bench.versions["play"]:
                raise refusal(TABLE, "the game has moved on since this was shown. Look again, and choose.")
            (game := step(self._played)).context()
            self._played = game

    def _review(self, body: Body) -> None:
        """It takes some seconds, in which the table stays free."""
        if (game := self._played) and game.position.over and game.review is None:
            with self._reviewing, told_to(lambda text: None):
                reviewed = game.reviewed() if self._played is game else game
            with self._table:
                if self._played is game:
                    self._played = reviewed
                    self._bench.changed("play")

    def _watch(self, body: Body) -> None:
        bench = self._bench
        with self._at_the_table("watch"):
            if "card" not in body:
                setup = Setup.asked_in(body, bench.save.match)
                table = setup.table_of(self._cards_for(setup))
                seat = setup.seats.index(HUMAN) if HUMAN in setup.seats else 0
                self._watched = WatchedGame.of(table, bench.options["seed"], setup, seat, body.get("moves"))
            elif bench.report and (example := bench.report.data.examples.get(str(body["card"]))):
                setup = replace(Setup.usual(example.match, False), number=example.number)
                self._watched = WatchedGame.of(example.match, example.seed, setup, example.seat)
            else:
                raise refusal(TABLE, f"the report has no game for {quoted(body['card'])}.")

    def _turn(self, body: Body) -> None:
        with self._at_the_table("watch"):
            if not self._watched:
                raise refusal(TABLE, "no game is being shown. Choose one first.")
            self._watched = self._watched.at(body.get("turn"))
