"""The `brawlsim` command."""

import io
import json
import sys
from typing import Annotated

import typer

from sim.cli.options import Cards, Changes, Game, Games, Json, Players, Seed, Threads, as_mapping
from sim.commands import material, playing
from sim.content.problems import BadInput
from sim.notices import notice
from sim.report.terminal import Answer, show
from sim.version import __version__

BAD_INPUT = 2

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print(answer: Answer, as_json: bool) -> None:
    if as_json:
        print(json.dumps(answer.to_dict(), allow_nan=False))
    else:
        show(answer)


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
    _print(material.games(game), as_json)


@app.command()
def init(folder: Annotated[str, typer.Argument(metavar="DIR")], as_json: Json = False) -> None:
    """Give me the cards and strategies to edit. Never overwrites."""
    _print(material.init(folder), as_json)


@app.command()
def check(
    game: Game, players: Players = None, cards: Cards = None, changes: Changes = None, as_json: Json = False
) -> None:
    """Are my files right?"""
    _print(material.check(game, players=players, cards=cards, set=as_mapping(changes)), as_json)


@app.command()
def run(
    game: Game,
    games: Games = str(playing.DEFAULT_GAMES),
    players: Players = None,
    cards: Cards = None,
    changes: Changes = None,
    seed: Seed = "0",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Who wins, how, and how long does it take?"""
    result = playing.run(game, games, players=players, cards=cards, set=as_mapping(changes), seed=seed, threads=threads)
    _print(result, as_json)


@app.command()
def exact(
    game: Game, players: Players = None, cards: Cards = None, changes: Changes = None, as_json: Json = False
) -> None:
    """What are the exact odds, and what is the best play?"""
    _print(playing.exact(game, players=players, cards=cards, set=as_mapping(changes)), as_json)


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
    _print(playing.replay(game, number, players=players, cards=cards, set=as_mapping(changes), seed=seed), as_json)


@app.command()
def report(
    game: Game,
    out: Annotated[str, typer.Option(metavar="DIR", help="The page is DIR/index.html.")] = playing.DEFAULT_REPORT,
    games: Games = str(playing.DEFAULT_GAMES),
    players: Players = None,
    cards: Cards = None,
    changes: Changes = None,
    seed: Seed = "0",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Give me something to show the team."""
    edits = as_mapping(changes)
    _print(
        playing.report(game, games, out=out, players=players, cards=cards, set=edits, seed=seed, threads=threads),
        as_json,
    )


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A name that the terminal cannot spell must not end the run.
    try:
        app(prog_name="brawlsim")
    except BadInput as error:
        notice(str(error))
        sys.exit(BAD_INPUT)
