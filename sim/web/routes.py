"""The live page's addresses. Each begins with its token."""

import json
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from sim.base import arguments
from sim.base.errors import BadInput
from sim.base.notices import printable
from sim.web.guard import Guard
from sim.web.pages import PARTS, Pages
from sim.web.workbench import Workbench


def _html(text: str) -> Response:
    return Response(text.encode(errors="replace"), media_type="text/html")


def _faults(error: BadInput) -> list[str]:
    return [printable(line) for line in str(error).splitlines()]


def app_for(bench: Workbench, token: str, hosts: list[str]) -> ASGIApp:
    pages = Pages(bench)

    async def versions(request: Request) -> Response:
        return JSONResponse(pages.versions())

    def part(request: Request) -> Response:
        if (name := request.path_params["name"]) not in PARTS or not pages.is_ready:
            raise HTTPException(404)
        return _html(pages.part(name))

    def copy(request: Request) -> Response:
        try:
            name, content = pages.edited_copy(arguments.number("The variant", request.path_params["number"], 0, 10**9))
        except BadInput as error:
            raise HTTPException(404, "\n".join(_faults(error))) from None
        headers = {"content-disposition": f"attachment; filename*=utf-8''{quote(name)}"}
        return Response(content, headers=headers, media_type="application/octet-stream")

    async def act(request: Request) -> Response:
        """A designer's slip is an answer like any other, which a browser would otherwise log as an error."""
        if not (action := pages.actions.get(request.path_params["name"])) or not pages.is_ready:
            raise HTTPException(404)
        try:
            body = await request.json()
            json.dumps(body, ensure_ascii=False).encode()  # JSON can spell half of a character, and UTF-8 cannot.
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            raise HTTPException(400, "The request must be a JSON object, with only whole characters in its text.")
        try:
            await run_in_threadpool(action, body)
        except BadInput as error:
            return JSONResponse({"faults": _faults(error)})
        return JSONResponse({"faults": []})

    routes = [
        Route("/", lambda request: _html(pages.whole())),
        Route("/versions", versions),
        Route("/parts/{name}", part),
        Route("/copies/{number}", copy),
        Route("/do/{name}", act, methods=["POST"]),
    ]
    return Guard(Starlette(routes=[Mount(f"/{token}", routes=routes)]), token, hosts)
