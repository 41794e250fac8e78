"""Every notebook, and every command and example in the README and the manual, at a small size."""

import io
import os
import re
import shlex
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import sim
from sim.base import arguments
from sim.cli.main import main
from sim.content.players import SEARCH
from sim.loading.matches import content_hash
from sim.loading.prepare import prepare
from sim.players.learning.training import Training
from sim.web.serve import LivePage
from tests.helpers import ROOT

pytestmark = pytest.mark.slow

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SMALL = """
import functools
import sim.analysis.train
import sim.base.arguments
import sim.players.learning.adapting

def _small(*given, _games=sim.base.arguments.games):
    count, precision = _games(*given)
    return min(count, 300), precision

sim.base.arguments.games = _small
sim.analysis.train.SEARCH = "search@rollouts=10"
sim.analysis.train.Training = functools.partial(sim.analysis.train.Training, work=10**7)
sim.players.learning.adapting._games_for = lambda header: (200, 0)
"""


def blocks_of(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def files_in(page):
    """Blocks that have a file's name after their language."""
    files = {}
    for name, text in re.findall(
        r"^```\w+ ([^+\s]+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    ):
        files[name] = f"{files[name]}\n\n{text}" if name in files else text
    return files


def steps_in(page):
    """Its commands in their order, and the rows that a block such as `csv +FILE` adds to a file."""
    text = page.read_text(encoding="utf-8")
    for name, block in re.findall(r"^```(?:sh|csv \+(\S+))\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        commands = (part for line in block.splitlines() for part in line.split("&&"))
        yield from [("add", name, block)] if name else (shlex.split(one, comments=True) for one in commands)


@pytest.mark.parametrize(("page", "count"), [("own-game", 1), ("card-game", 2)])
def test_a_tutorial_shows_its_example_whole(page, count):
    files = files_in(ROOT / f"docs/{page}.md")
    assert len(files) == count and files == {name: (ROOT / "docs/examples" / name).read_text("utf-8") for name in files}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks_of(page, "(?:sh|python)")], ids=lambda page: page.name
)
def test_the_commands_of_a_page(page, monkeypatch):
    monkeypatch.setattr(arguments, "games", arguments.games)
    monkeypatch.setattr("sim.analysis.train.SEARCH", SEARCH)
    monkeypatch.setattr("sim.analysis.train.Training", Training)
    monkeypatch.setattr("webbrowser.open", lambda url: None)
    monkeypatch.setattr("sim.cli.app._keep_serving", LivePage.stop)
    exec(SMALL, {})
    if page.name == "gate.md":
        sim.init(".")
    for name, text in files_in(page).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    for program, *words in steps_in(page):
        if program == "add":
            with Path(words[0]).open("a", encoding="utf-8") as file:
                file.write(words[1])
        elif program == "cd":
            monkeypatch.chdir(*words)
        elif program == "make":
            assert f"\n{words[0]}:" in (ROOT / "Makefile").read_text()
        else:
            assert program == "brawlsim"
            monkeypatch.setattr(sys, "argv", [program, *words])
            monkeypatch.setattr(sys, "stdin", io.StringIO("1\n"))
            with pytest.raises(SystemExit) as stopped:
                main()
            assert stopped.value.code in ((0, 1, 3) if words[0] == "gate" else (0,)), words
    for block in blocks_of(page, "python"):
        exec(block, {})


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook(path):
    book = nbformat.read(path, 4)
    code = "\n".join(cell.source for cell in book.cells if cell.cell_type == "code")
    assert re.match(r"# .*\?\n", book.cells[0].source)
    assert set(re.findall(r"\bsim\.(\w+)", code)) <= set(sim.__all__) and not re.search(r"\._|from sim", code)
    book.cells.insert(0, nbformat.v4.new_code_cell(SMALL))
    updates = []
    client = NotebookClient(book, timeout=300, kernel_name="python3")
    tell = client.process_message
    client.process_message = lambda message, *more: (updates.append(str(message["content"])), tell(message, *more))[1]
    client.execute(env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert any("<progress" in update for update in updates)
    assert any(
        {"text/html", "image/png"} & output.get("data", {}).keys() and "execution_count" in output
        for cell in book.cells
        for output in cell.get("outputs", ())
    )


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text(encoding="utf-8")):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE) if anchor else []
            assert not anchor or anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_the_sample_report_and_the_baseline_are_of_todays_cards():
    """`make sample` and `brawlsim gate --accept` renew them."""
    assert content_hash(prepare("pillar")) in Path(ROOT, "reports/sample/findings.md").read_text(encoding="utf-8")
    baseline = Path(ROOT, "reports/baseline.json").read_text(encoding="utf-8")
    assert [game["name"] for game in sim.games().games if content_hash(prepare(game["name"])) not in baseline] == []
