"""The command `report`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.commands import asking, playing
from sim.commands.guarding import DEFAULT_TARGETS, HISTORY
from sim.commands.playing import Count, PathArg
from sim.content.problems import BadInput, refusal
from sim.files import user_path
from sim.games import NAMES
from sim.notices import notice
from sim.results import Report

if TYPE_CHECKING:
    from sim.report.dossier import Dossier

DEFAULT_REPORT = "reports/latest"
DEFAULT_HISTORY = Path(DEFAULT_TARGETS).with_name(HISTORY).as_posix()
# For each analysis: its games for each one of the run's, and the most.
_SIZES = {"power": (3, 300_000), "rulings": (0.5, 50_000), "tournament": (2, 200_000)}


def _dossier(game: str, games: Count | None, history: Path, options: dict[str, Any]) -> "Dossier":
    from sim.gating.memory import read_history
    from sim.report.dossier import Dossier
    from sim.report.findings import findings_of

    run = playing.run(game, games, **options)
    sizes = {name: max(min(int(share * run.games), most), 1) for name, (share, most) in _SIZES.items()}
    analyses = {name: getattr(asking, name)(game, sizes[name], **options) for name in ("power", "rulings")}
    try:
        table = {key: value for key, value in options.items() if key != "players"}
        analyses["tournament"] = asking.tournament(game, sizes["tournament"], **table)
    except BadInput as error:
        run.warnings.append(f"The strategies are not compared. {error}")
    return Dossier(run, analyses, findings_of(run, analyses, sizes), read_history(history, run.game))


def report(
    game: str,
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
) -> Report:
    """Write `out/index.html` from `run`, `power`, `rulings` and `tournament`; also as Markdown, JSON, CSV and xlsx.

    For "all", each game gets a folder, and `out/index.html` leads to them. Trends are drawn from the gate's `history`.
    It replaces only an earlier report.
    """
    from sim.engine.matches import prepare
    from sim.report import exports, page

    root, is_site = user_path(out), str(game).casefold() == "all"
    if is_site and (players or cards or set):
        raise refusal("report all", "--player, --cards and --set are about one game. Name it, as in `report brawl`.")
    if history is not None and not user_path(history).exists():
        raise refusal(history, "is missing, so there are no trends to draw. Check the path, or leave --history out.")
    folders = {name: root / name for name in NAMES} if is_site else {game: root}
    page.check_writable(root)
    for name, folder in folders.items():
        page.check_writable(folder)
        prepare(name, cards, set, players)
    options, dossiers = {"players": players, "cards": cards, "set": set, "seed": seed, "threads": threads}, {}
    for name, folder in folders.items():
        if is_site:
            notice(f"Reporting on {name}.")
        dossier = dossiers[name] = _dossier(name, games, user_path(history or DEFAULT_HISTORY), options)
        files = exports.files_of(dossier)
        page.write(folder, page.game_page(dossier, list(files), is_site), files)
    if is_site:
        page.write(root, page.index_page(dossiers), {})
    return Report(root / "index.html", {dossier.run.game: dossier for dossier in dossiers.values()})
