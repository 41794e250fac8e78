import csv
import html
import json
import re
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect

import sim
from sim.bundled_games import NAMES
from tests.helpers import ROOT

pytestmark = pytest.mark.slow

RECTANGLES = "spans => spans.map((span) => [...span.getClientRects()])"
# Every label of every chart that the page shows, as the browser lays it out: its text, and its corners in the chart.
LABELS = """async () => {
  const charts = [];
  for (const image of document.querySelectorAll("img")) {
    await image.decode();
    const bytes = Uint8Array.from(atob(image.currentSrc.split(",")[1]), (c) => c.charCodeAt(0));
    const svg = new DOMParser().parseFromString(new TextDecoder().decode(bytes), "image/svg+xml").documentElement;
    document.body.append(svg);
    const labels = [...svg.querySelectorAll("text")].filter((text) => text.textContent.trim()).map((text) => {
      const { x, y, width, height } = text.getBBox(), to = svg.getScreenCTM().inverse().multiply(text.getScreenCTM());
      const corners = [[0, 0.15], [1, 0.15], [1, 0.85], [0, 0.85]]
        .map(([a, b]) => new DOMPoint(x + a * width, y + b * height));
      return [text.textContent, corners.map((point) => point.matrixTransform(to)).map((point) => [point.x, point.y])];
    });
    const { width, height } = svg.viewBox.baseVal;
    charts.push({ name: image.alt, width, height, scale: image.width / width, labels });
    svg.remove();
  }
  return charts;
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        sim.init(".")
        for seed in range(2):
            sim.gate("pillar", seed=seed)
        return sim.report("all", 1000, out=folder / "site").path.parent


def overlap(a, b):
    """Two rectangles are apart if they are along the direction of some edge."""
    for (x0, y0), (x1, y1) in (a[:2], a[1:3], b[:2], b[1:3]):
        first, second = ([x * (x1 - x0) + y * (y1 - y0) for x, y in corners] for corners in (a, b))
        if max(first) <= min(second) or max(second) <= min(first):
            return False
    return True


@pytest.mark.parametrize("width", [1200, 375])
@pytest.mark.parametrize("name", ["", *NAMES])
def test_a_page_is_quiet_and_its_labels_are_whole(browser, site, name, width):
    page, noise = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", noise.append)
    page.on("request", lambda request: noise.append(request.url))
    page.goto(address := (site / name / "index.html").as_uri())
    page.evaluate("document.querySelectorAll('details').forEach((details) => details.open = true)")
    page.evaluate("document.querySelectorAll('.view').forEach((view) => view.hidden = false)")
    places = page.evaluate("[...document.querySelectorAll('[id]')].map((one) => one.id)")
    links = page.evaluate("""[...document.querySelectorAll('a[href^="#"]')].map((link) => link.hash.slice(1))""")
    assert set(links) <= set(places) and len(set(places)) == len(places)
    assert page.locator("th[title='']").count() == 0
    assert page.locator("section:has(> picture):not(:has(> .conclusion))").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    boxes = page.locator(".scroll").evaluate_all("all => all.map((box) => [box.ariaLabel, box.scrollWidth])")
    assert width > 400 or [label for label, wide in boxes if wide > width] == []
    charts, faults = page.evaluate(LABELS), []
    for chart in charts:
        assert chart["scale"] >= 1 and len(chart["labels"]) > 3
        for text, corners in chart["labels"]:
            if not all(0 <= x <= chart["width"] and 0 <= y <= chart["height"] for x, y in corners):
                faults.append((chart["name"], text))
        faults += [(chart["name"], a[0], b[0]) for a, b in combinations(chart["labels"], 2) if overlap(a[1], b[1])]
    assert faults == [] and (len(charts) > 4 or not name)
    assert [line for line in noise if not str(line).startswith("data:")] == [address]


def test_cards_show_their_text_and_what_is_locked(site):
    page = (site / "brawl" / "index.html").read_text(encoding="utf-8")
    billy = page[page.index('id="card-billy-bones"') :].partition("</article>")[0]
    assert '<dt>vigor</dt><dd class="locked">8<' in billy and "<dt>punch weak</dt><dd>4<" in billy
    assert 'class="locked">if beer &gt;= 1: punch = 1 to 3' in billy
    assert 'id="players"' not in page and 'id="strategies"' not in page  # Four equal players say nothing.
    assert "the victim's gang the prize" in html.unescape(page) and "1 rows" not in page


def test_the_report_says_that_the_uprisings_formula_is_ours(site):
    page = (site / "uprising" / "index.html").read_text(encoding="utf-8")
    assert '<a href="#rule-u18">U18</a>) is ours, not its author' in page


def test_the_table_of_cards_sorts_and_filters_and_keeps_its_filter_after_back(browser, site):
    page = browser.new_page()
    page.goto((site / "index.html").as_uri())
    page.get_by_role("link", name="Tavern brawl").click()
    page.get_by_role("link", name="Cards", exact=True).click()
    section = page.locator("#all_cards")

    def column(heading):
        number = section.locator("th").all_text_contents().index(heading) + 1
        return section.locator(f"tbody tr:visible td:nth-child({number})").all_inner_texts()

    rows = csv.DictReader((ROOT / "cards/brawl/adventurers.csv").read_text(encoding="utf-8-sig").splitlines())
    sturdy = sorted(vigor for row in rows if (vigor := int(row["vigor"])) > 9)
    section.get_by_label("Filter by Vigor").fill(">9")
    for expected in (sturdy, sturdy[::-1]):
        section.get_by_role("button", name="Vigor").press("Enter")
        assert [int(text) for text in column("Vigor")] == expected
    section.get_by_label("Filter by Vigor").fill("")
    section.locator(".scroll").evaluate("box => { box.scrollIntoView(); box.scrollTop = 900; }")
    expect(section.get_by_role("button", name="Verdict")).to_be_in_viewport()
    section.get_by_label("Filter rows").fill("no such card")
    expect(section.get_by_role("status")).to_contain_text("No row matches")
    section.get_by_label("Filter rows").fill("koschei deathless")
    for link in ("Koschei the Deathless", "All games"):
        page.get_by_role("link", name=link).first.click()
        expect(section).to_be_hidden()
        page.go_back()
        expect(section).to_be_visible()
        typed = section.get_by_label("Filter rows").input_value()
        assert len(column("Card")) == (1 if typed else 84) and (typed or link == "All games")
    page.goto((site / "pillar" / "index.html").as_uri() + "#games")
    assert page.get_by_role("heading", name="Trend: rounds in a game").is_visible()


def test_a_card_leads_from_its_finding_to_its_place_with_its_fix_and_its_downloads(browser):
    spoilt = {"heracles.vigor": 15}
    report = sim.report("brawl", 10_000, players=["influence-asap"] * 4, set=spoilt)
    page, noise = browser.new_page(viewport={"width": 375, "height": 700}), []
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", noise.append)
    page.goto(report.path.absolute().as_uri())
    page.locator("#summary").get_by_role("link", name="Heracles").first.press("Enter")
    place = page.locator("#card-heracles")
    expect(place).to_be_focused()
    expect(page.locator("#summary")).to_be_hidden()
    expect(place.locator(".fix")).to_contain_text(re.compile(r"Change .+ On fresh games it then wins"))
    expect(place.locator(".values")).to_contain_text("vigor15")
    expect(place).to_contain_text("as a replacement leader")
    assert all(len(word) == 1 for word in place.locator(".command span:visible").evaluate_all(RECTANGLES))
    page.get_by_role("link", name="All the cards").click()
    page.locator("#all_cards").get_by_label("Filter rows").fill("геракл")
    with page.expect_download() as download:
        page.locator("#all_cards").get_by_role("link", name="Download this table").click()
    (row,) = csv.DictReader(Path(download.value.path()).read_text(encoding="utf-8-sig").splitlines())
    assert list(row) == page.locator("#all_cards th").all_text_contents()
    assert (row["Card"], row["Verdict"], row["Vigor"]) == ("Heracles", "strong", "15")
    assert row["Effect (games in 100)"] == page.locator("#all_cards tbody tr:visible .points").first.inner_text()
    expect(page.locator("#all_cards tbody .verdict").first).to_have_text("strong")
    assert page.locator("#all_cards tbody .verdict").first.bounding_box()["x"] < 375 - 60 and noise == []


@pytest.mark.parametrize("name", NAMES)
def test_the_first_screen_has_a_picture_and_plain_words(browser, site, name):
    page = browser.new_page(viewport={"width": 1200, "height": 800})
    page.goto((site / name / "index.html").as_uri())
    document = json.loads((site / name / "report.json").read_bytes())
    rated = [card for card in document["power"]["tables"]["power"] if card["verdict"] != "untested"]
    assert page.locator("#band .dot").count() == len(rated)
    expect(page.locator("#band h2")).to_be_in_viewport()
    to_do = [one["sentence"] for one in document["findings"] if one["level"] != "note"][:3]
    assert page.locator("#to-do .finding > p:first-child > b").all_inner_texts() == to_do
    assert page.locator("#summary").inner_text().count("strongest bot") == 1
    for view in ("summary", "bots", "games", "rules"):
        page.evaluate("view => location.hash = view", view)
        expect(page.locator(f"#{view}")).to_be_visible()
        text = page.locator(f"#{view}").inner_text()
        assert not re.search(r"(?i)corrected interval|tolerance|\bmix\b|for for|place \d in the turn order", text)
        assert view != "summary" or not re.search(r"\b(knockout_takes|sixth_face|negative_results)\b", text)


def test_a_game_in_which_a_card_mattered_shows_where_it_parts_from_the_game_without_its_text(browser):
    """Only the Healer's text heals, so the games part at the line in which its player does."""
    game = ROOT / "docs/examples/skirmish.py"
    page = browser.new_page()
    page.goto(sim.report(game, 500, players=["random"] * 2).path.absolute().as_uri() + "#card-healer")
    place = page.locator("#card-healer")
    expect(place).to_contain_text("This is where the two games part.")
    expect(place.get_by_role("listitem").filter(has_text="Healer: “if wounds > 10: heal 6”")).to_be_visible()


