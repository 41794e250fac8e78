import base64
import csv
import html
import json
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from python_calamine import CalamineWorkbook

import sim
from tests.helpers import complaint, python, write_deck

pytestmark = pytest.mark.slow

HOSTILE = ["<script>alert(1)</script>", "=1+1", "[bold]x[/b]", "$x_$", "a|b", ":smile: \x1b[31m", "Кощей 孙悟空"]


def test_a_report_has_its_findings_first_and_the_same_in_every_form():
    report = sim.report("qi", 3000, out="team", set={"rounds": 4}, seed=4)
    page, document = report.path.read_text(encoding="utf-8"), json.loads(Path("team/report.json").read_text())
    findings = document["findings"]
    assert (
        findings[0]["sentence"] == "The card Spent Scout is too weak."
        and {"path": "team/index.html"} | document == report.to_dict()
    )
    are_notes = [one["level"] == "note" for one in findings]
    assert are_notes == sorted(are_notes)
    sheet = CalamineWorkbook.from_path("team/report.xlsx").get_sheet_by_name("findings").to_python()
    texts = [
        {key: one.get(key, "") for key in ("level", "sentence", "evidence", "command", "advice")} for one in findings
    ]
    assert [dict(zip(sheet[0], row, strict=True)) for row in sheet[1:]] == texts == rows_of("team/csv/findings.csv")
    markdown = Path("team/findings.md").read_text(encoding="utf-8")
    assert words_of(page).index(findings[0]["evidence"]) < words_of(page).index("All the cards")
    assert findings[0]["evidence"].replace("`", "\\`") in markdown
    assert all(
        fact in text for fact in (report.result.content_hash, sim.__version__, "seed 4") for text in (page, markdown)
    )
    assert f"“{Path.cwd().name}” (.. from this page):brawlsim report qi -n 3000 --seed 4 --set rounds=4" in words_of(
        page
    )
    again = json.loads(python("-m", "sim", *shlex.split(findings[0]["command"])[1:], "--json").stdout)
    assert again["tables"]["power"] == document["power"]["tables"]["power"]


def words_of(page):
    return html.unescape(re.sub("<[^>]*>", "", page))


def test_the_workbook_has_the_figures_of_the_json():
    report = sim.report("pillar", 500)
    book, document = CalamineWorkbook.from_path(report.path.with_name("report.xlsx")), report.to_dict()
    for sheet, rows in (("power", document["power"]["tables"]["power"]), ("endings", document["tables"]["endings"])):
        header, *cells = book.get_sheet_by_name(sheet).to_python()
        expected = [pytest.approx({key: "" if one is None else one for key, one in row.items()}) for row in rows]
        assert [dict(zip(header, row, strict=True)) for row in cells] == expected


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


def test_it_replaces_an_earlier_report_but_no_other_file():
    for game in ("fudge", "pillar"):
        assert f"report {game}" in words_of(sim.report(game, 10, out="team").path.read_text(encoding="utf-8"))
    assert not Path("team/csv/wounds.csv").exists()
    Path("mine").mkdir()
    Path("mine/findings.md").write_text("my own notes")
    assert "mine/findings.md: is not a Brawlsim report" in complaint(sim.report, "pillar", 10, out="mine")
    assert "are about one game" in complaint(sim.report, "all", set={"laps": 1})
    Path("team/index.html").write_text("my own page")
    assert "is not a Brawlsim report" in complaint(sim.report, "brawl", 10, out="team")
    assert "is not a folder" in complaint(sim.report, "brawl", 10, out="team/index.html/deeper")
    assert Path("team/index.html").read_text() == "my own page"


def test_users_text_stays_text():
    deck = write_deck({f"a{i}": {"name": name} for i, name in enumerate(HOSTILE)})
    report = sim.report("brawl", 50, cards=deck)
    page = report.path.read_text(encoding="utf-8")
    assert page.count("<script") == 1 and "&lt;script&gt;alert(1)&lt;/script&gt;" in page
    shown = {name.removesuffix(" \x1b[31m") for name in HOSTILE}  # A colour code is dropped as it is read.
    assert all(name in repr(report.result) for name in shown)
    charts = (
        ElementTree.fromstring(base64.b64decode(chart)) for chart in re.findall(r'<img [^>]*base64,([^"]+)', page)
    )
    assert sum(shown <= set(chart.itertext()) for chart in charts) == 2
    folder = report.path.parent
    rendered = MarkdownIt("commonmark").enable("table").render((folder / "findings.md").read_text(encoding="utf-8"))
    assert all(f"<td>{html.escape(name)}</td>" in rendered for name in shown)
    assert [row["name"] for row in rows_of(folder / "csv/cards.csv")] == [
        name.replace("=", "'=").removesuffix(" \x1b[31m") for name in HOSTILE
    ]
    sheet = CalamineWorkbook.from_path(folder / "report.xlsx").get_sheet_by_name("cards").to_python()
    assert [row[2] for row in sheet[1:6]] == HOSTILE[:5]


def test_a_result_shows_itself_in_a_notebook():
    result = sim.run("brawl", 100)
    assert f'<td class="count">{result.players.wins[0]}</td>' in result._repr_html_()


def test_the_mana_chart_draws_the_tables_means():
    result = sim.run("brawl", 100)
    winners = result.tables["mana_curve"].query("group == 'winners'")
    assert result.plot("mana_curve").axes[0].lines[0].get_ydata() == pytest.approx(winners["mean"].to_numpy())
    assert "Did you mean 'mana_curve'?" in complaint(result.plot, "mana curve")
