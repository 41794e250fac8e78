"""Brawlsim: a Monte-Carlo balance simulator for tabletop games. Only the names in `__all__` are public."""

from importlib import import_module as _import_module

# Two commands share a name with a subpackage. Python binds that name when it first imports the subpackage,
# so that must happen before the functions take the names over. `from sim.games import ...` works as usual.
_import_module("sim.games")
_import_module("sim.report")

from sim.commands.asking import compare, exploit, power, rulings, sweep, tournament, tune  # noqa: E402
from sim.commands.guarding import gate  # noqa: E402
from sim.commands.material import check, games, init  # noqa: E402
from sim.commands.playing import exact, replay  # noqa: E402
from sim.commands.reporting import report  # noqa: E402
from sim.commands.running import load, run  # noqa: E402
from sim.content.problems import BadInput  # noqa: E402
from sim.results import Analysis, Result  # noqa: E402
from sim.version import __version__  # noqa: E402

__all__ = [
    "Analysis",
    "BadInput",
    "Result",
    "__version__",
    "check",
    "compare",
    "exact",
    "exploit",
    "games",
    "gate",
    "init",
    "load",
    "power",
    "replay",
    "report",
    "rulings",
    "run",
    "sweep",
    "tournament",
    "tune",
]
