"""The options, the same wherever they apply. Numbers arrive as text, and the commands' functions check them."""

from typing import Annotated, Any

from typer import Argument, Option

from sim.commands.playing import DEFAULT_GAMES
from sim.content.problems import quoted, refusal


def games_of(what: str, default: int) -> Any:
    return Option("--games", "-n", metavar="N", help=f"{what}: 1000000, 1e6, 1M or 250k. Default {default:,}.")


Game = Annotated[str, Argument(metavar="GAME", help="A game that `brawlsim games` lists.", show_default=False)]
Games = Annotated[str | None, games_of("How many games", DEFAULT_GAMES)]
Precision = Annotated[
    str | None, Option(metavar="P", help="Play until each win rate is known to ±P points. -n is then the most to play.")
]
Tolerance = Annotated[str, Option(metavar="P", help="How many points from fair a card may be.")]
Seed = Annotated[str, Option(metavar="N", help="The same seed and inputs give the same games.")]
Threads = Annotated[str | None, Option(metavar="N", help="Default: the cores that this process may use.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]
Players = Annotated[
    list[str] | None,
    Option(
        "--player",
        metavar="[WHO:]STRATEGY",
        help="Once for each player: hit-hardest, billy-bones:random, or a strategy file's path.",
    ),
]
Cards = Annotated[
    str | None,
    Option(metavar="PATH", help="A folder of tables, or a workbook. Default: cards/GAME here, else the bundled."),
]
Changes = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="For this run only: mana_to_win=25 or billy-bones.vigor=9."),
]


def as_mapping(changes: list[str] | None, option: str = "--set") -> dict[str, str]:
    pairs = [change.partition("=") for change in changes or ()]
    for key, equals, _ in pairs:
        if not equals or not key.strip():
            raise refusal(option, f"{quoted(key + equals)} is not KEY=VALUE. Write it with no spaces, as in a=1.")
    if option == "--vary" and len({key for key, _, _ in pairs}) < len(pairs):
        raise refusal(option, "it names one number twice. Give one range, or a list such as 6,7,10.")
    return {key: value for key, _, value in pairs}
