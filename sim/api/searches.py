"""What `sweep`, `tune` and `exploit` share: they can be stopped and go on, and they write what they found."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.api.questions import answer
from sim.api.results.classes import Analysis
from sim.base import arguments
from sim.base.errors import Problems, refusal
from sim.base.notices import notice
from sim.base.version import __version__

if TYPE_CHECKING:
    from sim.analysis.shared.found import Found
    from sim.contract.game import Match
    from sim.running.journal import Journal
    from sim.running.sampler import Sampler
    from sim.sheets.editing.edited_copy import Copy


def _heading(command: str, match: "Match", options: Mapping[str, object]) -> dict[str, Any]:
    from sim.loading.rules_hash import rules_hash

    given = {flag: "" if value is None else str(value) for flag, value in options.items()}
    search = f"`{command}` of {match.game.name}"
    return {"search": search, "version": __version__, "options": given} | rules_hash(match)._asdict()


def _difference(was: dict[str, Any], now: dict[str, Any]) -> str | None:
    from sim.loading.saved_run import OTHER_CONTENT

    if was["search"] != now["search"]:
        return f"is from {was['search']}"
    if was["version"] != now["version"]:
        return f"was begun by Brawlsim {was['version']}"
    if was["content"] != now["content"]:
        return f"was begun {OTHER_CONTENT}"
    if was["python"] != now["python"]:
        return "was begun before an edit of your own game or bot, or of a number that it reads"
    if was["engine"] != now["engine"]:
        return "was begun by another version of the rules"
    other = [(flag, value) for flag, value in was["options"].items() if value != now["options"].get(flag)]
    told = " and ".join(f"with {flag} {value}" if value else f"without {flag}" for flag, value in other)
    return f"was begun {told}" if other else None


def journal_for(
    command: str, match: "Match", seed: int | str, options: Mapping[str, object], outs: list[Path], resume: bool
) -> "Journal":
    """Open the journal of a search.

    `outs` are what the search will write. The journal lies beside the first, which thus stays new until then.
    """
    from sim.running.journal import Journal, entries_in
    from sim.sheets.editing.as_played import check_new

    if not outs:
        if resume:
            raise refusal("--resume", "goes on with a search that was begun with --out. Give the same --out.")
        return Journal()
    for out in outs:
        check_new(out)
    path = Path(f"{outs[0] if outs[0].name not in ('', '..') else outs[0].resolve()}.unfinished")
    heading = _heading(command, match, {"--seed": arguments.seed(seed), **options})
    if not path.exists():
        return Journal(path, heading)
    anew = "delete this file to begin anew"
    if not resume:
        raise refusal(path, f"holds a search that was stopped. Add --resume to go on with it, or {anew}.")
    was, *entries = entries_in(path) or [None]
    if not isinstance(was, dict):
        raise refusal(path, f"is damaged, or is not from a search. Choose a new name with --out, or {anew}.")
    if difference := _difference(was, heading):
        raise refusal(path, f"{difference}. Go on as it was begun, choose a new name with --out, or {anew}.")
    return Journal(path, heading, entries)


def search(
    command: str,
    match: "Match",
    seed: int | str,
    threads: object,
    cluster: Any,
    journal: "Journal",
    analyse: Callable[["Sampler"], "Found"],
) -> Analysis:
    """Answer a question by a search that can be stopped.

    After Ctrl-C, what was found so far goes to standard error, where no script can take it for the answer.
    """

    def journalled(sampler: "Sampler") -> "Found":
        journal.watch = sampler.watch
        return analyse(sampler)

    result = answer(command, match, seed, threads, cluster, journalled)
    if journal.stop is None:
        journal.discard()
        return result
    notice(repr(result).rstrip())
    if journal.path is None:
        notice("Nothing was saved. A search that is begun with --out can go on with --resume.")
    elif journal.path.exists():
        notice(f"The work so far is kept in {journal.path}. To go on, give the same command with --resume.")
    raise journal.stop


def write_cards(folder: Path, copy: "Copy", match: "Match", extra: Mapping[str, bytes]) -> list[str]:
    """Returns warnings of any way in which the copy is not just the cards of `match`."""
    from sim.analysis.shared.found import listed
    from sim.sheets.editing.as_played import write_folder
    from sim.sheets.loading import load_content

    write_folder(folder, {**copy.files, **extra})
    warnings = []
    if copy.overwritten:
        warnings.append(f"In the copy, values have taken the place of the formulas in {listed(copy.overwritten)}.")
    if copy.stale:
        warnings.append(
            "The copy's formulas have their old values until it is recalculated (Ctrl+Shift+F9 in LibreOffice). "
            "If a card's field is worked out from an edited cell, measure the cards again after that."
        )
    read = load_content(match.game.name, match.game.schema, folder, {}, problems := Problems())
    if problems or [row.card for row in read.rows] != [row.card for row in match.content.rows]:
        fix = str(problems[0]) if problems else "Check that [headers] in rules.toml leaves no edited field unread."
        warnings.append(f"{folder} does not read as the cards that were played. {fix}")
    return warnings
