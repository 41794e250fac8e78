"""A saved run's folder, and reading it."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field, ValidationError

from sim.base.arguments import PathArg
from sim.base.errors import BadInput, Place, Problem, Problems, quoted, refusal
from sim.base.files import user_path
from sim.base.shell import command_line
from sim.bundled_games import NAMES
from sim.contract.game import Match
from sim.contract.totals import Totals
from sim.frontend.languages.players import CatalogEntry, Player, read_players
from sim.frontend.python.trust import check_known, only_known
from sim.loading.checksums import KEY, binary_checksum, checksum, sealed
from sim.loading.matches import seated
from sim.loading.registry import find_game, own_game
from sim.loading.rules_hash import parsed, rules_hash
from sim.running import runner
from sim.sheets.cell_types import Model
from sim.sheets.formats.text import read_bytes
from sim.sheets.loading import load_content

FORMAT = 1
MANIFEST = "manifest.json"
TALLIES = "tallies.json"
RESULT = "result.json"
CARDS = "cards"
OTHER_CONTENT = "with other cards, settings, strategies or players"
_WITNESSES = 64
_WRONG_CHECKSUM = "its checksum does not match"
_Inside = Annotated[str, Field(pattern=r"^(cards|strategies/[0-9]+|game)/[^/\\]+$")]
_Count = Annotated[int, Field(ge=0, lt=2**63)]
M = TypeVar("M", bound=Model)


class Manifest(Model):
    """What is being played. It is written once."""

    format: Annotated[int, Field(ge=1, le=FORMAT)]
    version: str
    game: str
    game_file: _Inside | None
    code_hash: str
    content_hash: str
    seed: _Count
    cards: str
    changes: dict[str, str]
    players: list[str] | None
    labels: list[str]  # What each player's strategy was called.
    strategies: dict[str, _Inside]
    records: list[Annotated[str, Field(pattern="^(games|rounds)$")]]
    files: dict[_Inside, str]
    witness: str


class StoredProgress(Model):
    """How far it has come. Replacing this file is what commits games and their records."""

    most: _Count
    precision: float | None
    look: _Count  # With a precision, the number of games at which it is next checked.
    play_seconds: float
    parts: list[_Count]  # The first game of each file of records.
    part_checksums: dict[str, str] = Field(default_factory=dict)  # Release 0.1.0 wrote none.
    totals: dict[str, Any]


def witness_of(match: Match, seed: int) -> str:
    """How the first games end. It shows whether other code still plays the same games."""
    played = runner.chunks(match.job(seed), range(_WITNESSES), runner.Threads(1))
    ends = [end for chunk in played for end in chunk.outcomes[["winner", "ending", "rounds"]].tolist()]
    return checksum(json.dumps(ends).encode())


def part_name(kind: str, first: int) -> str:
    return f"records/{kind}/{first:013}.parquet"


class SavedRun:
    def __init__(self, path: PathArg) -> None:
        self.path = user_path(path)
        self._anchored = user_path(path).absolute()
        self.going_on = command_line(["brawlsim", "run", str(self.path), "--resume"])
        if not (self.path / MANIFEST).is_file():
            raise refusal(self.path, f"is not a saved run, since it has no {MANIFEST}. Give a folder that --out made.")
        manifest = self._parsed(MANIFEST)
        written = manifest.get("format")
        self._has_checksums = KEY in manifest
        if isinstance(written, int) and written > FORMAT:
            raise refusal(self.path, f"has format {written}, and this Brawlsim reads up to {FORMAT}. Upgrade it.")
        self.manifest = self._read(MANIFEST, Manifest)

    def __getstate__(self) -> dict[str, Any]:
        """What it has read is read again, so that a pickle holds nothing of a game that is not trusted."""
        return {key: value for key, value in vars(self).items() if not hasattr(SavedRun, key)}

    def damaged(self, name: str, how: object) -> Exception:
        return refusal(self.path / name, f"is damaged or was edited ({how}). Put it back, or run again elsewhere.")

    def document(self, name: str) -> dict[str, Any]:
        """Read one of the run's JSON files, and verify its checksum.

        Only a run that was begun without checksums may lack one.
        """
        document = self._parsed(name)
        if (self._has_checksums or KEY in document) and document.get(KEY) != sealed(document)[KEY]:
            raise self.damaged(name, _WRONG_CHECKSUM)
        return document

    def _parsed(self, name: str) -> dict[str, Any]:
        try:
            return dict(json.loads(read_bytes(self._anchored / name, str(self.path / name)).decode("utf-8-sig")))
        except (ValueError, TypeError, RecursionError) as error:
            if isinstance(error, BadInput):
                raise
            raise self.damaged(name, error) from None

    def _read(self, name: str, model: type[M]) -> M:
        try:
            return model.model_validate(self.document(name))
        except ValidationError as error:
            fault = error.errors()[0]
            raise self.damaged(name, f"{fault['loc'][0]}: {fault['msg']}") from None

    def progress(self) -> tuple[StoredProgress, Totals]:
        progress = self._read(TALLIES, StoredProgress)
        try:
            return progress, Totals.from_json(self.manifest.seed, progress.totals)
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise self.damaged(TALLIES, error) from None

    def parts(self, kind: str, games: int) -> list[Path]:
        """The files with the records of the first so many games."""
        progress = self.progress()[0]
        names = [part_name(kind, first) for first in progress.parts if first < games]
        for name in names:
            try:
                with (self._anchored / name).open("rb") as file:
                    if file.seek(-4, os.SEEK_END) and file.read() != b"PAR1":
                        raise self.damaged(name, "it is cut short")
                    if name in progress.part_checksums and binary_checksum(file) != progress.part_checksums[name]:
                        raise self.damaged(name, _WRONG_CHECKSUM)
            except OSError as error:
                raise self.damaged(name, error.strerror) from None
        return [self._anchored / name for name in names]

    def relabel(self, match: Match) -> None:
        """The players keep the names that they began with, whichever copy of a strategy they now play."""

        def labelled(players: Sequence[Player]) -> tuple[Player, ...]:
            return tuple(
                replace(one, strategy=label) for one, label in zip(players, self.manifest.labels, strict=False)
            )

        match.players = labelled(match.players)
        match.chosen = match.chosen and labelled(match.chosen)

    def _checking(self, game: str, *words: str) -> str:
        """The command that runs some of its Python, and so marks that as trusted."""
        return command_line(["brawlsim", "check", game, "--cards", str(self.path / CARDS), *words])

    def _check_files(self) -> None:
        for name, expected in self.manifest.files.items():
            if checksum(read_bytes(self._anchored / name, str(self.path / name))) != expected:
                raise self.damaged(name, "it is not what was played")
        if not self.manifest.game_file and self.manifest.game not in NAMES:
            raise self.damaged(MANIFEST, f"there is no game {quoted(self.manifest.game)}")

    def _kept(self) -> dict[str, CatalogEntry]:
        paths = {key: self.path / name for key, name in self.manifest.strategies.items()}
        return {key: CatalogEntry(path, str(path)) for key, path in paths.items()}

    @cached_property
    def stored_match(self) -> Match:
        """What was played, for showing only. It runs none of the run's Python, and needs no game to load."""
        from sim.loading.stored_match import stored_match  # It imports the kit, which a bundled game's run need not.

        self._check_files()
        manifest = self.manifest
        result = self.document(RESULT) if (self._anchored / RESULT).exists() else None
        try:
            specs = [player["spec"] for player in result["players"]] if result else manifest.players or manifest.labels
            match = stored_match(manifest.game, self._anchored, list(manifest.files), manifest.game_file, specs, result)
        except (KeyError, TypeError, AttributeError) as error:
            raise self.damaged(RESULT, repr(error)) from None
        match.game = replace(match.game, address=str(self.path), kept=self._kept())
        match.content = replace(match.content, source=manifest.cards)
        match.remake = partial(_stored_match_in, self._anchored)
        return match

    @cached_property
    def obstacle(self) -> BadInput | None:
        """Why its game cannot be played here: its Python is not trusted yet, or this version cannot load it."""
        self._check_files()
        try:
            self.match  # noqa: B018
        except BadInput as error:
            return error
        return None

    @property
    def shown_match(self) -> Match:
        """The one that can be played, if there is no obstacle to that."""
        return self.stored_match if self.obstacle else self.match

    @cached_property
    def match(self) -> Match:
        """Build the match from the run's own copies of the game, the cards and the strategies."""
        self._check_files()
        manifest = self.manifest
        problems = Problems()
        if manifest.game_file:
            file = self.path / manifest.game_file
            check_known(file, self._checking(str(file)), True)
            with self._explained():
                game = own_game(file, str(file), manifest.game)
        else:
            game = find_game(manifest.game)
        for file in (self.path / name for name in manifest.strategies.values() if name.casefold().endswith(".py")):
            check_known(file, self._checking(game.address or game.name, "--player", str(file)))
        game = replace(game, address=str(self.path), kept=self._kept())
        with only_known(), self._explained():
            content = load_content(game.name, game.schema, self.path / CARDS, {}, problems, as_played=True)
            players = read_players(game.catalog(), manifest.players, problems) if manifest.players else None
            match = seated(game, replace(content, path=None), players, problems)
            problems.raise_any()
        self.relabel(match)
        return match

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            fault = (
                "cannot be played again, since this version of Brawlsim does not load its game as it was saved. "
                "`report` and `sim.load` still show it. CHANGELOG.md says how to bring a game up to date."
            )
            raise BadInput([Problem(Place(str(self.path)), fault), *error.problems]) from None

    def other_rules(self, match: Match) -> str:
        """How the games of this match may differ from the run's, to follow "was played"; or nothing."""
        was = parsed(self.manifest.code_hash)
        version = self.manifest.version
        other_version = f"by another version of the rules (Brawlsim {version})"
        if was is None:
            return other_version
        now = rules_hash(match)
        if was.content != now.content:
            return OTHER_CONTENT
        if was.python != now.python:
            return "before an edit of your own game or bot, or of a number that it reads"
        return "" if was.engine == now.engine else other_version

    @cached_property
    def has_our_code(self) -> bool:
        return not (self.obstacle or self.other_rules(self.match))

    def check_replayable(self) -> list[str]:
        """Raises `BadInput` unless its games can be played again. Returns what should be said of them."""
        if self.has_our_code:
            return []
        other = f"was played {self.other_rules(self.match)}"
        if witness_of(self.match, self.manifest.seed) != self.manifest.witness:
            fix = "To replay them, go back to what it was played with."
            raise refusal(self.path, f"{other}, and its games would end differently now. {fix}")
        return [f"This run {other}. Its first {_WITNESSES} games end alike today, but a later one might not."]


def _stored_match_in(path: Path) -> Match:
    return SavedRun(path).stored_match
