"""Brawlsim: a Monte-Carlo balance simulator for tabletop games. Only the names in `__all__` are public."""

from sim.api.check import check, games, init
from sim.api.gate import gate
from sim.api.questions import compare, exploit, power, rulings, sweep, tournament, tune
from sim.api.replay import exact, replay
from sim.api.report import report
from sim.api.results import Analysis, Result
from sim.api.run import load, run
from sim.base.errors import BadInput
from sim.base.version import __version__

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
