"""Brawlsim: a Monte-Carlo balance simulator for tabletop games. Only the names in `__all__` are public."""

from sim.api.argument_types import typed as _typed
from sim.api.commands.check import check
from sim.api.commands.compare import compare
from sim.api.commands.exact import exact
from sim.api.commands.exploit import exploit
from sim.api.commands.games import games
from sim.api.commands.gate import gate
from sim.api.commands.init import init
from sim.api.commands.load import load
from sim.api.commands.play import play
from sim.api.commands.power import power
from sim.api.commands.replay import replay
from sim.api.commands.report import report
from sim.api.commands.rulings import rulings
from sim.api.commands.run import run
from sim.api.commands.sweep import sweep
from sim.api.commands.tournament import tournament
from sim.api.commands.train import train
from sim.api.commands.tune import tune
from sim.api.results.classes import Analysis, Result
from sim.base.errors import BadInput
from sim.base.version import __version__
from sim.web.serve import serve

check = _typed(check)
compare = _typed(compare)
exact = _typed(exact)
exploit = _typed(exploit)
games = _typed(games)
gate = _typed(gate)
init = _typed(init)
load = _typed(load)
play = _typed(play)
power = _typed(power)
replay = _typed(replay)
report = _typed(report)
rulings = _typed(rulings)
run = _typed(run)
serve = _typed(serve)
sweep = _typed(sweep)
tournament = _typed(tournament)
train = _typed(train)
tune = _typed(tune)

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
    "play",
    "power",
    "replay",
    "report",
    "rulings",
    "run",
    "serve",
    "sweep",
    "tournament",
    "train",
    "tune",
]
