"""The command `report`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.analysis.runs.results import Report
from sim.api.commands.gate import DEFAULT_TARGETS, HISTORY
from sim.api.commands.load import saved_result
from sim.api.commands.run import run
from sim.api.executors import executor_of
from sim.base import arguments
from sim.base.arguments import Count, PathArg
from sim.base.errors import refusal
from sim.base.files import user_path
from sim.base.notices import each_notice_once, notice

DEFAULT_REPORT = "reports/latest"
DEFAULT_HISTORY = Path(DEFAULT_TARGETS).with_name(HISTORY).as_posix()


def report(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    out: PathArg = DEFAULT_REPORT,
    history: PathArg | None = None,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
    cluster: Any = None,
) -> Report:
    """Write `out/index.html` from `run`, `power`, `rulings` and `tournament`; also as Markdown, JSON, CSV and xlsx.

    For "all", each game gets a folder, and `out/index.html` leads to them. Trends are drawn from the gate's `history`.
    For a saved run, the analyses play its own cards. It replaces only an earlier report.
    """
    from sim.api.commands.report_analyses import report_data
    from sim.loading.prepare import is_saved_run, prepare
    from sim.loading.registry import game_names
    from sim.rendering import exports, report_folder, report_page

    root = user_path(out)
    is_site = str(game).casefold() == "all"
    if is_site and (players or cards is not None or set):
        raise refusal("report all", "--player, --cards and --set are about one game. Name it in place of all.")
    if history is not None and not user_path(history).exists():
        raise refusal(history, "is missing, so there are no trends to draw. Check the path, or leave --history out.")
    folders: dict[PathArg, Path] = {name: root / name for name in game_names()} if is_site else {game: root}
    report_folder.check_writable(root)
    for name, folder in folders.items():
        report_folder.check_writable(folder)
        if not is_saved_run(name):
            prepare(name, cards, set, players)
    saved = saved_result(game, arguments.seed(seed), games=games, players=players, cards=cards, set=set)
    reports = {}
    written = dict[Path, bytes]()
    with executor_of(threads, cluster) as executor, each_notice_once():
        options: dict[str, Any] = {"players": players, "cards": cards, "set": set, "cluster": executor}
        options["seed"] = saved.seed if saved else seed
        for name, folder in folders.items():
            if is_site:
                notice(f"Reporting on {name}.")
            played = saved or run(name, games, **options)
            data = reports[played.game] = report_data(name, played, user_path(history or DEFAULT_HISTORY), options)
            files = exports.files_of(data)
            files[report_folder.PAGE] = report_page.game_page(data, folder, list(files), is_site).encode(
                errors="replace"
            )
            written |= {folder / file: content for file, content in files.items()}
    if is_site:
        written[root / report_folder.PAGE] = report_page.index_page(reports).encode(errors="replace")
    report_folder.write(root, written)
    return Report(root / report_folder.PAGE, reports)
