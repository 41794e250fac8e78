"""Writing a saved run, so that it can be stopped at any moment and go on."""

import io
import json
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sim.base.errors import BadInput, refusal, unwritable
from sim.base.files import InUse, write_atomically
from sim.base.notices import notice
from sim.base.version import __version__
from sim.contract.game import Match
from sim.contract.totals import Totals
from sim.frontend.languages.players import EXPERT
from sim.loading import saved_run
from sim.loading.checksums import binary_checksum, checksum, sealed
from sim.loading.matches import content_hash
from sim.loading.rules_hash import rules_hash
from sim.loading.saved_run import CARDS, MANIFEST, RESULT, TALLIES, Manifest, SavedRun, part_name
from sim.running.game_rows import check_kinds, frame_of
from sim.running.progress import Goal, Progress
from sim.running.runner import Chunk
from sim.sheets.editing.as_played import files_of
from sim.sheets.formats.text import read_text
from sim.sheets.loading import SAVED_RUN_MARK

_LOCK = ".lock"
_PART_BYTES = 16 << 20
# Saves come quickly at first, and then ever more seldom, so that a long run leaves few files.
_SOONEST = 0.5
_LATEST = 30.0


class Writer(Progress):
    def __init__(self, path: Path, match: Match, seed: int, goal: Goal, records: Sequence[str] | None) -> None:
        super().__init__(Totals(seed), goal)
        self.path = path
        self._match = match
        self._parts = list[int]()
        self._part_checksums: dict[str, str] = {}
        self._held: set[str] = set()  # Files that are behind, since another program had them open.
        if not (path / MANIFEST).exists():
            self._begin(records or ())
        self.saved = SavedRun(path)
        self._check_same(seed, records)
        self.saved.relabel(match)
        progress, totals = self.saved.progress()
        super().__init__(totals, Goal(progress.most, progress.precision, progress.look), progress.play_seconds)
        self.records = tuple(self.saved.manifest.records)
        self._parts = progress.parts
        self._part_checksums = progress.part_checksums
        for kind in self.records:
            self.saved.parts(kind, totals.games)
        self._sweep()
        self._waiting: list[Chunk] = []
        self._safe = totals.games
        self._whole = True
        self._started = self._saved_at = time.monotonic()

    def _write(self, name: str, content: bytes) -> None:
        try:
            write_atomically(self.path / name, content)
            self._held.discard(name)
        except OSError as error:
            if isinstance(error, InUse) and name in (TALLIES, RESULT) and (self.path / name).exists():
                self._held.add(name)  # The earlier file is still true, and the next save makes up for this one.
                return
            fix = "What was saved before is safe. Make room, and give the same command with --resume."
            raise unwritable(self.path / name, error, fix) from None

    def _begin(self, records: Sequence[str]) -> None:
        """The manifest comes last: without it the folder is no run yet."""
        match = self._match
        game = self._match.game
        seed = self.totals.seed
        files = {f"{CARDS}/rules.toml": b""} | {
            f"{CARDS}/{name}": data for name, data in files_of(match.content).items()
        }
        copies: dict[tuple[str, str], str] = {}
        strategies = {}
        for key, (name, text) in self._strategies().items():
            strategies[key] = copies.setdefault((name, text), f"strategies/{len(copies) + 1}/{name}")
            files[strategies[key]] = text.encode()
        game_file = f"game/{Path(game.source.path).name}" if game.source else None
        if game.source:
            files |= {f"game/{Path(file.path).name}": file.text.encode() for file in game.source.files}
        manifest = Manifest(
            format=saved_run.FORMAT,
            version=__version__,
            game=game.name,
            game_file=game_file,
            code_hash=str(rules_hash(match)),
            content_hash=content_hash(match),
            seed=seed,
            cards=match.content.source,
            changes=match.content.changes,
            players=[player.spec for player in match.chosen] if match.chosen else None,
            labels=[player.strategy for player in match.players],
            strategies=strategies,
            records=list(records),
            files={name: checksum(content) for name, content in files.items()},
            witness=saved_run.witness_of(match, seed),
        )
        for name, content in files.items():
            self._write(name, content)
        self._write_progress()
        self._write(MANIFEST, json.dumps(sealed(manifest.model_dump()), indent=1).encode())

    def _strategies(self) -> dict[str, tuple[str, str]]:
        """Each file's name and text: those that play, and the others that a report would set against them."""
        found = {
            player.asked: (player.file_name, player.file.text) for player in self._match.as_played() if player.file.text
        }
        for guide in filter(None, (player.guide for player in self._match.players)):
            found.setdefault(EXPERT, (f"{EXPERT}.toml", guide.text))
        for key, entry in self._match.game.catalog().strategies.items():
            if entry.path.suffix == ".toml" and key.casefold() not in map(str.casefold, found):
                with suppress(BadInput):
                    found[key] = entry.path.name, read_text(entry.path, entry.shown)
        return found

    def _check_same(self, seed: int, records: Sequence[str] | None) -> None:
        was = self.saved.manifest
        anew = "Choose a new folder with --out"
        if was.game != self._match.game.name:
            raise refusal(self.path, f"is a run of {was.game}. {anew}.")
        if other := self.saved.other_rules(self._match):
            own = f", or go on with its own: {self.saved.going_on}" if other == saved_run.OTHER_CONTENT else "."
            raise refusal(self.path, f"was played {other}. {anew}{own}")
        if was.seed != seed:
            raise refusal(self.path, f"was played with another seed. Add --seed {was.seed}.")
        if was.witness != saved_run.witness_of(self._match, seed):
            raise self.saved.damaged(MANIFEST, "its first games do not end as they did")
        if records is not None and list(records) != was.records:
            fix = f"Give --records {was.records[-1]}" if was.records else "Leave out --records"
            raise refusal(self.path, f"was begun with other records. {fix}, or choose a new folder.")

    def _sweep(self) -> None:
        """Take away what a stopped run wrote, but never committed."""
        drafts = (path for path in self.path.rglob(".*") if re.fullmatch(r"\..+\.[0-9a-f]{32}", path.name))
        parts = (path for path in self.path.glob("records/*/*.parquet") if re.fullmatch("[0-9]{13}", path.stem))
        for path in [*drafts, *(part for part in parts if int(part.stem) >= self.totals.games)]:
            path.unlink()

    def _write_progress(self) -> None:
        parts = {"parts": self._parts, "part_checksums": self._part_checksums}
        document = asdict(self.goal) | {"play_seconds": self.play_seconds, **parts, "totals": self.totals.to_json()}
        self._write(TALLIES, json.dumps(sealed(document), separators=(",", ":")).encode())

    def add(self, totals: Totals, chunk: Chunk | None) -> None:
        self._whole = False  # Ctrl-C may come between any two lines, and half a chunk must not be saved.
        super().add(totals, chunk)
        if chunk:
            self._waiting.append(chunk)
        self._whole = True
        now = time.monotonic()
        held = sum(one.outcomes.nbytes + (0 if one.marks is None else one.marks.nbytes) for one in self._waiting)
        if held >= _PART_BYTES or now > self._saved_at + min(_SOONEST + (now - self._started) / 10, _LATEST):
            self.save()

    def save(self) -> None:
        if not self._whole:
            return
        self._whole = False
        if self._waiting:
            for kind in self.records:
                frame_of(self._match, kind, self._waiting).write_parquet(file := io.BytesIO())
                self._write(name := part_name(kind, self._safe), file.getvalue())
                self._part_checksums[name] = binary_checksum(file)
        if self._waiting:
            self._parts.append(self._safe)
        self._write_progress()
        self._waiting = []
        self._safe = self.totals.games
        self._saved_at = time.monotonic()
        self._whole = True

    def finish(self, document: dict[str, Any]) -> None:
        self._write(RESULT, json.dumps(sealed(document), allow_nan=False).encode())

    def tell_what_is_behind(self) -> None:
        for name in sorted(self._held):
            fix = "Close that, and give the same command with --resume."
            notice(f"{self.path / name} is open in another program, so the end of this run is not saved. {fix}")


