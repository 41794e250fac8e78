"""The command `report`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.analysis.results import AnalysisData, Report
from sim.api.executors import executor_of, sampler_for
from sim.api.gate import DEFAULT_TARGETS, HISTORY
from sim.api.load import saved_result
from sim.api.power import power
from sim.api.results import Result
from sim.api.rulings import rulings
from sim.api.run import run
from sim.api.tournament import tournament
from sim.base import arguments
from sim.base.arguments import Count, PathArg
from sim.base.errors import BadInput, refusal
from sim.base.files import user_path
from sim.base.notices import notice

if TYPE_CHECKING:
    from sim.rendering.report_data import ReportData

DEFAULT_REPORT = "reports/latest"
DEFAULT_HISTORY = Path(DEFAULT_TARGETS).with_name(HISTORY).as_posix()
# For each analysis: its games for each one of the run's, and the most.
_SIZES = {"power": (3, 300_000), "rulings": (0.5, 50_000), "tournament": (2, 200_000), "skill": (1, 100_000)}


def _report_data(game: PathArg, run: Result, history: Path, options: dict[str, Any]) -> "ReportData":
    from sim.analysis.findings import findings_of
    from sim.analysis.remedies import with_fixes
    from sim.gating.baseline import read_history
    from sim.rendering.report_data import ReportData

    sizes = {name: max(min(int(share * run.games), most), 1) for name, (share, most) in _SIZES.items()}
    analyses: dict[str, AnalysisData] = {}
    try:
        if run._match.game.has_power:
            analyses["power"] = power(game, sizes["power"], **options)
    except BadInput as error:
        if not run._match.game.source:
            raise
        run.warnings.append(f"The cards are not rated. {error}")
    analyses["rulings"] = rulings(game, sizes["rulings"], **options)
    try:
        table = {key: value for key, value in options.items() if key != "players"}
        if len(run._match.game.catalog().strategies) > 1:
            analyses["tournament"] = tournament(game, sizes["tournament"], **table)
        if run._match.game.lists_moves:
            default = run._match.game.default_players(run._match.content)[0].rpartition(":")[2]
            analyses["skill"] = tournament(game, sizes["skill"], field=default, **table)
    except BadInput as error:
        run.warnings.append(f"The strategies are not compared. {error}")
    for name, analysis in analyses.items():
        run.warnings.extend([f"In {name}: {text}" for text in analysis.warnings if text not in run.warnings])
    if run._saved and not run._saved.has_our_code:
        run.warnings.append("Other rules code played this run. The analyses beside it are of today's rules.")
    findings = findings_of(run, analyses, sizes)
    if rated := analyses.get("power"):
        with sampler_for(rated._match, rated.seed, None, options["cluster"]) as sampler:
            findings = with_fixes(findings, rated._match, sampler, sizes["power"] // 2, rated.tolerance)
    return ReportData(run, analyses, findings, read_history(history, run.game))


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
    from sim.loading.prepare import prepare
    from sim.loading.registry import game_names
    from sim.rendering import exports, page, report_folder

    root, is_site = user_path(out), str(game).casefold() == "all"
    if is_site and (players or cards is not None or set):
        raise refusal("report all", "--player, --cards and --set are about one game. Name it in place of all.")
    if history is not None and not user_path(history).exists():
        raise refusal(history, "is missing, so there are no trends to draw. Check the path, or leave --history out.")
    folders: dict[PathArg, Path] = {name: root / name for name in game_names()} if is_site else {game: root}
    report_folder.check_writable(root)
    for name, folder in folders.items():
        report_folder.check_writable(folder)
        prepare(name, cards, set, players)
    saved = saved_result(game, arguments.seed(seed), games=games, players=players, cards=cards, set=set)
    reports, written = {}, dict[Path, bytes]()
    with executor_of(threads, cluster) as executor:
        options: dict[str, Any] = {"players": players, "cards": cards, "set": set, "cluster": executor}
        options["seed"] = saved.seed if saved else seed
        for name, folder in folders.items():
            if is_site:
                notice(f"Reporting on {name}.")
            played = saved or run(name, games, **options)
            data = reports[played.game] = _report_data(name, played, user_path(history or DEFAULT_HISTORY), options)
            files = exports.files_of(data)
            files[report_folder.PAGE] = page.game_page(data, list(files), is_site).encode(errors="replace")
            written |= {folder / file: content for file, content in files.items()}
    if is_site:
        written[root / report_folder.PAGE] = page.index_page(reports).encode(errors="replace")
    report_folder.write(root, written)
    return Report(root / report_folder.PAGE, reports)
