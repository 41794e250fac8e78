"""The options, the same wherever they apply. Numbers arrive as text, and the commands' functions check them."""

from typing import Annotated, Any

from typer import Argument, Option

from sim.base.errors import quoted, refusal
from sim.sheets.changes import distinct, target_of

MAPPINGS = ("set", "change", "vary")


def text(flag: str, metavar: str, about: str, **more: Any) -> Any:
    return Annotated[str | None, Option(*flag.split(), metavar=metavar, help=about, **more)]


def texts(flag: str, metavar: str, about: str) -> Any:
    return Annotated[list[str] | None, Option(flag, metavar=metavar, help=about)]


def switch(flag: str, about: str) -> Any:
    return Annotated[bool, Option(flag, help=about)]


def argument(metavar: str, about: str) -> Any:
    return Annotated[str | None, Argument(metavar=metavar, help=about, show_default=False)]


def games_of(what: str, default: int, own: int | None = None) -> Any:
    otherwise = f", or {own:,} in your own game if it has cards and choices" if own else ""
    return text("--games -n", "N", f"{what}: 1000000, 1e6, 1M or 250k. Default {default:,}{otherwise}.")


Json = switch("--json", "Print one JSON document and nothing else.")
Watch = switch("--watch", "Run again whenever a card, a setting or a strategy is saved.")
NoJit = switch("--no-jit", "Play in plain Python, slowly, where a debugger can stop.")
SHARED = {
    "game": argument("GAME", "A game that `brawlsim games` lists, your own game's .py file, or a saved run."),
    "precision": text(
        "--precision", "P", "Play until each win rate is known to ±P points. -n is then the most to play."
    ),
    "tolerance": text("--tolerance", "P", "How many points from fair a card may be."),
    "players": texts(
        "--player",
        "[WHO:]STRATEGY",
        "Who plays a seat, as in expert or billy-bones:random. Give it once for each player.",
    ),
    "cards": text("--cards", "PATH", "A folder of tables, or a workbook. Default: cards/GAME here, else the bundled."),
    "set": texts(
        "--set", "KEY=VALUE", "Change a setting or a card for this command only, as in rounds=5 or ID.vigor=9."
    ),
    "seed": text("--seed", "N", "The same seed and inputs give the same games."),
    "threads": text("--threads", "N", "How many games to play at once. Default: one for each core."),
    "cluster": text(
        "--cluster", "ADDRESS", "Play on the workers of this Dask scheduler. Write local to start some here."
    ),
}


def as_mapping(changes: list[str] | None, option: str) -> dict[str, str] | list[dict[str, str]]:
    """Each `--change` stays by itself, since two for one key are variants."""
    pairs = [change.partition("=") for change in changes or ()]
    for key, equals, _ in pairs:
        if not equals or not key.strip():
            raise refusal(option, f"{quoted(key + equals)} is not KEY=VALUE. Write it with no spaces, as in a=1.")
    if option == "--vary" and len({target_of(key) for key, _, _ in pairs}) < len(pairs):
        raise refusal(option, "it names one number twice. Give one range, or a list such as 6,7,10.")
    if option == "--change":
        return [{key: value} for key, _, value in pairs]
    return distinct(option, [(key, value) for key, _, value in pairs])
