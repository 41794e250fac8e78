import errno
import os
import shutil
import signal
from itertools import count
from pathlib import Path

import pytest

import sim
from sim.loading import registry
from sim.rendering import page, report_folder
from tests.helpers import complaint, held_open, python

pytestmark = pytest.mark.slow

MINE = {"notes.txt": b"mine", "qi/csv/mine.csv": b"mine too"}


def seen(folder="site"):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in files if ".brawlsim" not in p.as_posix()}


def site(age):
    """Of two games, each with a table that the other age lacks."""
    tables = ["report.xlsx", f"csv/{age}.csv"]
    head = f'<meta name="generator" content="Brawlsim">{age}'
    links = "".join(f'<a download href="{name}">' for name in tables)
    files = {"index.html": head}
    for game in ("qi", "pillar"):
        files |= {f"{game}/index.html": head + links} | {f"{game}/{name}": age for name in tables}
    return {name: text.encode() for name, text in files.items()}


def write(age):
    report_folder.write(Path("site"), {Path("site", name): content for name, content in site(age).items()})


def begin():
    shutil.rmtree("site", ignore_errors=True)
    write("old")
    for name, content in MINE.items():
        Path("site", name).write_bytes(content)


def before_each_change(monkeypatch, act):
    def preceded(real):
        return lambda *given, **named: (act(), real(*given, **named))[1]

    for name in ("replace", "fsync", "unlink", "rmdir"):
        monkeypatch.setattr(os, name, preceded(getattr(os, name)))


@pytest.mark.parametrize("held", [None, "site/qi/report.xlsx"])
def test_killed_at_any_step_it_is_never_mixed_and_is_made_whole(monkeypatch, held):
    """A copy of the folder before a step is what a kill there would leave."""
    begin()
    steps, ages = count(), set()
    with monkeypatch.context() as patch:
        if held:
            held_open(patch, held)
        before_each_change(patch, lambda: shutil.copytree("site", f"killed/{next(steps)}"))
        if held:
            complaint(write, "new")
        else:
            write("new")
    for folder in Path("killed").iterdir():
        ages.add(age := "new" if seen(folder)["index.html"].endswith(b"new") else "old")
        assert MINE.items() <= seen(folder).items() <= (site(age) | MINE).items()
        report_folder.check_writable(folder)
        assert seen(folder) == site(age) | MINE and not (folder / ".brawlsim-replacing").exists()
    assert ages == ({"old"} if held else {"old", "new"})


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")], ids=repr)
def test_ctrl_c_or_a_full_disk_before_the_page_changes_leaves_the_old_report(monkeypatch, error):
    for last in range(7 + 6 + 1):  # Seven files are written, six are moved aside, and the page is replaced.
        begin()

        def fail(steps=count(), last=last):  # noqa: B008
            if next(steps) == last:
                raise error

        with monkeypatch.context() as patch, pytest.raises((KeyboardInterrupt, sim.BadInput)):
            before_each_change(patch, fail)
            write("new")
        assert seen() == site("old") | MINE


@pytest.mark.parametrize("name", site("old"))
def test_any_file_that_is_open_keeps_the_whole_old_report(monkeypatch, name):
    begin()
    held_open(monkeypatch, f"site/{name}")
    assert complaint(write, "new").startswith(f"{Path('site', name)}: cannot be replaced: Access is denied. Close")
    assert seen() == site("old") | MINE


def test_a_users_file_with_the_name_of_a_new_table_is_not_written_over():
    begin()
    Path("site/qi/csv/new.csv").write_text("mine")
    before = seen()
    assert "new.csv: is not a Brawlsim report" in complaint(write, "new") and seen() == before


@pytest.mark.parametrize(
    ("game", "workbook"), [("pillar", "report.xlsx"), pytest.param("all", "fudge/report.xlsx", marks=pytest.mark.long)]
)
def test_the_command_with_its_workbook_open_in_excel(monkeypatch, game, workbook):
    monkeypatch.setattr(registry, "game_names", lambda: ["pillar", "fudge"])
    monkeypatch.setattr(page, "_chart", lambda *given: "")
    sim.report(game, 10, out="site")
    Path("site/notes.txt").write_text("mine")
    before = seen()
    with monkeypatch.context() as patch:
        held_open(patch, f"site/{workbook}")
        assert "report.xlsx: cannot be replaced" in complaint(sim.report, game, 12, out="site")
    assert seen() == before
    sim.report(game, 12, out="site")
    assert seen().keys() == before.keys() and seen()[workbook] != before[workbook]


def test_a_killed_process_leaves_no_lock_and_loses_nothing():
    begin()
    script = """
import os, pathlib, signal
from sim.rendering import report_folder
real = os.replace
os.replace = lambda *paths: (real(*paths), os.kill(os.getpid(), signal.SIGTERM))
report_folder.write(pathlib.Path("site"), {pathlib.Path("site", name): b"" for name in ("index.html", "qi/index.html")})
"""
    assert abs(python("-c", script).returncode) == signal.SIGTERM and seen() != site("old") | MINE
    report_folder.check_writable(Path("site"))
    assert seen() == site("old") | MINE
