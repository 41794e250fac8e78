import io
import re
import zipfile
from pathlib import Path

import pytest

import sim
from sim.analysis.comparing.before_after import Stage, before_and_after
from sim.analysis.comparing.comparison import Comparison
from sim.loading.matches import varied
from sim.loading.prepare import prepare
from sim.running.runner import Threads
from sim.running.sampler import Sampler
from tests.helpers import PIG, ROOT, SIGMAS, wait_for
from tests.web.client import Client

pytestmark = pytest.mark.slow

FIGHTERS = "id,name,modifier,my notes\na,A,0,keep\nb,B,0,\nc,C,{},\n"


def save(modifier):
    Path("duel").mkdir(exist_ok=True)
    Path("duel/fighters.csv").write_text(FIGHTERS.format(modifier))


def test_power_before_and_after_agrees_with_the_exact_odds():
    save(0)
    before = prepare("pillar", "duel")
    edit = Comparison(before, varied(before, {"c.modifier": 2}), [])
    found = before_and_after(edit, Sampler(1, Threads(1)), Stage(90_000, False))
    odds = sim.exact("pillar", cards="duel", set={"c.modifier": 2}, players=["c:thrower", "a:thrower"]).players.win_rate
    exact = (odds[0] - odds[1]) / 2  # He gains that from two of the three whom he meets, and they lose it to him.
    (row,) = found.tables["cards"].to_dict("records")
    assert row["before"] == pytest.approx(0) and abs(row["effect"] - exact) < SIGMAS * 0.5 / 10_000**0.5
    assert row["verdict"] == "strong" and found.facts["nearer"] == pytest.approx(-row["effect"])


def test_an_edit_of_the_rules_alone_is_not_taken_for_no_edit():
    Path("pig.py").write_text(Path(PIG).read_text())
    before = prepare("pig.py", players=["random"] * 2)
    Path("pig.py").write_text(Path(PIG).read_text().replace(">= s.goal", ">= s.goal // 2"))
    edit = Comparison(before, prepare("pig.py", players=["random"] * 2), [])
    assert list(edit.listing()) == [("The rules", "code", "as it was", "edited")]
    moved = before_and_after(edit, Sampler(0, Threads(1)), Stage(500, False)).tables["moved"].set_index("metric")
    assert moved.after["mean_rounds"] < 0.7 * moved.before["mean_rounds"]


def test_removing_a_card_that_is_too_strong_is_a_gain_and_a_deck_lists_line_names_its_deck():
    save(4)
    before = prepare("pillar", "duel")
    edit = Comparison(before, varied(before, {"c.copies": 0}), [])
    found = before_and_after(edit, Sampler(1, Threads(1)), Stage(20_000, False))
    assert found.facts["is_clear"] and found.facts["nearer"] == pytest.approx(found.tables["cards"].before[0] - 0.02)
    harbour = prepare(ROOT / "docs/examples/harbour.py")
    edit = Comparison(harbour, varied(harbour, {"aggro-flare.copies": 1}), [])
    assert list(edit.listing()) == [("Flare in Aggro", "copies", 4, 1)]


def test_work_for_an_older_save_is_dropped():
    save(0)
    with sim.serve("pillar", "1000M", cards="duel", no_browser=True) as page:
        client = Client(page.url)
        save(1)
        client.once("saves", "Sharper figures are on their way")
        save(-12)
        newer, older = client.once("saves", "1 → -12 rough From").split("Saved at")[1:]
        assert "old" in older and "on their way" not in older and "on their way" in newer


def test_the_first_sentence_says_whether_the_edit_mattered():
    save(3)
    before = prepare("pillar", "duel")

    def headline(changes):
        edit = Comparison(before, varied(before, changes), [])
        return before_and_after(edit, Sampler(1, Threads(1)), Stage(200_000, True)).finding

    odds = sim.exact("pillar", cards="duel", players=["c:optimal", "a:optimal"]).players.win_rate
    points = re.fullmatch(r"C is about (\d+) points weaker, and now fair.", headline({"c.modifier": 0}))[1]
    assert abs(int(points) - 50 * (odds[0] - odds[1])) < 1.5
    assert headline({"max_exchanges": 999}) == "No clear change."


def test_variants_are_ranked_follow_a_save_and_download_as_the_designers_own_file():
    save(3)
    with sim.serve("pillar", 20_000, cards="duel", players=["thrower"] * 2, no_browser=True) as page:
        client = Client(page.url)
        assert [client.do("variants", changes={"c.modifier": n}) for n in (2, 0, 5)] == [""] * 3
        assert "c.modifier: 'lots' is not a whole number" in client.do("variants", changes={"c.modifier": "lots"})
        assert "have these values already" in client.do("variants", changes={"c.modifier": 3})
        wait_for(lambda: client.words("variants").count("From 20,000 games") == 3)
        words = client.words("variants")
        assert re.findall(r"Variant (\d): [\d.]+ points (\w+)", words) == [
            ("2", "nearer"),
            ("1", "nearer"),
            ("3", "further"),
        ]
        assert client.ask("copies/2") == (200, FIGHTERS.format(0).encode())
        assert client.do("variants", changes={"laps": 2, "a.modifier": 1}) == ""
        archive = zipfile.ZipFile(io.BytesIO(client.ask("copies/4")[1]))
        assert archive.read("rules.toml") == b"laps = 2\n" and b"a,A,1,keep" in archive.read("fighters.csv")
        assert [path.read_text() for path in Path().rglob("*.*")] == [FIGHTERS.format(3)]
        save(0)
        assert "0 → 5" in client.once("variants", "Your cards now have these values")