def test_rules_and_rounds_are_linked_and_back_returns_to_the_place(browser, site):
    page = browser.new_page(viewport={"width": 1200, "height": 500})
    page.goto((site / "pillar" / "index.html").as_uri())
    expect(page.locator("#summary")).to_contain_text("in the laps, always throw")
    link = page.locator("#summary").get_by_role("link", name="P6", exact=True)
    link.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    link.click()
    expect(page.locator("#rule-p6 + dd")).to_be_in_viewport()
    page.go_back()
    expect(link).to_be_in_viewport()
    assert page.evaluate("scrollY") == place > 0
    page.goto((site / "brawl" / "index.html").as_uri() + "#games")
    expect(page.locator("#mana_curve .conclusion")).to_contain_text(re.compile("pull ahead"))
    assert page.locator("#turn_order img").count() == 0
    expect(page.locator("#turn_order")).to_contain_text("differ from those of “Turn order”")
    expect(page.locator("#replay > pre")).to_contain_text("wins")
    page.locator("#replay").get_by_role("link", name="Round 2", exact=True).click()
    expect(page.get_by_role("heading", name="Round 2", exact=True)).to_be_in_viewport()
    expect(page.locator("#influences")).to_contain_text("Played by influence-asap")
    expect(page.locator("#all_cards")).to_contain_text("Played by expert")
    expect(page.locator("#influences .command")).to_contain_text("--json")
