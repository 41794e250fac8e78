"""The `brawlsim` command."""

import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from sim.cli.app import answer, app
from sim.cli.options import Cards, Changes, Game, Games, Json, Players, Precision, Seed, Threads, as_mapping
from sim.commands import guarding, material, playing, reporting
from sim.content.problems import BadInput
from sim.notices import notice
from sim.version import __version__

BAD_INPUT = 2
_GATE_STATUS = {"failed": 1, "unclear": 3}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"brawlsim {__version__}")
        raise typer.Exit


@app.callback()
def _brawlsim(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A Monte-Carlo balance simulator for tabletop games. To begin: brawlsim run brawl"""


@app.command()
def games(game: Annotated[str | None, typer.Argument(metavar="[GAME]")] = None, as_json: Json = False) -> None:
    """What can I simulate, with which cards, strategies and settings?"""
    answer(material.games(game), as_json)


@app.command()
def init(
    folder: Annotated[str, typer.Argument(metavar="DIR")],
    form: Annotated[str, typer.Option("--format", metavar="KIND", help="csv, or xlsx for a workbook a game.")] = "csv",
    as_json: Json = False,
) -> None:
    """Give me the cards, strategies and nightly job to edit. Never overwrites."""
    answer(material.init(folder, format=form), as_json)


@app.command()
def check(
    game: Game, players: Players = None, cards: Cards = None, changes: Changes = None, as_json: Json = False
) -> None:
    """Are my files right?"""
    answer(material.check(game, players=players, cards=cards, set=as_mapping(changes)), as_json)


@app.command()
def run(
    game: Game,
    games: Games = None,
    precision: Precision = None,
    players: Players = None,
    cards: Cards = None,
    changes: Changes = None,
    seed: Seed = "0",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Who wins, how, and how long does it take?"""
    result = playing.run(
        game,
        games,
        precision=precision,
        players=players,
        cards=cards,
        set=as_mapping(changes),
        seed=seed,
        threads=threads,
    )
    answer(result, as_json)


@app.command()
def exact(
    game: Game, players: Players = None, cards: Cards = None, changes: Changes = None, as_json: Json = False
) -> None:
    """What are the exact odds, and what is the best play?"""
    answer(playing.exact(game, players=players, cards=cards, set=as_mapping(changes)), as_json)


@app.command()
def replay(
    game: Game,
    number: Annotated[str, typer.Option("--game", metavar="N", help="The game's number in its run, from 0.")] = "0",
    players: Players = None,
    cards: Cards = None,
    changes: Changes = None,
    seed: Seed = "0",
    games: Annotated[str | None, typer.Option("--games", "-n", hidden=True)] = None,
    threads: Annotated[str | None, typer.Option(hidden=True)] = None,
    as_json: Json = False,
) -> None:
    """What happened in game N of the run with these options?"""
    # -n and --threads change no game. They are accepted so that a run's options can be pasted as they are.
    answer(playing.replay(game, number, players=players, cards=cards, set=as_mapping(changes), seed=seed), as_json)


@app.command()
def report(
    game: Game,
    out: Annotated[str, typer.Option(metavar="DIR", help="The page is DIR/index.html.")] = reporting.DEFAULT_REPORT,
    history: Annotated[str | None, typer.Option(metavar="FILE", help="The gate's, for trends.")] = None,
    games: Games = None,
    players: Players = None,
    cards: Cards = None,
    changes: Changes = None,
    seed: Seed = "0",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Give me something to show the team. GAME may be all."""
    edits = as_mapping(changes)
    answer(
        reporting.report(
            game, games, out=out, history=history, players=players, cards=cards, set=edits, seed=seed, threads=threads
        ),
        as_json,
    )


@app.command()
def gate(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="Default: all that have targets.")] = None,
    targets: Annotated[
        str, typer.Option(metavar="FILE", help="The baseline and the history lie beside it.")
    ] = guarding.DEFAULT_TARGETS,
    accept: Annotated[bool, typer.Option("--accept", help="Make the games as they are now the baseline.")] = False,
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="For summary.md and junit.xml. Default: gate, beside the targets.")
    ] = None,
    games: Annotated[
        str | None, typer.Option("--games", "-n", metavar="N", help="The budget, in place of the file's.")
    ] = None,
    players: Players = None,
    cards: Cards = None,
    changes: Changes = None,
    seed: Seed = "0",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Did last night's commits break the balance? Exits 0 if not, 1 if so, and 3 if it cannot tell."""
    verdict = guarding.gate(
        game,
        games,
        targets=targets,
        accept=accept,
        out=out,
        players=players,
        cards=cards,
        set=as_mapping(changes),
        seed=seed,
        threads=threads,
    )
    answer(verdict, as_json)
    raise typer.Exit(_GATE_STATUS.get(verdict.status, 0))


def main() -> None:
    import_module("sim.cli.questions")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A name that the terminal cannot spell must not end the run.
    try:
        app(prog_name="brawlsim")
    except BadInput as error:
        notice(str(error))
        sys.exit(BAD_INPUT)
