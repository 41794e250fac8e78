"""The parts of the live page, and what its buttons do."""

import io
import threading
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sim.analysis.reporting.findings import setting_sentence
from sim.analysis.shared.found import listed
from sim.analysis.shared.naming import names_with_decks
from sim.base.errors import BadInput, quoted, refusal
from sim.base.notices import told_to
from sim.frontend.languages.players import split_spec
from sim.loading.matches import command_for
from sim.rendering.cells import sections_of
from sim.rendering.page import rendered, script_of, shown
from sim.rendering.report_page import folder_of, links_for, strategies_of
from sim.web.edits import WHAT_IF, Edit, open_fields, open_settings, ranked
from sim.web.tables import PlayedGame, WatchedGame, bots_of
from sim.web.workbench import Workbench

PARTS = ("status", "saves", "editor", "variants", "play", "watch", "report")
Body = dict[str, Any]


class Pages:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._table = threading.Lock()
        self._played: PlayedGame | None = None
        self._watched: WatchedGame | None = None
        self.actions: dict[str, Callable[[Body], None]] = {
            "variants": lambda body: bench.add_variant(body.get("changes")),
            "remove": lambda body: bench.remove_variant(self._variant(body.get("variant")).number),
            "begin": self._begin,
            "move": lambda body: self._go_on(body, lambda game: game.after(body.get("move"))),
            "undo": lambda body: self._go_on(body, PlayedGame.undone),
            "hint": lambda body: self._go_on(body, PlayedGame.with_hint),
            "watch": self._watch,
            "turn": self._turn,
        }

    def versions(self) -> dict[str, int]:
        return {part: self._bench.versions[part] for part in PARTS}

    def whole(self) -> str:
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
        elif name in ("play", "watch"):
            game = self._played if name == "play" else self._watched
            seats = [split_spec(p.spec)[1] for p in match.players]
            context |= {"table": game and game.context(), "step": version, "seats": seats}
            context |= {"bots": bots_of(match), "strategies": strategies_of(match)}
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
            raise refusal("The table", "the bots are still at work on your last request. Wait for them.")
        try:
            with told_to(lambda text: None):
                yield
            self._bench.changed(part)
        finally:
            self._table.release()

    def _begin(self, body: Body) -> None:
        bench = self._bench
        with self._at_the_table("play"):
            game = PlayedGame.begun(bench.save.match, bench.options["seed"], body.get("seats"), body.get("number"))
            game.context()  # A fault in telling it is then this request's.
            self._played = game

    def _go_on(self, body: Body, step: Callable[[PlayedGame], PlayedGame]) -> None:
        with self._at_the_table("play"):
            if not self._played or body.get("step") != self._bench.versions["play"]:
                raise refusal("The table", "the game has moved on since this was shown. Look again, and choose.")
            (game := step(self._played)).context()
            self._played = game

    def _watch(self, body: Body) -> None:
        bench = self._bench
        with self._at_the_table("watch"):
            if "card" not in body:
                seed = bench.options["seed"]
                self._watched = WatchedGame.between(bench.save.match, seed, body.get("seats"), body.get("number"))
            elif bench.report and (example := bench.report.data.examples.get(str(body["card"]))):
                self._watched = WatchedGame.of(example.match, example.seed, example.number, example.seat)
            else:
                raise refusal("The table", f"the report has no game for {quoted(body['card'])}.")

    def _turn(self, body: Body) -> None:
        with self._at_the_table("watch"):
            if not self._watched:
                raise refusal("The table", "no game is being shown. Choose one first.")
            self._watched = self._watched.at(body.get("turn"))
