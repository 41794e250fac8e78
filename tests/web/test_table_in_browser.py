"""The table of a designer's own game, and what the page does when things go wrong."""

import re
import shlex
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import Mock

import pytest
from playwright.sync_api import expect

import sim
from sim.base.errors import refusal
from sim.sheets.formats.text import UNREADABLE
from sim.web.workbench import Workbench
from tests.helpers import ROOT, python

pytestmark = pytest.mark.slow

EXAMPLES = ROOT / "docs" / "examples"
FIGHTERS = "id,name,modifier\na,Anna,0\nb,Boris,0\nc,Clara,{}\n"
expect.set_options(timeout=60_000)


@pytest.fixture
def served(browser, monkeypatch):
    monkeypatch.setattr(Workbench, "_make_reports", lambda bench: None)

    @contextmanager
    def serving(game, view, games=2000, **options):
        with sim.serve(game, games, no_browser=True, **options) as live, browser.new_page() as page:
            errors = []
            page.on("pageerror", errors.append)
            page.set_default_timeout(60_000)
            page.goto(f"{live.url}#{view}")
            yield page
            assert errors == []

    return serving


def pressed(page, press):
    table = page.locator("#part-play")
    version = table.get_attribute("data-version")
    press()
    expect(table).not_to_have_attribute("data-version", version)


def begin(page):
    pressed(page, page.locator("#play").get_by_role("button", name="Begin").click)


def test_a_draft_is_played_by_clicking_cards_and_then_reviewed_and_replayed(served):
    game = EXAMPLES / "fete.py"
    with served(game, "play") as page:
        begin(page)
        undo = page.locator("#undo").bounding_box()
        pressed(page, page.locator(".in-front .playable").first.dblclick)
        pressed(page, page.locator("#undo").click)
        expect(page.locator("#undo")).to_be_disabled()
        while page.locator(".moves").count():
            page.evaluate("scrollTo(0, 0)")
            assert page.locator("#undo").bounding_box() == undo
            story = page.locator("#play .story")
            assert story.evaluate("box => box.scrollTop <= box.querySelector('.fresh').offsetTop")
            cards = page.locator(".playable")
            pressed(page, (cards if cards.count() else page.locator(".moves button")).first.click)
        expect(page.locator("#ending")).to_contain_text("wins")
        expect(page.locator("#play .story")).to_contain_text(re.compile(r"the highest score wins: \d+ to \d+"))
        expect(page.locator(".chances circle").first).to_be_visible()
        expect(page.locator(".costliest li").first).to_contain_text("would have given")
        ending = page.locator("#ending .event").inner_text()
        command = shlex.split(page.locator("#play .command").text_content())
        assert ending in python("-m", "sim", *command[1:]).stdout
        page.get_by_role("link", name="Step through this game").click()
        page.get_by_role("button", name="Last").click()
        expect(page.locator("#watch .story")).to_contain_text(ending)


def test_the_table_is_set_up_and_kept_and_cards_show_the_sheets_own_columns(served):
    with served(EXAMPLES / "masquerade.py", "play") as page:
        form = page.locator("#play form")
        form.get_by_label("Players").select_option("3")
        form.locator("[name=seats]").nth(1).select_option("human")
        form.locator("[name=seats]").nth(2).select_option("random")
        begin(page)
        expect(page.locator(".own")).to_contain_text("Player 2 (you)")
        expect(page.locator(".in-front .piece").first).to_contain_text("What it does")
        assert page.locator("#play .seat").count() == 3 and page.locator("#play .seat:not(.own) .back").count()
        expect(page.locator("#play .zone").filter(has_text="Aside").locator(".back")).to_be_visible()
        page.locator("#every-card summary").click()
        expect(page.locator("#every-card")).to_contain_text("Look at a rival's guest.")
        page.get_by_text("Begin another game").click()
        assert [one.input_value() for one in form.locator("[name=seats]:enabled").all()][1:] == ["human", "random"]
        asked = []
        page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
        form.get_by_role("button", name="Begin").click()
        assert "Drop the game" in asked[0]
        while page.locator(".moves").count():
            pressed(page, page.locator(".moves button").last.click)
        expect(page.locator("#play h1")).to_have_text("Play: game 0")
        expect(page.locator(".seat.out").first).to_contain_text("out")
        assert page.locator("#play .back").count() == 0
        expect(page.locator("#play .zone").filter(has_text="Aside").locator(".piece")).to_be_visible()


