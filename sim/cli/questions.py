"""The commands that answer questions about balance."""

from typing import Annotated, Any

import typer

from sim.cli.app import answer, app
from sim.cli.options import (
    Cards,
    Changes,
    Game,
    Json,
    Players,
    Precision,
    Seed,
    Threads,
    Tolerance,
    as_mapping,
    games_of,
)
from sim.commands import asking


def _games(command: str, what: str) -> Any:
    return games_of(what, asking.DEFAULT_GAMES[command])


def _table(
    players: list[str] | None, cards: str | None, changes: list[str] | None, seed: str, threads: str | None
) -> Any:
    return {"players": players, "cards": cards, "set": as_mapping(changes), "seed": seed, "threads": threads}


@app.command()
def power(
    game: Game,
    games: Annotated[str | None, _games("power", "Games for the verdicts")] = None,
    precision: Precision = None,
    tolerance: Tolerance = str(asking.DEFAULT_TOLERANCE),
    strategy: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Check the verdicts under this one too; or none.")
    ] = None,
    players: Players = None,
    cards: Cards = None,
    changes: Changes = None,
    seed: Seed = "0",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Which cards, and which pairs, are too strong or dead?"""
    table = _table(players, cards, changes, seed, threads)
    answer(asking.power(game, games, precision=precision, tolerance=tolerance, strategies=strategy, **table), as_json)


@app.command()
def compare(
    game: Game,
    change: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="The edit, written as for --set.")
    ] = None,
    against: Annotated[str | None, typer.Option(metavar="PATH", help="The edited deck.")] = None,
    games: Annotated[str | None, _games("compare", "Pairs of games")] = None,
    precision: Precision = None,
    players: Players = None,
    cards: Cards = None,
    changes: Changes = None,
    seed: Seed = "0",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """What does this edit change?"""
    table, edit = _table(players, cards, changes, seed, threads), as_mapping(change, "--change")
    answer(asking.compare(game, games, change=edit, against=against, precision=precision, **table), as_json)


@app.command()
def sweep(
    game: Game,
    vary: Annotated[list[str], typer.Option(metavar="KEY=6..12", help="Once or twice. Also 10..30:5, or a,b,c.")],
    metric: Annotated[str | None, typer.Option(metavar="NAME", help="mean_rounds, ID.win_rate, and others.")] = None,
    target: Annotated[str | None, typer.Option(metavar="X", help="Such as 25% or 12. Default: a fair share.")] = None,
    games: Annotated[str | None, _games("sweep", "Games at each value")] = None,
    players: Players = None,
    cards: Cards = None,
    changes: Changes = None,
    seed: Seed = "0",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """What should this number be?"""
    table = _table(players, cards, changes, seed, threads)
    answer(asking.sweep(game, games, vary=as_mapping(vary, "--vary"), metric=metric, target=target, **table), as_json)


@app.command()
def rulings(
    game: Game,
    games: Annotated[str | None, _games("rulings", "Games for each switch")] = None,
    players: Players = None,
    cards: Cards = None,
    changes: Changes = None,
    seed: Seed = "0",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Which unclear rules actually matter?"""
    answer(asking.rulings(game, games, **_table(players, cards, changes, seed, threads)), as_json)


@app.command()
def tournament(
    game: Game,
    among: Annotated[
        str, typer.Option(metavar="KIND", help="With no --player: strategies or fighters.")
    ] = "strategies",
    games: Annotated[str | None, _games("tournament", "Games in all")] = None,
    players: Players = None,
    cards: Cards = None,
    changes: Changes = None,
    seed: Seed = "0",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Which strategy or fighter beats which? Each --player is an entrant."""
    answer(asking.tournament(game, games, among=among, **_table(players, cards, changes, seed, threads)), as_json)


@app.command()
def exploit(
    game: Game,
    out: Annotated[str, typer.Option(metavar="PATH", help="A new .toml file for the strategy.")],
    games: Annotated[str | None, _games("exploit", "Games that the search may play")] = None,
    players: Players = None,
    cards: Cards = None,
    changes: Changes = None,
    seed: Seed = "0",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Is there a dominant strategy or build that I missed? It plays as player 1."""
    answer(asking.exploit(game, games, out=out, **_table(players, cards, changes, seed, threads)), as_json)


@app.command()
def tune(
    game: Game,
    out: Annotated[str, typer.Option(metavar="DIR", help="A new folder for the edited cards.")],
    tolerance: Tolerance = str(asking.DEFAULT_TOLERANCE),
    games: Annotated[str | None, _games("tune", "Games in each round of the search")] = None,
    players: Players = None,
    cards: Cards = None,
    changes: Changes = None,
    seed: Seed = "0",
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """What is the smallest fix?"""
    table = _table(players, cards, changes, seed, threads)
    answer(asking.tune(game, games, out=out, tolerance=tolerance, **table), as_json)