def _holds_only_a_beginning(path: Path) -> bool:
    """A run that was stopped before it had a manifest had played nothing. One that has lost it may have."""
    played = (path / TALLIES).exists() and b'"totals":{"games":0,' not in (path / TALLIES).read_bytes()
    return (path / SAVED_RUN_MARK).exists() and not (played or (path / RESULT).exists() or (path / "records").exists())


def _check_usable(path: Path, resume: bool) -> None:
    try:
        if (path / MANIFEST).exists() and (resume or (path / TALLIES).exists()):
            if not resume:
                raise refusal(path, "holds a run already. Add --resume to go on with it, or choose a new folder.")
            SavedRun(path)
        elif path.exists() and not _holds_only_a_beginning(path) and (not path.is_dir() or any(path.iterdir())):
            raise refusal(path, "is there already, and is not a saved run. Choose a new folder with --out.")
    except OSError as error:
        raise refusal(path, f"cannot be used: {error.strerror}. Choose another with --out.") from None


@contextmanager
def writing(
    path: Path, resume: bool, match: Match, seed: int, goal: Goal, records: Sequence[str] | None
) -> Iterator[Writer]:
    """The system holds the lock, so it goes with the process, however that ends."""
    check_kinds(match, records or ())
    _check_usable(path, resume)
    match.warm_up()
    lock = FileLock(path / _LOCK, blocking=False)
    try:
        path.mkdir(parents=True, exist_ok=True)
        if not (path / SAVED_RUN_MARK).exists():
            (path / SAVED_RUN_MARK).touch()  # The folder is ours, even if we are stopped before it has a manifest.
        lock.acquire()
    except Timeout:
        raise refusal(path, "another process is writing this run. Wait for it, or stop it and --resume.") from None
    except OSError as error:
        raise unwritable(path, error) from None
    try:
        _check_usable(path, resume)  # Another may have begun and ended here since the first look.
        writer = Writer(path, match, seed, goal, records)
        try:
            yield writer
        except BaseException:
            with suppress(BadInput):
                writer.save()
            raise
        finally:
            writer.tell_what_is_behind()
    finally:
        lock.release()