def test_a_duel_is_played_with_a_chosen_deck_and_an_attack_is_two_clicks(served):
    with served(EXAMPLES / "barrow.py", "play") as page:
        page.get_by_label("Cards of player 1").first.select_option("rush")
        begin(page)
        expect(page.locator(".own h3")).to_contain_text("as rush")
        attacks = page.locator(".moves button").filter(has_text="attack the enemy hero with")
        while not attacks.count():
            pressed(page, page.locator(".moves button").first.click)
        page.evaluate("scrollTo(0, 0)")
        expect(page.locator(".in-front .piece").first).to_be_in_viewport(ratio=1)
        every = page.locator(".moves button").count()
        key = attacks.first.evaluate("move => JSON.parse(move.dataset.cards)[0]")
        version = page.locator("#part-play").get_attribute("data-version")
        page.locator(f'.own [data-key="{key}"]').click()
        if page.locator(".picked").count():
            assert page.locator(".moves button:visible").count() < every
            attacks.first.click()
        expect(page.locator("#part-play")).not_to_have_attribute("data-version", version)
        expect(page.locator("#play .story")).to_contain_text("attacks the hero")
        expect(page.locator("#play .story")).to_contain_text("player 2 loses 2 life, and has 26")


def test_a_typo_is_waited_for_a_failed_request_is_retried_and_a_variant_can_be_played(served):
    save_fighters(FIGHTERS.format("lots"))
    with served("pillar", "saves", cards="duel") as page:
        expect(page.locator(".fault")).to_contain_text("Clara, in duel/fighters.csv, row 4")
        save_fighters(FIGHTERS.format(0))
        expect(page.locator("#saves")).to_contain_text("No save has changed anything yet")
        page.route("**/versions", lambda route: route.abort(), times=2)
        page.route("**/parts/saves", lambda route: route.fulfill(status=500, body="Oops"), times=1)
        save_fighters(FIGHTERS.format(9))
        expect(page.locator("#saves .headline")).to_contain_text("Clara is about")
        expect(page.locator("#message")).to_be_hidden()
        page.get_by_role("link", name="What if").first.click()
        page.locator("#fields").get_by_label("modifier").fill("7")
        page.get_by_role("button", name="Try these edits").click()
        page.get_by_role("link", name="Play", exact=True).click()
        page.locator("#play [name=variant]").select_option("1")
        begin(page)
        expect(page.locator(".own")).to_contain_text("Modifier 7")


def save_fighters(text):
    Path("duel").mkdir(exist_ok=True)
    Path("duel/fighters.csv").write_text(text)


def test_a_second_save_carries_on_the_work_for_the_first(served):
    save_fighters(FIGHTERS.format(0))
    with served("pillar", "saves", "1000M", cards="duel") as page:
        edits = page.locator("#saves .edit")
        save_fighters(FIGHTERS.format(1))
        expect(edits.first).to_contain_text("Sharper figures are on their way")
        save_fighters(FIGHTERS.format(1).replace("Boris,0", "Boris,2"))
        expect(edits.first).to_contain_text("Boris, modifier: 0 → 2")
        expect(edits.first).to_contain_text("Sharper figures are on their way")
        expect(edits.last).to_contain_text("Clara, modifier: 0 → 1")
        expect(edits.last).to_contain_text("Sharper figures are on their way")
        expect(page.locator("#saves .old")).to_have_count(0)


def test_a_file_that_is_locked_for_a_moment_is_read_again(served, monkeypatch):
    save_fighters(FIGHTERS.format(0))
    with served("pillar", "saves", cards="duel") as page:
        with monkeypatch.context() as patch:
            locked = refusal("fighters.csv", f"{UNREADABLE}in use.")
            patch.setattr("sim.web.workbench.prepare", Mock(side_effect=locked))
            save_fighters(FIGHTERS.format(1))
            expect(page.locator(".fault")).to_contain_text("in use")
        expect(page.locator("#saves .edit")).to_contain_text("0 → 1")
        expect(page.locator(".fault")).to_have_count(0)


def test_variants_that_are_too_close_to_call_have_no_rank(served):
    """Clara is as far from the others at 1 below them as at 1 above, and much further at 6."""
    save_fighters(FIGHTERS.format(3))
    with served("pillar", "what-if", 20_000, cards="duel", players=["thrower"] * 2) as page:
        page.get_by_label("Card or settings").select_option("c")
        for number, modifier in enumerate(("1", "-1", "6"), 1):
            page.locator("#fields").get_by_label("modifier").fill(modifier)
            page.get_by_role("button", name="Try these edits").click()
            expect(page.locator(f"#variant-{number}")).to_contain_text("From 20,000 games")
        expect(page.locator("#variant-3 h2")).to_have_text(re.compile(r"^3\. Variant 3: .* further from fair"))
        for number in (1, 2):
            expect(page.locator(f"#variant-{number} h2")).to_have_text(re.compile(r"^Variant .* nearer to fair"))


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed.")
def test_a_workbook_that_libreoffice_saves_is_followed(served):
    def save(modifier):
        Path("fighters.csv").write_text(FIGHTERS.format(modifier))
        profile = f"-env:UserInstallation={Path('profile').absolute().as_uri()}"
        words = ["soffice", profile, "--headless", "--convert-to", "ods", "--outdir", "duel", "fighters.csv"]
        subprocess.run(words, check=True, capture_output=True)

    save(0)
    with served("pillar", "saves", cards="duel/fighters.ods") as page:
        save(9)
        expect(page.locator("#saves .headline")).to_contain_text("Clara is about")
        expect(page.locator("#saves .edit").first).to_contain_text("0 → 9")
