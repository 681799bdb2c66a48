"""Put the routes, Socket.IO and the page together as one ASGI app."""

from __future__ import annotations

import mimetypes
from importlib.metadata import version
from importlib.resources import files

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from gateway.api import history, rest, voice_socket
from gateway.api.access import SameOriginOnly
from gateway.api.errors import handle_errors
from gateway.api.socket_io import EventServer
from gateway.conversation.core import Core

_WEB = files("gateway").joinpath("web")
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
}


def build_app(core: Core, events: EventServer) -> ASGIApp:
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it down as plain text, which modules refuse.
    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(title="Saychain", version=version("saychain"), docs_url=None, redoc_url=None)
    app.state.core = core
    handle_errors(app)
    app.include_router(rest.router)
    app.include_router(history.router)
    app.include_router(voice_socket.router)
    app.mount("/socket.io", events.app)
    app.mount("/web", StaticFiles(directory=str(_WEB)))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(str(_WEB.joinpath("index.html")), headers=_PAGE_HEADERS)

    return SameOriginOnly(app, core.settings)
