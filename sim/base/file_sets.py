"""Replacing several files as one, in a folder that may hold the user's own files too.

No system swaps several files in one step. So the new ones are written to a hidden folder, the old ones are moved
aside, one `main` file is replaced, and then the other new ones are moved in. Old and new never lie side by side, and
whatever was cut short is undone if `main` had not been replaced, and finished if it had.
"""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from sim.base.files import move, turn_at, write_to_disk

_WORK = ".brawlsim-replacing"


class FileSet:
    def __init__(self, folder: Path, main: str) -> None:
        self._folder = folder
        self._main = main
        self._work = folder / _WORK
        self._old = self._work / "old"
        self._new = self._work / "new"

    @contextmanager
    def held(self) -> Iterator[None]:
        """Other writers wait meanwhile."""
        with turn_at(self._folder):
            self._settle()
            yield

    def mend(self) -> None:
        """Put the folder in order after a process that was killed."""
        if self._work.exists():
            with turn_at(self._folder):
                self._settle()

    def replace(self, earlier: Iterable[str], files: Mapping[str, bytes]) -> None:
        """Replace the `earlier` files with these.

        Call it while the folder is `held`. Names are paths within the folder.
        """
        try:
            for name in (self._main, *files.keys() - {self._main}):
                write_to_disk(self._new / name, files[name])
            for name in earlier:
                if name != self._main and (self._folder / name).is_file():
                    move(self._folder / name, self._old / name)
            move(self._new / self._main, self._folder / self._main)
        finally:
            self._settle()

    def _settle(self) -> None:
        if not self._work.exists():
            return
        main = self._new / self._main
        kept = self._old if main.exists() else self._new
        for path in _files_in(kept):
            if not (place := self._folder / path.relative_to(kept)).exists():
                move(path, place)
        for path in _files_in(self._new):
            if path != main:  # It goes last, since it shows that the others are not wanted.
                path.unlink()
        if self._old.exists():
            shutil.rmtree(self._old)
        shutil.rmtree(self._work)


def _files_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.rglob("*")) if path.is_file()]
