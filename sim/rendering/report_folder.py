"""Putting a report in its folder, whole or not at all, and without harm to a user's files."""

import html
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from sim.base.errors import refusal
from sim.base.file_sets import FileSet
from sim.base.files import InUse

PAGE = "index.html"
_MARK = b'<meta name="generator" content="Brawlsim'
_BESIDE = ("findings.md", "report.json", "report.xlsx", "csv")
_ELSEWHERE = "Choose another folder with --out."
_NOT_OURS = f"is not a Brawlsim report, so it is left alone. {_ELSEWHERE}"


@contextmanager
def _explained(folder: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except InUse as error:
        fix = "Close any program that has it open, such as Excel, and run this again."
        raise refusal(error.filename, f"cannot be replaced: {error.strerror}. {fix}") from None
    except OSError as error:
        raise refusal(folder / PAGE, f"cannot be {verb}: {error.strerror}. {_ELSEWHERE}") from None


def _report_in(folder: Path) -> list[Path]:
    """An earlier report is its page, and what that links to."""
    page = folder / PAGE
    if not page.exists() or _MARK not in (content := page.read_bytes())[:1000]:
        return []
    links = re.findall(r'<a download href="([^"]+)"', content.decode(errors="replace"))
    names = [name for name in map(html.unescape, links) if re.fullmatch(r"(csv/)?[^/\\:]+", name)]
    return [*(folder / name for name in names), page]


def check_writable(folder: Path) -> None:
    """Refuse before any game is played, rather than after a long run."""
    with _explained(folder, "used"):
        nearest = next(parent for parent in (folder / PAGE).absolute().parents if parent.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise refusal(nearest, "is not a folder that can be written to. Choose another with --out.")
        FileSet(folder, PAGE).mend()
        if not _report_in(folder):
            for path in map(folder.joinpath, (PAGE, *_BESIDE)):
                if path.exists():
                    raise refusal(path, _NOT_OURS)


def write(root: Path, files: Mapping[Path, bytes]) -> None:
    """Each page among the files replaces the report in its folder, so that no old table can pass for a new one."""
    file_set = FileSet(root, PAGE)
    with _explained(root, "written"), file_set.held():
        earlier = [old for path in files if path.name == PAGE for old in _report_in(path.parent)]
        for path in files:
            if path.exists() and not (path in earlier and path.is_file()):
                raise refusal(path, _NOT_OURS)
        named = {path.relative_to(root).as_posix(): content for path, content in files.items()}
        file_set.replace([path.relative_to(root).as_posix() for path in earlier], named)
