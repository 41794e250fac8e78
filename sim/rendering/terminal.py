"""Answers for the terminal. Markup is off, so that users' text stays text."""

import io
import sys
from collections.abc import Collection
from typing import IO, Any

from sim.analysis.runs.results import AnalysisData, Catalogue, Checked, Findings, Replay, Report, VerdictData, Workspace
from sim.analysis.shared.found import listed
from sim.rendering.position import show_story
from sim.rendering.screen import Screen

Answer = Catalogue | Checked | Replay | Report | Findings | VerdictData | Workspace
_FINDINGS = 5
_CHECKS = 30


def show(answer: Answer, file: IO[str] | None = None, wanted: Collection[str] = ()) -> None:
    """Print a result.

    No shortened table leaves out a card that is `wanted`, or that the command edited or was asked about.
    """
    screen = Screen(file or sys.stdout)
    match answer:
        case Findings():
            _show_result(screen, answer, {*wanted, *_of_interest(answer)})
        case Report():
            for data in answer._games.values():
                screen.say(f"{data.run._match.game.title}, from {data.run.games:,} games", "bold")
                for finding in data.findings[:_FINDINGS]:
                    screen.say(f"- {finding.sentence} {finding.evidence} {finding.advice}".rstrip())
                screen.warn(data.run.warnings)
                screen.say()
            screen.say(f"The report is in {answer.path}", "bold")
        case VerdictData():
            screen.say(answer.finding, "bold")
            for status in ("failed", "unclear", "excepted"):
                for check in [check for check in answer.checks if check["status"] == status][:_CHECKS]:
                    screen.say(f"{status}, {check['game']}: {check['sentence']}")
            screen.warn(answer.warnings)
            screen.say(f"Wrote {' and '.join(answer.written)}")
        case Replay():
            screen.say(f"Game {answer.number} of {answer.game} with seed {answer.seed}. Cards: {answer.cards}.")
            show_story(screen, answer.lines)
        case Checked():
            counts = ", ".join(f"{count} {name}" for name, count in answer.tables.items())
            screen.say(f"No faults found. Cards: {answer.cards}{f' ({counts})' if counts else ''}.")
            if answer.decks:
                screen.say(f"Decks: {', '.join(f'{name} ({size})' for name, size in answer.decks.items())}.")
            for row in answer.passed_over:
                screen.say(f"{row} is read as a heading or a sum, and not as a card.")
            screen.say(f"Strategies: {', '.join(answer.strategies)}.")
            screen.warn(answer.warnings)
        case Workspace():
            screen.say(
                f"Wrote {len(answer.written)} files in {'this folder' if answer.folder == '.' else answer.folder}."
            )
            if answer.kept:
                screen.say(f"These were there already, and are left as they are: {listed(answer.kept)}.")
            screen.say("Commands that you run in that folder use its cards and strategies.")
        case Catalogue():
            _show_catalogue(screen, answer)


def as_text(answer: Answer) -> str:
    text = io.StringIO()
    show(answer, text)
    return text.getvalue()


def _of_interest(result: Findings) -> set[str]:
    facts = vars(result).get("facts", {})
    ids = [key.rpartition(".")[0] for key in result.changes] + facts.get("asked", [])
    ids += [edit["id"] for edit in facts.get("edits", ())] + list(getattr(result.tables.get("edits"), "id", ()))
    return {card.casefold() for card in ids if card}


def _shortened(cells: list[list[str]], kept: set[int]) -> list[list[str]]:
    return [
        row if i in kept else ["…"] for i, row in enumerate(cells) if i in kept or (i - 1 in kept and i < max(kept))
    ]


def _show_result(screen: Screen, result: Findings, wanted: Collection[str]) -> None:
    from sim.rendering.cells import cells_of, rows_of, sections_of, summary_of

    lead, *lines = ([result._match.game.title] if not isinstance(result, AnalysisData) else []) + summary_of(result)
    screen.say(lead, "bold")
    for line in lines:
        screen.say(line)
    for section in sections_of(result):
        columns = [column for column in section.columns if not column.wide]
        if section.brief == 0:
            continue
        title = section.title
        cells = cells_of(rows_of(result, section), columns)
        if section.grid:
            _show_grid(screen, title, rows_of(result, section), *section.grid)
            continue
        if section.brief and len(cells) > section.brief:
            half = section.brief // 2
            ids = rows_of(result, section).get("id", ())
            usual = set(range(section.brief)) if section.top else {*range(half), *range(len(cells) - half, len(cells))}
            kept = usual | {i for i, card in enumerate(ids) if card.casefold() in wanted}
            some = f"{len(kept)}" if section.top or kept != usual else f"the best and worst {half}"
            title = f"{title}: {some} of {len(cells)} (--json has all)"
            cells = _shortened(cells, kept)
        screen.table(title, [column.label for column in columns], cells, [c.style != "text" for c in columns])
    screen.warn(result.warnings)


def _show_grid(screen: Screen, title: str, rows: Any, y: str, x: str, rate: str) -> None:
    """The columns go by the rows' numbers, so that it stays narrow."""
    names = list(rows[y].unique())
    grid = rows.pivot_table(rate, y, x).reindex(index=names, columns=names).to_numpy()
    cells = [
        [f"{i + 1} {name}", *(f"{100 * value:.0f}".replace("nan", "–") for value in grid[i])]
        for i, name in enumerate(names)
    ]
    headers = ["In percent, against", *(str(i + 1) for i in range(len(names)))]
    screen.table(title, headers, cells, [False] + [True] * len(names))


def _show_catalogue(screen: Screen, catalogue: Catalogue) -> None:
    for game in catalogue.games:
        screen.say(f"\n{game['name']}: {game['title']}", "bold")
        screen.say(f"{game['summary']}\nDefault players: {', '.join(game['default_players'])}.")
        tables = [(f"{name} ({len(ids)})", ", ".join(ids)) for name, ids in game["tables"].items()]
        if tables:
            screen.table(f"Cards: {game['cards']}", ["Table", "Ids"], tables, [False] * 2)
        strategies = [(one["name"], one["about"]) for one in (*game["strategies"], *game["strong_strategies"])]
        screen.table("Strategies", ["Name", "Idea"], strategies, [False] * 2)
        settings = [(s["name"], str(s["value"]).lower(), s["about"]) for s in game["settings"]]
        screen.table("Settings", ["Name", "Value", "Meaning"], settings, [False] * 3)
