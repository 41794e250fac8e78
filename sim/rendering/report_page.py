"""The report's page, which needs no other file and no network. It shows one view at a time."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from sim.analysis.rating.sections import RULE_OF_CHOICE
from sim.analysis.rating.ways import OVER_BLANK, TAKEN
from sim.analysis.reporting.findings import THRESHOLDS
from sim.analysis.reporting.plain_words import setting_sentence
from sim.analysis.shared.naming import names_of
from sim.analysis.shared.seating import strategies_at
from sim.base.files import bundled
from sim.contract.capabilities import DRAWN_ORDER
from sim.contract.game import Match
from sim.frontend.languages.parameters import split_parameters
from sim.frontend.languages.players import EXPERT
from sim.rendering.card_places import all_cards, card_places, card_rows
from sim.rendering.cells import rows_of, summary_of
from sim.rendering.fair_band import band_of_cards
from sim.rendering.links import Links, anchor
from sim.rendering.page import rendered, shown
from sim.rendering.report_data import Part, ReportData

_VIEWS = {
    "power": "cards",
    "habits": "cards",
    "decks": "cards",
    "feel": "games",
    "tournament": "bots",
    "skill": "bots",
    "best_play": "bots",
    "rulings": "rules",
}
_OF_CARDS = ("id", "first", "build")  # A run's table with such a column is about cards.


def strategies_of(match: Match) -> dict[str, str]:
    """Each with its description. A player may have a file that is not in the folder."""
    own = {split_parameters(one.strategy)[0]: str(one.file.values.get("about", "")) for one in match.players}
    return own | {name: entry.about() for name, entry in match.game.catalog().nameable.items()}


def rules_of(match: Match) -> dict[str, str]:
    """Return a bundled game's rules by their numbers, from its page of the manual."""
    page = bundled("docs", "games", f"{match.game.name}.md")
    text = "" if match.game.source or not page.is_file() else page.read_text("utf-8")
    text = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", text).replace("**", "")
    return dict(re.findall(r"^\| ([A-Z]\d+) \| (.+) \|$", text, re.MULTILINE))


def links_for(match: Match) -> Links:
    """An id that is a plain word would turn up in sentences that are not about its card."""
    names = names_of(match)
    cards = [row.card.id for row in card_rows(match)]
    places = {name: anchor("strategy", name) for name in strategies_of(match)}
    places |= {number: anchor("rule", number) for number in rules_of(match)}
    places |= {card: anchor("card", card) for card in cards if "-" in card}
    return Links(places | {names[card]: anchor("card", card) for card in cards})


def _view_of(part: Part) -> str:
    columns = rows_of(part.result, part.section).columns
    return _VIEWS.get(part.source) or ("cards" if any(key in columns for key in _OF_CARDS) else "games")


def _bots_of(data: ReportData, part: Part) -> str:
    """Say who played a part's games, unless its table does."""
    if part.source == "power":
        return str(data.analyses["power"].rated_under)
    if part.source in ("habits", "feel", "decks"):
        return EXPERT
    return strategies_at(data.run._match) if part.source in ("", "rulings") else ""


def _command_of(data: ReportData, part: Part) -> str:
    """A table that the terminal cuts short or leaves out is printed whole as JSON."""
    if part.source not in data.commands:
        return data.command
    is_whole = part.section.brief is None and part.name != "all_cards"
    return data.commands[part.source] + ("" if is_whole else " --json")


def _section(data: ReportData, part: Part) -> dict[str, Any]:
    """What is of single cards is in each card's place too, so here it starts closed. So does what has raw names."""
    rows = rows_of(part.result, part.section)
    is_confounded = part.name == "turn_order" and DRAWN_ORDER in data.run.tables  # Its chart would rival that one.
    return shown(part.result, part.section, charts=not is_confounded) | {
        "id": part.name,
        "view": _view_of(part),
        "closed": ("id" in rows and part.name != "all_cards") or part.source == "rulings",
        "command": _command_of(data, part),
        "bots": _bots_of(data, part),
        "search_words": list(rows.get("search_words", ())),
    }


def _rounds_of(lines: list[str]) -> list[tuple[str, list[str]]]:
    """Split a story at its headings."""
    rounds: list[tuple[str, list[str]]] = []
    for line in lines:
        if rounds and line.startswith(" "):
            rounds[-1][1].append(line[2:])
        else:
            rounds.append((line, []))
    return rounds


def _thresholds(data: ReportData) -> list[str]:
    if not (power := data.analyses.get("power")):
        return list(THRESHOLDS)
    tolerance = f"{100 * power.tolerance:g} points"
    return [
        f"A card that is dealt, listed or fielded is too strong or too weak if its whole interval is over {tolerance} "
        "from zero. So is a combo.",
        f"A card is dead if it is clearly worth under {100 * OVER_BLANK:g} point more than a blank one.",
        *([RULE_OF_CHOICE] if TAKEN in power.tables["power"] else []),
        "A fix is confirmed if, on new games with all the fixes made, the card's interval is within these limits.",
        *THRESHOLDS,
    ]


def folder_of(page_folder: Path | None) -> str:
    """Where the commands run, without the whole of a path that means nothing on a reader's machine."""
    name = f"the folder “{Path.cwd().name or Path.cwd()}”"
    with suppress(ValueError):  # It is on another drive.
        if page_folder and (way := Path(os.path.relpath(Path.cwd(), page_folder)).as_posix()).endswith(".."):
            return name if way.strip("./") else f"{name} ({way} from this page)"
    return name


def report_context(data: ReportData, page_folder: Path | None) -> dict[str, Any]:
    match = data.run._match
    cards = all_cards(data)
    sections = [_section(data, part) for part in [*([cards] if cards else []), *data.parts()]]
    described = type(match.content.settings).model_fields
    return {
        "data": data,
        "result": data.run,
        "game": match.game,
        "summary": summary_of(data.run),
        "sections": sorted(sections, key=lambda one: (one["closed"], not one["id"].startswith("best_play"))),
        "cards": card_places(data),
        "band": band_of_cards(data),
        "rules": rules_of(match),
        "replay": (replay := data.replay),
        "rounds": _rounds_of(replay.lines) if replay else [],
        "strategies": strategies_of(match),
        "settings": [
            (name, setting_sentence(described[name].description or ""), str(value).lower())
            for name, value in data.run.settings.items()
        ],
        "thresholds": _thresholds(data),
        "folder": folder_of(page_folder),
        "linked": links_for(match),
    }


def game_page(data: ReportData, page_folder: Path, files: list[str], in_site: bool) -> str:
    return rendered("report.html", **report_context(data, page_folder), files=files, in_site=in_site, is_live=False)


def index_page(reports: Mapping[str, ReportData]) -> str:
    return rendered("index.html", reports=reports)
