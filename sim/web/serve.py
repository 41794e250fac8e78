"""The command `serve`."""

import os
import secrets
import socket
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from sim.api.commands.run import DEFAULT_GAMES
from sim.base import arguments
from sim.base.arguments import Count, PathArg
from sim.base.errors import refusal

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class LivePage:
    """The live page. It is served from a thread of this process, until `stop` or the end of a `with` block."""

    url: str
    _thread: threading.Thread = field(repr=False)
    _stop: Callable[[], None] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints."""
        return {"url": self.url}

    def wait(self) -> None:
        """Wait until Ctrl-C. A script needs this, or it would end and take the page with it."""
        while self._thread.is_alive():
            self._thread.join(0.1)  # On Windows, Ctrl-C is heeded only between waits.

    def stop(self) -> None:
        self._stop()
        self.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        fix = "Stop the program that has it, or leave --port out to take a free one."
        raise refusal(f"--port {port}", f"this port cannot be used: {os.strerror(error.errno or 0)}. {fix}") from None


def serve(
    game: PathArg,
    /,
    games: Count | None = None,
    *,
    port: int | str | None = None,
    no_browser: bool = False,
    players: Sequence[PathArg] | None = None,
    cards: PathArg | None = None,
    set: Mapping[str, object] | None = None,
    seed: int | str = 0,
    threads: int | str | None = None,
) -> LivePage:
    """Open a page that follows each save of the cards, tries edits without writing them, and lets you play.

    It returns as soon as the page can be opened. Only this computer can reach it, and only at its `url`.
    """
    import webbrowser

    import uvicorn

    from sim.web.routes import app_for
    from sim.web.workbench import Workbench

    if not (cards is None or isinstance(cards, str | os.PathLike)):
        raise refusal(
            "cards", "a DataFrame is never saved, so there is nothing to follow. Give a folder or a workbook."
        )
    number = 0 if port is None else arguments.number("--port", port, 0, 65535)
    token = secrets.token_urlsafe(18)
    options = {"players": players, "cards": cards, "set": set, "seed": arguments.seed(seed)}
    bench = Workbench(str(game), arguments.games(games, None, DEFAULT_GAMES)[0], options, arguments.threads(threads))
    listener = _listening(number)
    number = listener.getsockname()[1]
    app = app_for(bench, token, [f"{LOOPBACK}:{number}", f"localhost:{number}"])
    server = uvicorn.Server(
        uvicorn.Config(app, log_config=None, log_level="error", lifespan="off", ws="none", timeout_graceful_shutdown=1)
    )
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    while thread.is_alive() and not server.started:
        time.sleep(0.01)
    bench.start()

    def stop() -> None:
        server.should_exit = True
        bench.stop()

    page = LivePage(f"http://{LOOPBACK}:{number}/{token}/", thread, stop)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(page.url,), daemon=True).start()
    return page
