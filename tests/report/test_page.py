import base64
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

import sim
from tests.helpers import complaint, write_deck

HOSTILE = ["<script>alert(1)</script>", "[bold]x[/b]", "$x_$", ":smile: \x1b[31m", "Кощей 孙悟空"]


def test_the_report_is_one_page_with_its_charts_inside():
    report = sim.report("brawl", 500, out="team", set={"mana_to_win": 15}, seed=4)
    assert list(Path("team").iterdir()) == [report.path] == [Path("team/index.html")]
    page = report.path.read_text(encoding="utf-8")
    assert set(re.findall(r'(?:src|href)="(#|data:|.)', page)) == {"#", "data:"}
    charts = re.findall(r'base64,([^"]+)', page)
    assert [ElementTree.fromstring(base64.b64decode(chart)).tag[-3:] for chart in charts] == ["svg"] * 7
    assert all(name in page for name in report.result.tables["cards"].name_ru if "'" not in name)
    assert f"{report.result.players.win_rate[0]:.2%}" in page
    assert shlex.split(re.search("<code>(.*?)</code>", page)[1]) == [
        *("brawlsim", "report", "brawl", "-n", "500", "--seed", "4", "--set", "mana_to_win=15")
    ]


def test_it_replaces_an_earlier_report_but_no_other_file():
    for games in (10, 20):
        assert f"{games} games" in sim.report("brawl", games, out="team").path.read_text(encoding="utf-8")
    Path("team/index.html").write_text("my own page")
    assert "is not a Brawlsim report" in complaint(sim.report, "brawl", 10, out="team")
    assert "is not a folder" in complaint(sim.report, "brawl", 10, out="team/index.html/deeper")
    assert Path("team/index.html").read_text() == "my own page"


def test_users_text_stays_text():
    deck = write_deck({f"a{i}": {"name": name} for i, name in enumerate(HOSTILE)})
    report = sim.report("brawl", 50, cards=deck)
    page = report.path.read_text(encoding="utf-8")
    assert "<script" not in page
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in page
    shown = [name.replace("\x1b", "\ufffd") for name in HOSTILE]
    assert all(name in repr(report.result) for name in shown)
    assert {label.get_text() for label in report.result.plot("adventurers").axes[0].get_yticklabels()} == set(shown)


def test_a_result_shows_itself_in_a_notebook():
    result = sim.run("brawl", 100)
    assert f'<td class="count">{result.players.wins[0]}</td>' in result._repr_html_()


def test_the_mana_chart_draws_the_tables_means():
    result = sim.run("brawl", 100)
    winners = result.tables["mana_curve"].query("group == 'winners'")
    assert result.plot("mana_curve").axes[0].lines[0].get_ydata() == pytest.approx(winners["mean"].to_numpy())
    assert "Did you mean 'mana_curve'?" in complaint(result.plot, "mana curve")
