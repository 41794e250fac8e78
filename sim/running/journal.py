"""The measurements that a search has finished. Searches are deterministic, so with these one can retrace its steps."""

import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from sim.base.errors import refusal, unwritable
from sim.base.files import write_atomically
from sim.base.hashing import digest
from sim.running.watch import Watch


def _line(entry: Any) -> bytes:
    """Encode one entry with its checksum.

    It begins with its line end, so that it never joins what a killed process left half written.
    """
    text = json.dumps(entry).encode()
    return b"\n%08x %s" % (zlib.crc32(text), text)


def entries_in(path: Path) -> list[Any]:
    """Read the entries that are whole. The games of any other are simply played again."""
    try:
        lines = path.read_bytes().split(b"\n")
    except OSError as error:
        raise refusal(path, f"cannot be read: {error.strerror}. Choose a new name with --out.") from None
    return [json.loads(line[9:]) for line in lines if line[:9] == b"%08x " % zlib.crc32(line[9:]) and line[9:]]


class Journal:
    """A file with a `heading`, which says what search it is of, and then a line for each measurement.

    With no `path`, nothing is kept. `stop` is the Ctrl-C that ended the search, if one did.
    """

    def __init__(self, path: Path | None = None, heading: Any = None, entries: Any = ()) -> None:
        self.path = path
        self._heading = heading
        self._known = dict[str, Any](reversed(entries))  # Of a repeated measurement, the first saw what was new.
        self.stop: KeyboardInterrupt | None = None
        self.watch = Watch()  # That of the search's sampler.

    def kept(self, what: Any, measure: Callable[[], Any]) -> Any:
        """Return a measurement from the journal, or make it and write it there.

        `what` tells this measurement from the search's others. Both it and the result must come through JSON.
        """
        key = digest(json.dumps(what, default=str), 32)
        if not self.path:
            return measure()
        if key in self._known:
            result, (games, mishaps, signs, leaks) = self._known[key]
            # The first games that went wrong are played again, so that a warning can say how to see one.
            if mishaps.keys() <= self.watch.mishaps.keys():
                self.watch.take_in(games, mishaps, signs, leaks)
                return result
        earlier = self.watch.copy()
        result = measure()
        self._add(self.path, _line([key, [result, self.watch.since(earlier)]]))
        return result

    def _add(self, path: Path, line: bytes) -> None:
        try:
            if not path.exists():
                write_atomically(path, _line(self._heading))
            with path.open("ab") as file:
                file.write(line)
        except OSError as error:
            fix = "What was saved before is safe. Make room, and give the same command with --resume."
            raise unwritable(path, error, fix) from None

    def discard(self) -> None:
        with suppress(OSError):  # The answer is written, and must not be lost for this.
            if self.path:
                self.path.unlink()
