"""Who may ask the live page for what. Any web page in the designer's browser can send requests to this computer."""

import secrets
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = 32_768
_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
]


class Guard:
    def __init__(self, app: ASGIApp, token: str, hosts: Collection[str]) -> None:
        self._app = app
        self._token = token.encode()
        self._hosts = {*hosts, *(host.removesuffix(":80") for host in hosts)}  # A browser leaves that port out.

    def _refusal(self, scope: Scope) -> tuple[str, int] | None:
        headers = Headers(scope=scope)
        token = scope["path"].removeprefix("/").partition("/")[0]
        if (host := headers.get("host")) not in self._hosts:
            return "This page answers only at the address that `brawlsim serve` printed.", 403
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "This page takes no requests from other pages.", 403
        if not secrets.compare_digest(token.encode(errors="replace"), self._token):
            return "Open the whole address that `brawlsim serve` printed. It is new each time.", 403
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MOST_BYTES:
            return f"A request must state its size, and may have {MOST_BYTES:,} bytes at most.", 413
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            await send({**message, "headers": [*message["headers"], *_HEADERS]} if "headers" in message else message)

        refused = self._refusal(scope)
        await (PlainTextResponse(*refused) if refused else self._app)(scope, receive, send_with_headers)
