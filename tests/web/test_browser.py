"""The live page, as a designer uses it."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import sim
from tests.helpers import write_deck

pytestmark = pytest.mark.slow

NAME = "Z<img src=x onerror=alert(1)>'\"孙"
expect.set_options(timeout=60_000)


def save(vigor):
    write_deck({"hero": {"name": NAME, "vigor": vigor}} | {f"a{i}": {} for i in range(7)})


@pytest.fixture
def page(browser):
    save(10)
    context, noise = browser.new_context(permissions=["clipboard-read", "clipboard-write"]), []
    page = context.new_page()
    page.set_default_timeout(60_000)
    page.on("console", lambda message: noise.append(message.text))
    for event in ("pageerror", "dialog"):
        page.on(event, noise.append)
    with sim.serve("brawl", 10_000, cards="deck", players=["hit-hardest"] * 4, no_browser=True) as live:
        page.on("request", lambda request: request.url.startswith((live.url, "data:")) or noise.append(request.url))
        page.goto(live.url)
        yield page
        context.close()
    assert noise == []


def test_a_save_a_bad_save_a_fix_and_a_what_if(page):
    save(20)
    newest = page.locator("#saves .edit").first
    expect(newest).to_contain_text(f"{NAME}, vigor: 10 → 20")
    expect(newest).to_contain_text("From 10,000 games")
    expect(newest.locator(".verdict")).to_have_text("strong")
    expect(newest.locator(".headline")).to_contain_text(re.compile(r"is about \d+ points stronger, and now too strong"))
    expect(newest.locator("h3").first).to_contain_text("under hit-hardest")
    save("lots")
    expect(page.locator(".fault")).to_contain_text(f"{NAME}, in deck/adventurers.csv")
    expect(page.locator(".fault")).to_contain_text("adventurers.csv, row 2, column vigor: 'lots' is not a whole number")
    expect(newest.locator("h2")).to_contain_text("old")
    expect(newest.locator(".verdict")).to_have_text("strong")
    save(20)
    expect(page.locator("#report-status")).to_contain_text("up to date")
    saved = Path("deck/adventurers.csv").read_bytes()
    newest.get_by_role("link", name=NAME).first.click()
    page.locator("#card-hero").get_by_role("button", name="Try this fix").click()
    expect(page.locator("#variant-1 h2")).to_contain_text("nearer to fair")
    page.get_by_label("Card or settings").select_option("hero")
    page.locator("#fields").get_by_label("abilities").fill("punch +9")
    page.locator("#fields").get_by_label("skill").press("Enter")
    expect(page.locator("#variant-2 h2")).to_contain_text(re.compile("^2. .* further from fair"))
    expect(page.locator("#variant-2")).to_contain_text("From 10,000 games")
    page.locator("#variant-2").get_by_role("button", name="Copy the edits").click()
    assert page.evaluate("navigator.clipboard.readText()") == f"{NAME}, abilities: punch +9\n"
    with page.expect_download() as download:
        page.locator("#variant-2").get_by_role("link", name="Download an edited copy").click()
    assert download.value.suggested_filename == "variant-2.zip"
    expect(page.locator("#what-if")).to_contain_text("no fix that Brawlsim offers will")
    page.locator("#fields").get_by_label("abilities").fill("on round end: if round > 150: gain 1 mana")
    page.get_by_role("button", name="Try these edits").click()
    expect(page.locator("#variant-3")).to_contain_text("An ability of it never fired")
    page.locator("#fields").get_by_label("abilities").fill("pnuch +9")
    page.get_by_role("button", name="Try these edits").click()
    expect(page.locator("#message")).to_contain_text("Did you mean 'punch'?")
    assert Path("deck/adventurers.csv").read_bytes() == saved
    address = page.locator("#variant-2").get_by_role("link", name="Download an edited copy").get_attribute("href")
    save("more")
    expect(page.locator("#variant-2")).to_contain_text("Mend your last save to download")
    assert "would lack its edits" in page.request.get(page.url.partition("#")[0] + address).text()


def test_a_whole_game_from_the_keyboard_with_a_hint_an_undo_and_a_reload(page):
    table = page.locator("#part-play")

    def press(button):
        version = table.get_attribute("data-version")
        button.press("Enter") if button else page.keyboard.press("Enter")
        expect(table).not_to_have_attribute("data-version", version)

    page.get_by_role("link", name="Play", exact=True).press("Enter")
    press(table.get_by_role("button", name="Begin"))
    first = table.locator(".felt").inner_text()
    assert table.locator(".seat").count() == 4 and table.locator(".die").count() == 6 and "/20 mana" in first
    assert "Player 1 rolled" in first
    press(table.get_by_role("button", name="Hint"))
    expect(table.locator(".best").first).to_contain_text("%")
    press(None)
    second = table.locator(".felt").inner_text()
    page.reload()
    assert table.locator(".felt").inner_text() == second != first
    press(table.get_by_role("button", name="Undo"))
    assert table.locator(".felt").inner_text() == first
    expect(table.locator("h2")).to_be_focused()  # So a second Enter makes no move.
    page.keyboard.press("Tab")
    position = sim.play("brawl", cards="deck", players=["human", *["hit-hardest"] * 3])
    while not position.over:
        press(None)
        position = position.apply(0)
    expect(table.locator("h2")).to_have_text("You win." if 0 in position.winners else "You lose.")
    assert table.locator(".story p").all_text_contents() == [line.strip() for line in position.story]
    page.get_by_role("link", name="Watch", exact=True).click()
    page.get_by_role("button", name="Show it").click()
    page.get_by_label("Turn", exact=True).focus()
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#watch h2")).to_contain_text("Turn 5 of")
    page.get_by_label("Turn", exact=True).press("End")
    replay = sim.replay("brawl", cards="deck", players=["hit-hardest"] * 4)
    expect(page.locator("#watch .story p")).to_have_text([line.strip() for line in replay.lines])


def test_a_key_counts_as_soon_as_the_next_table_is_drawn(page):
    """The page may fetch the table before the answer to the press that made it has come."""
    table = page.locator("#part-play")
    held = []
    page.route("**/do/*", lambda route: held.append((route, route.fetch())))
    page.get_by_role("link", name="Play", exact=True).click()
    table.get_by_role("button", name="Begin").press("Enter")
    expect(table.locator("[data-first]")).to_be_focused()
    version = table.get_attribute("data-version")
    page.keyboard.press("Enter")
    expect(table).not_to_have_attribute("data-version", version, timeout=30_000)
    for route, response in held:
        route.fulfill(response=response)
