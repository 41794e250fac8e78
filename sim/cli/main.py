"""The `brawlsim` command."""

import gc
import io
import os
import sys
import threading
from typing import Annotated, Any

import typer

import sim
from sim.api import questions
from sim.api.commands import run
from sim.base.notices import notice
from sim.cli.app import app, command
from sim.cli.options import SHARED, argument, games_of, switch, text, texts

BAD_INPUT = 2
INTERRUPTED = 130


def _print_version(asked: bool) -> None:
    if asked:
        print(f"brawlsim {sim.__version__}")
        raise typer.Exit


@app.callback()
def _brawlsim(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A Monte-Carlo balance simulator for tabletop games. To begin: brawlsim games, then brawlsim run GAME."""


def _question(function: Any, question: str, games: str, **own: Any) -> None:
    name = function.__name__
    option = games_of(games, questions.DEFAULT_GAMES[name], questions.OWN_GAMES.get(name))
    command(function, question, games=option, **own)


_GO_ON = switch("--resume", "Go on with the search that was begun with this --out, and stopped.")
_GAMES = games_of("How many games", run.DEFAULT_GAMES)
command(
    sim.games,
    "What can I simulate, with which cards, strategies and settings?",
    game=argument("[GAME]", "The game to describe. Default: all."),
)
command(
    sim.init,
    "Give me the cards, strategies and nightly job to edit. Never overwrites.",
    folder=argument("DIR", "The folder to write them in."),
    format=text("--format", "KIND", "Write csv files, or with xlsx one workbook for each game."),
    from_=text("--from", "NAME", "Begin with this example, such as pig or harbour, or with one bundled game."),
)
command(sim.check, "Are my files right?")
command(
    sim.run,
    "Who wins, how, and how long does it take?",
    watches=True,
    games=_GAMES,
    out=text("--out", "DIR", "Save the run in this new folder."),
    resume=switch("--resume", "Go on with the saved run; with a larger -n, top it up."),
    records=text("--records", "KIND", "Keep a Parquet row for each game (games), or for each round too (rounds)."),
)
command(sim.exact, "What are the exact odds, and what is the best play?")
command(
    sim.replay,
    "What happened in game N of a saved run, or of the run with these options?",
    name=argument("GAME", "A game, or a saved run."),
    game=text("--game", "N", "The game's number in its run, from 0."),
    moves=text("--moves", "N,N,...", "The moves of a game that people played, as `play` printed them."),
    # These change no game. They are accepted so that a run's options can be pasted as they are.
    games=text("--games -n", "", "", hidden=True),
    threads=text("--threads", "", "", hidden=True),
    cluster=text("--cluster", "", "", hidden=True),
)
command(
    sim.play,
    "What is it like to play? Name a --player human for each person; with none named, you take the first seat.",
    is_game=True,
    name=SHARED["game"],
    game=text("--game", "N", "The number of the game, from 0, which picks the deal and the dice."),
    moves=text("--moves", "N,N,...", "Go on with a game, from the moves that it printed when you stopped."),
)
_question(
    sim.power,
    "Which cards, and which pairs, are too strong or dead?",
    "Games for the verdicts",
    strategies=texts("--strategy", "NAME", "Show the verdicts under this strategy too. Write none to skip that."),
    vary=texts("--vary", "KEY=2..5", "Rate the cards at each value of a setting too, as in players=2..5."),
    card=texts("--card", "ID", "Spend the games on this card. It may be given several times."),
)
_question(
    sim.compare,
    "What does this edit change?",
    "Pairs of games",
    watches=True,
    change=texts(
        "--change", "KEY=VALUE", "An edit to try, as in billy-bones.vigor=9. Give one key twice to rank two variants."
    ),
    against=texts("--against", "PATH", "An edited copy of the cards. Give several to rank them."),
    since=text("--since", "REF", "Compare today's cards with those of this git commit, or of the gate's baseline."),
    each=switch("--each", "Show what each edit does alone."),
    strategies=texts(
        "--strategy", "NAME", "Check the answer under this strategy in place of expert. Write none to skip the check."
    ),
    out=text("--out", "PATH", "Write a page for the team: a .html file, or a folder for index.html."),
)
_question(
    sim.sweep,
    "What should this number be?",
    "Games at each value",
    vary=texts(
        "--vary",
        "KEY=6..12",
        "The values to try. Write 10..30:5 for steps of 5, or a,b,c for a list. It may be given twice.",
    ),
    metric=text("--metric", "NAME", "The figure to watch, such as mean_rounds or ID.win_rate."),
    target=text(
        "--target",
        "X",
        "The figure's aim: max, min, or a value such as 25% or 12. Default: an equal share.",
    ),
    out=text("--out", "DIR", "A new folder for sweep.csv."),
    resume=_GO_ON,
)
_question(sim.rulings, "Which unclear rules actually matter?", "Games for each switch")
_question(
    sim.tournament,
    "Which strategy or fighter beats which? Each --player is an entrant.",
    "Games in all",
    among=text(
        "--among",
        "KIND",
        "Who enters: strategies, fighters or decks. For the last two, one --player names the bot that plays them.",
    ),
    field=text("--field", "NAME", "Each entrant plays alone against this strategy in all the other seats."),
)
_question(
    sim.exploit,
    "Is there a dominant strategy or build that I missed? It plays as player 1.",
    "Games that the search may play",
    needs=("out",),
    among=text("--among", "KIND", "What to search among: strategies, or decks to build the best deck list."),
    out=text("--out", "PATH", "A new .toml file for the strategy; or among decks, a new folder for the cards."),
    resume=_GO_ON,
)
command(
    sim.train,
    "Give me a strong bot. With no --out it becomes this folder's `expert`.",
    games=text("--games -n", "N", "Games to learn from. Default: about half a minute's."),
    force=switch("--force", "Make it `expert` even if the present one is stronger."),
    out=text("--out", "PATH", "A new .toml file for the strategy."),
)
_question(
    sim.tune,
    "What is the smallest fix?",
    "Games in each round of the search",
    needs=("out",),
    out=text("--out", "DIR", "A new folder for the edited cards."),
    only=texts("--only", "ID", "Mend this card, and touch no other. It may be given several times."),
    resume=_GO_ON,
)
command(
    sim.report,
    "Give me something to show the team. GAME may be all.",
    games=_GAMES,
    out=text("--out", "DIR", "The page is DIR/index.html."),
    history=text("--history", "FILE", "The history that the gate keeps, from which trends are drawn."),
)
command(
    sim.serve,
    "Show me the balance while I edit, in a browser.",
    games=games_of("Games for the report, and for each edit", run.DEFAULT_GAMES),
    port=text("--port", "N", "The port to listen on. Default: any that is free."),
    no_browser=switch("--no-browser", "Only print the page's address."),
)
command(
    sim.gate,
    "Did last night's commits break the balance? Exits 0 if not, 1 if so, and 3 if it cannot tell.",
    game=argument("[GAME]", "The game to check. Default: all that have targets."),
    games=text("--games -n", "N", "The most games to play for each check, in place of the targets' budget."),
    targets=text("--targets", "FILE", "The file of targets. The baseline and the history are kept beside it."),
    accept=switch("--accept", "Make the games as they are now the baseline."),
    out=text("--out", "DIR", "The folder for summary.md and junit.xml. Default: gate, beside the targets."),
)


def main() -> None:
    # Python would then garble any other letter of a path.
    if sys.getfilesystemencoding() == "ascii" and not sys.flags.utf8_mode:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    gc.set_threshold(100_000)  # Importing makes many objects, and none is garbage.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads would spin on the cores that play.
    for stream in (stream for stream in (sys.stdout, sys.stderr) if isinstance(stream, io.TextIOWrapper)):
        # Windows would write to a file or a pipe in its code page, which may have no Russian letters.
        encoding = stream.encoding if stream.isatty() or os.environ.get("PYTHONIOENCODING") else "utf-8"
        # A name that the terminal cannot spell must not end the run.
        stream.reconfigure(encoding=encoding, errors="replace" if stream is sys.stdout else stream.errors)
    try:
        # Given the words, typer does not expand the * and $ in them, as it otherwise would on Windows.
        app(sys.argv[1:], prog_name="brawlsim")
    except sim.BadInput as error:
        notice(str(error))
        sys.exit(BAD_INPUT)
    except SystemExit as stop:
        if stop.code == INTERRUPTED and threading.active_count() > 1:
            sys.stdout.flush()
            os._exit(INTERRUPTED)  # Python would wait for any kernel or compiler that is still running.
        gc.freeze()  # Or the last collection would go through every module.
        raise
