"""Every notebook, and every command and example in the README and the manual, at a small size."""

import io
import os
import re
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import sim
from sim.base import arguments
from sim.bots.learning.training import Training
from sim.cli.main import main
from sim.frontend.languages.players import SEARCH
from sim.loading.matches import content_hash
from sim.loading.prepare import prepare
from sim.web.serve import LivePage
from tests.helpers import ROOT, all_but, few_of
from tests.manual import PAGES, blocks_in, files_in, follow

pytestmark = pytest.mark.slow

SMALL = """
import functools
import sim.analysis.opponents.train
import sim.base.arguments
import sim.bots.learning.adapting

def _small(*given, _games=sim.base.arguments.games):
    count, precision = _games(*given)
    return min(count, 300), precision

sim.base.arguments.games = _small
sim.analysis.opponents.train.SEARCH = "search@rollouts=10"
sim.analysis.opponents.train.Training = functools.partial(sim.analysis.opponents.train.Training, share=0.003)
sim.bots.learning.adapting._games_for = lambda header: (200, 0)
"""


@pytest.mark.parametrize(("page", "count"), [("own-game", 1), ("card-game", 2)])
def test_a_tutorial_shows_its_example_whole(page, count):
    files = files_in(ROOT / f"docs/tutorials/{page}.md")
    assert len(files) == count and files == {name: (ROOT / "docs/examples" / name).read_text("utf-8") for name in files}


@pytest.mark.parametrize(
    "page",
    all_but([page for page in PAGES if {"sh", "python"} & {one[0] for one in blocks_in(page)}], "opponents"),
)
def test_the_commands_of_a_page(page, monkeypatch, capsys):
    """`make manual` also checks the output that depends on the number of games."""

    def run(words):
        monkeypatch.setattr(sys, "argv", ["brawlsim", *words])
        monkeypatch.setattr(sys, "stdin", io.StringIO(""))
        with pytest.raises(SystemExit) as stopped:
            main()
        assert stopped.value.code in ((0, 1, 3) if words[0] == "gate" else (0,)), words
        return "".join(capsys.readouterr())

    monkeypatch.setattr(arguments, "games", arguments.games)
    monkeypatch.setattr("sim.analysis.opponents.train.SEARCH", SEARCH)
    monkeypatch.setattr("sim.analysis.opponents.train.Training", Training)
    monkeypatch.setattr("webbrowser.open", lambda url: None)
    monkeypatch.setattr("sim.cli.app._keep_serving", LivePage.stop)
    exec(SMALL, {})
    assert follow(page, run, lambda words: words[0] in ("init", "check", "replay", "play", "exact")) == []
    for language, name, text in blocks_in(page):
        if (language, name) == ("python", ""):
            exec(text, {})


@pytest.mark.parametrize("path", few_of(sorted(ROOT.glob("notebooks/*.ipynb")), "1-first-look", "3-writing-a-bot"))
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
    assert any(" games/s" in update for update in updates)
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


def test_the_index_leads_to_every_page():
    index = (ROOT / "docs/README.md").read_text(encoding="utf-8")
    assert [
        page.name
        for page in PAGES
        if page.name != "README.md" and f"({page.relative_to(ROOT / 'docs').as_posix()})" not in index
    ] == []


def test_the_sample_report_and_the_baseline_are_of_todays_cards():
    """`make sample` and `brawlsim gate --accept` renew them."""
    assert content_hash(prepare("pillar")) in Path(ROOT, "reports/sample/findings.md").read_text(encoding="utf-8")
    baseline = Path(ROOT, "reports/baseline.json").read_text(encoding="utf-8")
    assert [game["name"] for game in sim.games().games if content_hash(prepare(game["name"])) not in baseline] == []
