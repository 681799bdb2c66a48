"""What a route is handed: the gateway, and the user who is calling."""

from __future__ import annotations

from typing import Annotated

from fastapi import Depends, Request

from gateway.api.access import require_user
from gateway.conversation.core import Core


async def _core(request: Request) -> Core:
    core: Core = request.app.state.core
    return core


TheCore = Annotated[Core, Depends(_core)]


async def _user(request: Request, core: TheCore) -> str:
    return require_user(request, core.tokens, core.settings.port)


User = Annotated[str, Depends(_user)]
