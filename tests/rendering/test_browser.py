import shutil
from itertools import combinations

import pytest
from playwright.sync_api import sync_playwright

import sim
from sim.bundled_games import NAMES

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]  # So the site is made once.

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
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert path, "These tests need Chromium or Chrome on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        sim.init(".")
        for seed in range(2):
            sim.gate("pillar", seed=seed)
        return sim.report("all", 3000, out=folder / "site").path.parent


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
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    charts, faults = page.evaluate(LABELS), []
    for chart in charts:
        assert chart["scale"] >= 1 and len(chart["labels"]) > 3
        for text, corners in chart["labels"]:
            if not all(0 <= x <= chart["width"] and 0 <= y <= chart["height"] for x, y in corners):
                faults.append((chart["name"], text))
        faults += [(chart["name"], a[0], b[0]) for a, b in combinations(chart["labels"], 2) if overlap(a[1], b[1])]
    assert faults == [] and (len(charts) > 4 or not name)
    assert [line for line in noise if not str(line).startswith("data:")] == [address]


def test_a_table_sorts_and_filters(browser, site):
    page = browser.new_page()
    page.goto((site / "index.html").as_uri())
    page.get_by_role("link", name="Tavern brawl").click()
    section = page.locator("#adventurers")
    section.locator("summary").click()

    def column(number):
        return section.locator(f"tbody tr:visible td:nth-child({number})").all_inner_texts()

    for descending in (False, True):
        section.get_by_role("button", name="Dealt").click()
        dealt = [int(text.replace(",", "")) for text in column(3)]
        assert len(dealt) == 50 and dealt == sorted(dealt, reverse=descending)
    section.get_by_role("searchbox").fill("кощей")
    assert column(1) == ["Koschei the Deathless"]
    page.goto((site / "pillar" / "index.html").as_uri())
    assert page.get_by_role("heading", name="Trend: rounds in a game").is_visible()
